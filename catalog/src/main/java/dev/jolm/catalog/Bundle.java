package dev.jolm.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CsvSpec;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One release of an operator in a catalog.
 *
 * @param image the bundle image; empty if the manifests are inline in the catalog
 * @param properties all except the large {@code olm.bundle.object} and {@code olm.csv.metadata}
 * @param needs its cluster requirements; null if the catalog does not include them
 * @param deprecation the catalog's deprecation notice; empty if there is none
 * @param details reads the large parts from disk on each call
 */
public record Bundle(
        String name,
        String packageName,
        Version version,
        String image,
        List<BundleProperty> properties,
        @Nullable BundleClusterRequirements needs,
        String deprecation,
        Supplier<Details> details) {

    /** Oldest first: by version, then release, then build metadata. */
    public static final Comparator<Bundle> ORDER = Comparator.comparing(Bundle::version)
            .thenComparing(Bundle::releaseIdentifiers, Version::compareIdentifiers)
            .thenComparing(bundle -> bundle.version.build(), Version::compareIdentifiers);

    /** Distinguishes several builds of the same version; empty for most bundles. */
    public String release() {
        return properties(BundleProperty.PACKAGE).stream()
                .map(own -> own.text("release"))
                .findFirst()
                .orElse("");
    }

    private List<String> releaseIdentifiers() {
        return release().isEmpty() ? List.of() : List.of(release().split("\\.", -1));
    }

    public Bundle withDeprecation(String notice) {
        return new Bundle(name, packageName, version, image, properties, needs, notice, details);
    }

    public List<BundleProperty> properties(String type) {
        return properties.stream()
                .filter(property -> property.type().equals(type))
                .toList();
    }

    /**
     * The large parts of a bundle.
     *
     * @param objects the inline manifests; often empty if the bundle has an image
     * @param csvMetadata the value of {@code olm.csv.metadata}
     */
    public record Details(
            List<ObjectNode> objects, @Nullable ObjectNode csvMetadata, List<CsvSpec.RelatedImage> relatedImages) {
        public static final Details NONE = new Details(List.of(), null, List.of());
    }
}
