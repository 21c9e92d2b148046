package dev.jolm.check.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.Json;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways in which a CRD's schema refuses or drops what an earlier one accepted. */
final class SchemaChanges {
    private static final List<String> UPPER_BOUNDS = List.of("maximum", "maxLength", "maxItems", "maxProperties");
    private static final List<String> LOWER_BOUNDS = List.of("minimum", "minLength", "minItems", "minProperties");

    private final List<String> changes = new ArrayList<>();

    private SchemaChanges() {}

    /** The status is left out, since the operator writes it anew. */
    static List<String> between(JsonNode before, JsonNode after) {
        var found = new SchemaChanges();
        found.compare("", before, after);
        return found.changes;
    }

    private void compare(String path, JsonNode before, JsonNode after) {
        if (path.equals("status") || path.equals("metadata") || before.equals(after)) {
            return;
        }
        if (before.has("type")
                && after.has("type")
                && !accepts(after.path("type").asText(), before.path("type").asText())) {
            changes.add(path + " changes from " + before.path("type").asText() + " to "
                    + after.path("type").asText());
            return;
        }
        values(path, before, after);
        fields(path.isEmpty() ? "" : path + ".", before, after);
        for (String keyword : List.of("items", "additionalProperties")) {
            if (before.path(keyword).isObject() && after.path(keyword).isObject()) {
                compare(path + "[*]", before.path(keyword), after.path(keyword));
            }
        }
    }

    private static boolean accepts(String type, String earlier) {
        return type.equals(earlier) || (type.equals("number") && earlier.equals("integer"));
    }

    /** A constraint that is new mostly writes down what the operator asked all along, so only a tighter one counts. */
    private void values(String path, JsonNode before, JsonNode after) {
        List<String> lost = new ArrayList<>(Json.texts(before.path("enum")));
        lost.removeAll(Json.texts(after.path("enum")));
        if (after.has("enum") && !lost.isEmpty()) {
            changes.add(path + " no longer allows " + Text.list(lost, 2));
        }
        for (String bound :
                Stream.concat(UPPER_BOUNDS.stream(), LOWER_BOUNDS.stream()).toList()) {
            double growth = after.path(bound).asDouble() - before.path(bound).asDouble();
            if (before.has(bound) && after.has(bound) && (UPPER_BOUNDS.contains(bound) ? growth < 0 : growth > 0)) {
                changes.add(path + " tightens its " + bound + " to " + after.path(bound));
            }
        }
    }

    private void fields(String prefix, JsonNode before, JsonNode after) {
        List<String> required = Json.texts(before.path("required"));
        Json.texts(after.path("required")).stream()
                .filter(field -> !required.contains(field)
                        && !after.path("properties").path(field).has("default"))
                .forEach(field -> changes.add(prefix + field + " becomes required"));
        boolean open =
                after.path("x-kubernetes-preserve-unknown-fields").asBoolean() || after.has("additionalProperties");
        before.path("properties").forEachEntry((field, schema) -> {
            if (after.path("properties").has(field)) {
                compare(prefix + field, schema, after.path("properties").path(field));
            } else if (!open
                    && !(prefix.isEmpty()
                            && List.of("apiVersion", "kind", "metadata", "status")
                                    .contains(field))) {
                changes.add(prefix + field + " is removed");
            }
        });
    }
}
