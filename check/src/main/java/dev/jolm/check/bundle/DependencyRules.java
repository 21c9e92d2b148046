package dev.jolm.check.bundle;

import dev.jolm.catalog.Property;
import dev.jolm.catalog.bundle.BundleMetadata;
import dev.jolm.catalog.fbc.PropertyReader;
import dev.jolm.catalog.fbc.Remarks;
import dev.jolm.catalog.files.Field;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import dev.jolm.resolver.constraint.Requirement;
import java.util.List;
import java.util.function.Supplier;

/** Reads each dependency and property as a catalog and then the resolver would. */
final class DependencyRules {
    private DependencyRules() {}

    static void check(BundleMetadata metadata, Notes notes) {
        // Warnings are reported when the bundle is added to its catalog.
        var quiet = new Remarks(notes.packageName(), problem -> {});
        metadata.list("dependencies").forEach(item -> read(item, () -> PropertyReader.dependency(item, quiet), notes));
        metadata.list("properties").forEach(item -> read(item, () -> PropertyReader.read(item, quiet), notes));
    }

    private static void read(Field item, Supplier<Property> reader, Notes notes) {
        try {
            check(reader.get(), item.location(), notes);
        } catch (InputException e) {
            notes.quote(Rule.DEPENDENCY_INVALID, item.location(), e);
        }
    }

    static void check(Property property, Location location, Notes notes) {
        try {
            Requirement.among(List.of(property));
        } catch (InputException e) {
            notes.quote(Rule.DEPENDENCY_INVALID, location, e);
        }
    }
}
