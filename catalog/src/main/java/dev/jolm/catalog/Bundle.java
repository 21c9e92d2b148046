package dev.jolm.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Version;
import dev.jolm.model.api.CsvSpec;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One release in a catalog.
 *
 * @param image the bundle image; empty if the catalog carries the manifests itself
 * @param properties all but the bulky {@code olm.bundle.object} and {@code olm.csv.metadata}
 * @param needs what it asks of a cluster; null if the catalog does not tell
 * @param deprecation the catalog's deprecation notice; empty if there is none
 * @param details reads the bulky parts from disk on each call
 */
public record Bundle(
        String name,
        String packageName,
        Version version,
        String image,
        List<Property> properties,
        @Nullable ClusterNeeds needs,
        String deprecation,
        Supplier<Details> details) {

    /** What tells apart several builds of one version; empty for most bundles. */
    public String release() {
        return properties(Property.PACKAGE).stream()
                .map(own -> own.text("release"))
                .findFirst()
                .orElse("");
    }

    public List<Property> properties(String type) {
        return properties.stream()
                .filter(property -> property.type().equals(type))
                .toList();
    }

    /**
     * The bulky parts of a bundle.
     *
     * @param objects the manifests that the catalog carries; often none if there is an image
     * @param csvMetadata the value of {@code olm.csv.metadata}
     */
    public record Details(
            List<ObjectNode> objects, @Nullable ObjectNode csvMetadata, List<CsvSpec.RelatedImage> relatedImages) {
        public static final Details NONE = new Details(List.of(), null, List.of());
    }
}
