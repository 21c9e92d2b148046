package dev.jolm.engine.check.rules;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import java.util.List;
import java.util.function.Supplier;

/** Reads each dependency and property as a catalog and then the resolver would. */
final class DependencyRules {
    private DependencyRules() {}

    static void check(BundleMetadataDirectory metadata, BundleFindingReporter bundleFindings) {
        // Warnings are reported when the bundle is added to its catalog.
        var quiet = new PackageProblemReporter(bundleFindings.packageName(), problem -> {});
        metadata.list("dependencies")
                .forEach(item -> read(item, () -> BundlePropertyValidator.dependency(item, quiet), bundleFindings));
        metadata.list("properties")
                .forEach(item -> read(item, () -> BundlePropertyValidator.read(item, quiet), bundleFindings));
    }

    private static void read(
            DocumentField item, Supplier<BundleProperty> reader, BundleFindingReporter bundleFindings) {
        try {
            check(reader.get(), item.location(), bundleFindings);
        } catch (InputException e) {
            bundleFindings.add(CheckRule.DEPENDENCY_INVALID, item.location(), e);
        }
    }

    static void check(BundleProperty property, SourceLocation location, BundleFindingReporter bundleFindings) {
        try {
            DependencyRequirement.among(List.of(property));
        } catch (InputException e) {
            bundleFindings.add(CheckRule.DEPENDENCY_INVALID, location, e);
        }
    }
}
