package dev.jolm.engine.check.rules;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.kubeversion.DeclaredKubeVersionLimit;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads each dependency and property as a catalog and then the resolver would. */
record PropertyRules(Optional<Version> kubeVersion, BundleFindingReporter bundleFindings) {
    /** Warnings are reported when the bundle is added to its catalog. */
    private static final PackageProblemReporter QUIET = new PackageProblemReporter("", problem -> {});

    void check(BundleMetadataDirectory metadata) {
        metadata.list("dependencies")
                .forEach(item -> read(item.location(), () -> List.of(BundlePropertyValidator.dependency(item, QUIET))));
        metadata.list("properties")
                .forEach(item -> read(item.location(), () -> List.of(BundlePropertyValidator.read(item, QUIET))));
    }

    void checkAnnotation(BundleUnderCheck bundle) {
        read(
                bundle.annotation("olm.properties").location(),
                () -> BundlePropertyExtractor.annotated(bundle.source().document(), QUIET));
    }

    void check(BundleProperty property, SourceLocation location) {
        requirementProblem(property)
                .ifPresent(problem -> bundleFindings.add(CheckRule.DEPENDENCY_INVALID, location, problem));
        if (property.type().equals(DeclaredKubeVersionLimit.OPENSHIFT)) {
            KubeVersionRules.maximum(
                    property.type(), DeclaredKubeVersionLimit.of(property), kubeVersion, location, bundleFindings);
        }
    }

    static Optional<MessageWithRemedy> requirementProblem(BundleProperty property) {
        try {
            DependencyRequirement.among(List.of(property));
            return Optional.empty();
        } catch (InputException e) {
            return Optional.of(e.problem());
        }
    }

    private void read(SourceLocation location, Supplier<List<BundleProperty>> reader) {
        try {
            reader.get().forEach(property -> check(property, location));
        } catch (InputException e) {
            bundleFindings.add(CheckRule.DEPENDENCY_INVALID, location, e);
        }
    }
}
