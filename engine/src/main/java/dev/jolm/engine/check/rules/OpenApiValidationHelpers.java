package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.crd.CrdSchemaValidator;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** Shared helpers for validating a value against an OpenAPI schema. */
final class OpenApiValidationHelpers {
    private static final Set<String> OBJECT_FIELDS = Set.of("apiVersion", "kind", "metadata");

    private OpenApiValidationHelpers() {}

    /** Reports each field that the API server would prune, along with the known fields at that path. */
    static void unknownFields(ManifestField object, JsonNode schema, BiConsumer<ManifestField, List<String>> action) {
        walk(object, schema, true, action);
    }

    private static void walk(
            ManifestField value, JsonNode schema, boolean whole, BiConsumer<ManifestField, List<String>> action) {
        if (schema.path("items").isObject()) {
            value.items().forEach(item -> walk(item, schema.path("items"), false, action));
        }
        boolean open = schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()
                || schema.has("additionalProperties")
                || !schema.path("type").asText().equals("object");
        boolean hasMetadata =
                whole || schema.path("x-kubernetes-embedded-resource").asBoolean();
        for (String key : value.keys()) {
            JsonNode known = schema.path("properties").has(key)
                    ? schema.path("properties").path(key)
                    : schema.path("additionalProperties");
            if (hasMetadata && OBJECT_FIELDS.contains(key)) {
                continue;
            }
            if (known.isObject()) {
                walk(value.get(key), known, false, action);
            } else if (!open) {
                action.accept(
                        value.get(key),
                        schema.path("properties")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .toList());
            }
        }
    }

    /** The known field that an unknown one is probably a typo of. */
    static Optional<String> suggestion(ManifestField unknown, Collection<String> known) {
        return UntrustedTextFormatter.nearest(
                JsonPointer.compile(unknown.pointer()).last().getMatchingProperty(), known);
    }

    static String fix(ManifestField unknown, Collection<String> known) {
        return suggestion(unknown, known)
                .map(field -> "use " + field + ", or remove it")
                .orElse("check its spelling and indentation, or remove it");
    }

    static String cause(ManifestField object, CrdSchemaValidator.Violation violation) {
        return object.at(violation.pointer()) + ": " + message(violation);
    }

    static String message(CrdSchemaValidator.Violation violation) {
        return violation.message().replaceFirst("\\[(\\w+), null] expected$", "$1 expected");
    }
}
