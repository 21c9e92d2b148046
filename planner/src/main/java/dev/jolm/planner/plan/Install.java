package dev.jolm.planner.plan;

import dev.jolm.catalog.PropertiesAnnotation;
import dev.jolm.catalog.Property;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Version;
import dev.jolm.model.api.ClusterServiceVersion;
import org.jspecify.annotations.Nullable;

/**
 * A release in a namespace, as a user of the objects that it ships.
 *
 * @param owner the reference to its CSV; null until that exists
 */
public record Install(
        Key csv,
        String packageName,
        Version version,
        String replaces,
        @Nullable OwnerReference owner) {

    /** The CSV need not exist in the cluster yet. */
    public static Install of(ClusterServiceVersion csv) {
        return new Install(
                csv.key(),
                packageOf(csv),
                csv.version().orElse(Version.ZERO),
                csv.spec().replaces(),
                csv.uid().isEmpty() ? null : OwnerReference.plain(csv));
    }

    public boolean samePackage(Install other) {
        return !packageName.isEmpty() && packageName.equals(other.packageName);
    }

    /** Whether this takes the other's place. A namespace holds one release of a package, but for an upgrade. */
    public boolean supersedes(Install other) {
        return csv.namespace().equals(other.csv.namespace())
                && (samePackage(other) || replaces.equals(other.csv.name()));
    }

    private static String packageOf(ClusterServiceVersion csv) {
        try {
            return csv.annotation(Labels.PROPERTIES).stream()
                    .flatMap(text -> PropertiesAnnotation.read(text).stream())
                    .filter(property -> property.type().equals(Property.PACKAGE))
                    .map(property -> property.text("packageName"))
                    .findFirst()
                    .orElse("");
        } catch (InputException malformed) {
            return "";
        }
    }
}
