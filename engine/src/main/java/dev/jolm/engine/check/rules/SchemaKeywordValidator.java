package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.engine.crd.CrdSchemaValidator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The API server's rules for Kubernetes' extensions, alternatives and defaults, in one node of a CRD's schema. */
final class SchemaKeywordValidator {
    private static final String LIST_TYPE = "x-kubernetes-list-type";
    private static final String LIST_KEYS = "x-kubernetes-list-map-keys";
    private static final String MAP_TYPE = "x-kubernetes-map-type";
    private static final String EMBEDDED = "x-kubernetes-embedded-resource";
    private static final List<String> NOT_IN_ALTERNATIVES = List.of("type", "description", "title", "default");
    private static final Set<String> PLAIN_KEYWORDS = Set.of("type", "default", "description", "format");

    private SchemaKeywordValidator() {}

    /** The first problem, worded to follow the node's path. */
    static Optional<MessageWithRemedy> problem(JsonNode schema) {
        return list(schema)
                .or(() -> object(schema))
                .or(() -> alternatives(schema))
                .or(() -> defaultValue(schema));
    }

    private static Optional<MessageWithRemedy> list(JsonNode schema) {
        String listType = Json.text(schema.path(LIST_TYPE));
        List<String> keys = Json.texts(schema.path(LIST_KEYS));
        JsonNode items = schema.path("items");
        if (!listType.isEmpty()
                && !(is(schema, "array") && List.of("atomic", "set", "map").contains(listType))) {
            return problem("has " + LIST_TYPE + ": " + listType, "use atomic, set or map, and only on an array");
        }
        if (listType.equals("map") == keys.isEmpty()) {
            return problem("has only one of " + LIST_TYPE + ": map and " + LIST_KEYS, "set both or neither");
        }
        if (listType.equals("set")
                && is(items, "object")
                && !Json.text(items.path(MAP_TYPE)).equals("atomic")) {
            return problem("is a set of objects that are not atomic", "set " + MAP_TYPE + ": atomic on its items");
        }
        return keys.stream()
                .filter(key -> !isListKey(items, key))
                .findFirst()
                .flatMap(key -> problem(
                        "has the list key " + key + ", which an item may lack or which is not a scalar",
                        "make it a required scalar field of the items, or give it a default"));
    }

    private static boolean isListKey(JsonNode items, String key) {
        JsonNode field = items.path("properties").path(key);
        return field.isObject()
                && !is(field, "object")
                && !is(field, "array")
                && (field.hasNonNull("default")
                        || Json.texts(items.path("required")).contains(key));
    }

    private static Optional<MessageWithRemedy> object(JsonNode schema) {
        String mapType = Json.text(schema.path(MAP_TYPE));
        if (!mapType.isEmpty()
                && !(is(schema, "object") && List.of("atomic", "granular").contains(mapType))) {
            return problem("has " + MAP_TYPE + ": " + mapType, "use atomic or granular, and only on an object");
        }
        JsonNode preserves = schema.path(Crd.PRESERVE_UNKNOWN_FIELDS);
        if (!preserves.asBoolean(true)) {
            return problem("sets " + Crd.PRESERVE_UNKNOWN_FIELDS + " to false", "remove it");
        }
        return schema.path(EMBEDDED).asBoolean()
                        && !(is(schema, "object")
                                && (preserves.asBoolean()
                                        || !schema.path("properties").isEmpty()))
                ? problem(
                        "is an embedded resource without a shape",
                        "set type: object, and properties or " + Crd.PRESERVE_UNKNOWN_FIELDS)
                : Optional.empty();
    }

    /** A field that is an integer or a string may name those two types in its alternatives. */
    private static Optional<MessageWithRemedy> alternatives(JsonNode schema) {
        for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
            if (keyword.equals("anyOf")
                    && schema.path(keyword).findValuesAsText("type").equals(List.of("integer", "string"))) {
                continue;
            }
            for (JsonNode alternative : schema.path(keyword)) {
                for (String forbidden : NOT_IN_ALTERNATIVES) {
                    if (!Json.text(alternative.path(forbidden)).isEmpty()) {
                        return problem(
                                "sets " + forbidden + " inside " + keyword,
                                "move it outside, or use x-kubernetes-int-or-string or " + Crd.PRESERVE_UNKNOWN_FIELDS);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<MessageWithRemedy> defaultValue(JsonNode schema) {
        if (!schema.hasNonNull("default") || hasPlainlyValidDefault(schema)) {
            return Optional.empty();
        }
        try {
            return new CrdSchemaValidator(schema)
                    .check(schema.get("default")).stream()
                            .findFirst()
                            .flatMap(violation -> problem(
                                    "has a default that it rejects: " + OpenApiValidationHelpers.message(violation),
                                    "fix the default"));
        } catch (InputException malformed) {
            return problem("is malformed: " + malformed.getMessage(), "fix that keyword");
        }
    }

    /** Large CRDs have hundreds of defaults, and compiling a schema for each is slow. */
    private static boolean hasPlainlyValidDefault(JsonNode schema) {
        JsonNode value = schema.get("default");
        String type = value.isTextual()
                ? "string"
                : value.isBoolean() ? "boolean" : value.isIntegralNumber() ? "integer" : "";
        return !type.isEmpty()
                && is(schema, type)
                && schema.propertyStream().allMatch(keyword -> PLAIN_KEYWORDS.contains(keyword.getKey()));
    }

    private static boolean is(JsonNode schema, String type) {
        return schema.path("type").asText().equals(type);
    }

    private static Optional<MessageWithRemedy> problem(String cause, String remedy) {
        return Optional.of(new MessageWithRemedy(cause, remedy));
    }
}
