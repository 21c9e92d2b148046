package dev.jolm.catalog.fbc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.files.DocumentField;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The value of {@code olm.csv.metadata}: the display fields of a CSV that is not inline in the catalog. */
public final class CsvMetadata {
    /** Maps each metadata field to its path in a CSV. */
    private static final SortedMap<String, String> SOURCES = new TreeMap<>(Map.ofEntries(
            Map.entry("annotations", "/metadata/annotations"),
            Map.entry("apiServiceDefinitions", "/spec/apiservicedefinitions"),
            Map.entry("crdDescriptions", "/spec/customresourcedefinitions"),
            Map.entry("description", "/spec/description"),
            Map.entry("displayName", "/spec/displayName"),
            Map.entry("installModes", "/spec/installModes"),
            Map.entry("keywords", "/spec/keywords"),
            Map.entry("labels", "/metadata/labels"),
            Map.entry("links", "/spec/links"),
            Map.entry("maintainers", "/spec/maintainers"),
            Map.entry("maturity", "/spec/maturity"),
            Map.entry("minKubeVersion", "/spec/minKubeVersion"),
            Map.entry("nativeAPIs", "/spec/nativeAPIs"),
            Map.entry("provider", "/spec/provider")));

    private CsvMetadata() {}

    public static ObjectNode of(ObjectNode csv) {
        ObjectNode metadata = Json.object();
        SOURCES.forEach((name, pointer) -> {
            JsonNode value = csv.at(pointer);
            if (!value.isMissingNode() && !value.isNull()) {
                metadata.set(name, pointer.startsWith("/metadata") ? Json.tree(Json.textMap(value)) : value);
            }
        });
        return metadata;
    }

    /** The metadata of a catalog entry, from its inline CSV if it has one. */
    public static Optional<ObjectNode> of(Bundle.Details details) {
        return csvAmong(details.objects()).map(CsvMetadata::of).or(() -> Optional.ofNullable(details.csvMetadata()));
    }

    public static Optional<ObjectNode> csvAmong(List<ObjectNode> objects) {
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(ClusterServiceVersion.TYPE.kind()))
                .findFirst();
    }

    /** The value with canonical capitalization of its field names. */
    static ObjectNode read(DocumentField value) {
        value.get("minKubeVersion").text();
        value.get("installModes").items().forEach(mode -> mode.get("supported").flag());
        ObjectNode metadata = Json.object();
        for (String key : value.keys()) {
            String name = SOURCES.keySet().stream()
                    .filter(key::equalsIgnoreCase)
                    .findFirst()
                    .orElse(key);
            metadata.set(name, value.json().path(key));
        }
        return metadata;
    }
}
