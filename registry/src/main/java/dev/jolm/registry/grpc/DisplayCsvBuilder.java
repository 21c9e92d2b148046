package dev.jolm.registry.grpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.CatalogPackage;
import java.util.List;

/**
 * Builds a display-only CSV for consoles from {@code olm.csv.metadata}. It has no Deployments and is never installed.
 */
final class DisplayCsvBuilder {
    private DisplayCsvBuilder() {}

    static ObjectNode of(
            BundleChannelEntry channelEntry, ObjectNode csvMetadata, List<CsvSpec.RelatedImage> relatedImages) {
        Gvk type = ClusterServiceVersion.TYPE.gvk();
        ObjectNode csv = Json.object().put("apiVersion", type.apiVersion()).put("kind", type.kind());
        ObjectNode metadata =
                csv.putObject("metadata").put("name", channelEntry.bundle().name());
        ObjectNode spec = csv.putObject("spec");
        csvMetadata.forEachEntry((field, value) -> {
            switch (field) {
                case "annotations", "labels" -> metadata.set(field, value);
                case "crdDescriptions" -> spec.set("customresourcedefinitions", value);
                case "apiServiceDefinitions" -> spec.set("apiservicedefinitions", value);
                default -> spec.set(field, value);
            }
        });
        spec.put("version", channelEntry.bundle().version().toString());
        spec.putObject("install")
                .put("strategy", "deployment")
                .putObject("spec")
                .putArray("deployments");
        if (!relatedImages.isEmpty()) {
            spec.set("relatedImages", Json.tree(relatedImages));
        }
        CatalogPackage.Display display = channelEntry.owner().display().get();
        if (display.icon() != null) {
            spec.putArray("icon").add(Json.tree(display.icon()));
        }
        if (Json.text(spec.path("description")).isEmpty()
                && !display.description().isEmpty()) {
            spec.put("description", display.description());
        }
        return csv;
    }
}
