package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks for the most common reasons why the API server rejects a CRD's schema. */
final class StructuralSchemaRules {
    private static final List<String> TYPES = List.of("object", "array", "string", "integer", "number", "boolean");
    private static final List<String> FORBIDDEN =
            List.of("$ref", "definitions", "dependencies", "patternProperties", "additionalItems", "id");
    private static final String OPEN = "x-kubernetes-preserve-unknown-fields";

    private final BundleFindingReporter bundleFindings;
    private final Set<String> patterns = new HashSet<>();

    private StructuralSchemaRules(BundleFindingReporter bundleFindings) {
        this.bundleFindings = bundleFindings;
    }

    static void check(ManifestField schema, BundleFindingReporter bundleFindings) {
        if (schema.json().isObject()) {
            var rules = new StructuralSchemaRules(bundleFindings);
            rules.report(schema, rootProblem(schema.json()));
            rules.node(schema, schema.json());
        } else {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    schema,
                    schema + " is missing",
                    "add a schema; {type: object, " + OPEN + ": true} accepts anything");
        }
    }

    /** The JSON node is passed with its location, because schemas are large and lookup by pointer is slow. */
    private void node(ManifestField field, JsonNode schema) {
        report(field, problem(schema).or(() -> SchemaKeywordValidator.problem(schema)));
        schema.path("properties").forEachEntry((name, child) -> {
            if (!child.isNull()) {
                node(field.at("/properties").get(name), child);
            }
        });
        for (String keyword : List.of("items", "additionalProperties")) {
            if (schema.path(keyword).isObject()) {
                node(field.at("/" + keyword), schema.path(keyword));
            }
        }
    }

    private void report(ManifestField field, Optional<MessageWithRemedy> problem) {
        problem.ifPresent(
                found -> bundleFindings.add(CheckRule.CRD_INVALID, field.location(), found.withPrefix(field + " ")));
    }

    private static Optional<MessageWithRemedy> rootProblem(JsonNode schema) {
        if (!schema.path("type").asText("object").equals("object") || schema.hasNonNull("additionalProperties")) {
            return Optional.of(new MessageWithRemedy(
                    "does not describe an object with named fields", "set type: object, with no additionalProperties"));
        }
        JsonNode metadata = schema.at("/properties/metadata");
        boolean describesMetadata = !Json.text(metadata.path("description")).isEmpty()
                || !metadata.path("required").isEmpty()
                || metadata.path("properties")
                        .propertyStream()
                        .anyMatch(field -> !List.of("name", "generateName").contains(field.getKey()));
        return describesMetadata
                ? Optional.of(new MessageWithRemedy(
                        "says more about metadata than its name and generateName",
                        "reduce it to metadata: {type: object}"))
                : Optional.empty();
    }

    private Optional<MessageWithRemedy> problem(JsonNode schema) {
        String type = Json.text(schema.path("type"));
        boolean untyped = schema.path(OPEN).asBoolean()
                || schema.path("x-kubernetes-int-or-string").asBoolean();
        if (!TYPES.contains(type) && !(type.isEmpty() && untyped)) {
            return Optional.of(new MessageWithRemedy(
                    "has no valid type", "set type to one of " + String.join(", ", TYPES) + ", or set " + OPEN));
        }
        if (type.equals("array") && !schema.path("items").isObject()) {
            return Optional.of(new MessageWithRemedy("is an array without a schema for its items", "add items"));
        }
        if (!schema.path("properties").isEmpty()
                && schema.hasNonNull("additionalProperties")
                && !schema.path("additionalProperties").asBoolean()) {
            return Optional.of(new MessageWithRemedy("has both properties and additionalProperties", "keep one"));
        }
        if (schema.path("uniqueItems").asBoolean()) {
            return Optional.of(new MessageWithRemedy(
                    "sets uniqueItems, which CRDs do not allow", "set x-kubernetes-list-type: set instead"));
        }
        return FORBIDDEN.stream()
                .filter(schema::hasNonNull)
                .findFirst()
                .map(keyword ->
                        new MessageWithRemedy("uses " + keyword + ", which CRDs do not allow", "inline the schema"))
                .or(() -> pattern(Json.text(schema.path("pattern"))));
    }

    private Optional<MessageWithRemedy> pattern(String text) {
        try {
            if (!text.isEmpty() && patterns.add(text)) {
                Pattern.compile(text);
            }
            return Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.of(new MessageWithRemedy(
                    "has a pattern that is not RE2 (" + e.getDescription() + ")",
                    "write it without look-around and back-references"));
        }
    }
}
