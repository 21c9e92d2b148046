package dev.jolm.engine.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Transfers the fields that upstream OLM wrote to another field manager, whose next apply can then remove them. */
public final class ManagedFieldsMigrator {
    private static final String FIELDS = "fieldsV1";
    private static final String CONVERSION = "f:conversion";

    private ManagedFieldsMigrator() {}

    /** An object's {@code managedFields} after the transfer; empty if {@code from} owns no fields. */
    public static Optional<List<ObjectNode>> transfer(Resource live, String from, String to) {
        List<ObjectNode> entries = Json.items(live.metadata().path("managedFields"))
                .map(JsonNode::<ObjectNode>deepCopy)
                .collect(Collectors.toCollection(ArrayList::new));
        Optional<ObjectNode> given = find(entries, live, from, "Update");
        if (given.isEmpty()) {
            return Optional.empty();
        }
        entries.remove(given.get());
        // The CSV controller configured the conversion, and a partial conversion is invalid.
        if (entries.stream().anyMatch(other -> other.path(FIELDS).path("f:spec").has(CONVERSION))
                && given.get().path(FIELDS).get("f:spec") instanceof ObjectNode spec) {
            spec.remove(CONVERSION);
        }
        find(entries, live, to, "Apply")
                .ifPresentOrElse(
                        own -> mergeFields(
                                own.withObjectProperty(FIELDS), given.get().path(FIELDS)),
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

    /** An empty object means the field itself. Next to child fields, that is written as a "." key. */
    private static void mergeFields(ObjectNode fields, JsonNode more) {
        more.forEachEntry((name, children) -> {
            if (fields.get(name) instanceof ObjectNode held) {
                if (held.isEmpty() != children.isEmpty()) {
                    held.putObject(".");
                }
                mergeFields(held, children);
            } else {
                fields.set(name, children);
            }
        });
    }
}
