package dev.jolm.engine.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Hands the fields that upstream wrote to another field manager, whose next apply can then remove them. */
public final class UpstreamManagedFields {
    private static final String FIELDS = "fieldsV1";
    private static final String CONVERSION = "f:conversion";

    private UpstreamManagedFields() {}

    /** An object's {@code managedFields} after the handover; none if {@code from} holds nothing. */
    public static Optional<List<ObjectNode>> handOver(Resource live, String from, String to) {
        List<ObjectNode> entries = Json.items(live.metadata().path("managedFields"))
                .map(JsonNode::<ObjectNode>deepCopy)
                .collect(Collectors.toCollection(ArrayList::new));
        Optional<ObjectNode> given = find(entries, live, from, "Update");
        if (given.isEmpty()) {
            return Optional.empty();
        }
        entries.remove(given.get());
        // The CSV's controller wired it, and half a conversion is invalid.
        if (entries.stream().anyMatch(other -> other.path(FIELDS).path("f:spec").has(CONVERSION))
                && given.get().path(FIELDS).get("f:spec") instanceof ObjectNode spec) {
            spec.remove(CONVERSION);
        }
        find(entries, live, to, "Apply")
                .ifPresentOrElse(
                        own -> unite(own.withObjectProperty(FIELDS), given.get().path(FIELDS)),
                        () -> entries.add(given.get().put("manager", to).put("operation", "Apply")));
        return Optional.of(entries);
    }

    private static Optional<ObjectNode> find(
            List<ObjectNode> entries, Resource live, String manager, String operation) {
        return entries.stream()
                .filter(entry -> entry.path("manager").asText().equals(manager)
                        && entry.path("operation").asText().equals(operation)
                        && entry.path("apiVersion").asText().equals(live.gvk().apiVersion())
                        && !entry.has("subresource"))
                .findFirst();
    }

    /** An empty mapping stands for the field itself, which beside children is spelled as a dot. */
    private static void unite(ObjectNode fields, JsonNode more) {
        more.forEachEntry((name, children) -> {
            if (fields.get(name) instanceof ObjectNode held) {
                if (held.isEmpty() != children.isEmpty()) {
                    held.putObject(".");
                }
                unite(held, children);
            } else {
                fields.set(name, children);
            }
        });
    }
}
