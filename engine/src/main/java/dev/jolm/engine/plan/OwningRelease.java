package dev.jolm.engine.plan;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import org.jspecify.annotations.Nullable;

/**
 * A release installed in a namespace, as a user of the objects that it ships.
 *
 * @param owner the owner reference to its CSV; null until the CSV exists
 */
public record OwningRelease(
        ObjectKey csv,
        String packageName,
        Version version,
        String replaces,
        @Nullable OwnerReference owner) {

    /** The CSV need not exist in the cluster yet. */
    public static OwningRelease of(ClusterServiceVersion csv) {
        return new OwningRelease(
                csv.key(),
                packageOf(csv),
                csv.version().orElse(Version.ZERO),
                csv.spec().replaces(),
                csv.uid().isEmpty() ? null : OwnerReference.plain(csv));
    }

    public boolean samePackage(OwningRelease other) {
        return !packageName.isEmpty() && packageName.equals(other.packageName);
    }

    /** Whether this install replaces the other. A namespace has one release of a package, except during an upgrade. */
    public boolean supersedes(OwningRelease other) {
        return csv.namespace().equals(other.csv.namespace())
                && (samePackage(other) || replaces.equals(other.csv.name()));
    }

    private static String packageOf(ClusterServiceVersion csv) {
        try {
            return csv.annotation(Labels.PROPERTIES).stream()
                    .flatMap(text -> CsvPropertiesAnnotation.read(text).stream())
                    .filter(property -> property.type().equals(BundleProperty.PACKAGE))
                    .map(property -> property.text("packageName"))
                    .findFirst()
                    .orElse("");
        } catch (InputException malformed) {
            return "";
        }
    }
}
