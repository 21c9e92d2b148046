package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.PatternSyntaxException;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Set;

/** The schema keywords and values that a v1 CRD allows. */
final class CrdSchemaKeywords {
    static final List<String> JUNCTORS = List.of("allOf", "anyOf", "oneOf", "not");
    static final Set<String> SCALAR_TYPES = Set.of("string", "integer", "number", "boolean");

    private CrdSchemaKeywords() {}

    /** Whether a keyword is a well-formed value validation. */
    static boolean isValueValidation(String keyword, JsonNode value) {
        return switch (keyword) {
            case "format" -> value.isTextual();
            case "pattern" -> value.isTextual() && compiles(value.asText());
            case "minimum", "maximum", "multipleOf" -> value.isNumber();
            case "exclusiveMinimum", "exclusiveMaximum" -> value.isBoolean();
            case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties" ->
                value.isIntegralNumber();
            case "enum" -> value.isArray();
            case "required" -> value.isArray() && value.valueStream().allMatch(JsonNode::isTextual);
            default -> false;
        };
    }

    /** Whether a keyword is well-formed documentation. */
    static boolean isDocumentation(String keyword, JsonNode value) {
        return switch (keyword) {
            case "description", "title" -> value.isTextual();
            case "externalDocs" ->
                value.isObject()
                        && value.propertyStream()
                                .allMatch(field -> List.of("description", "url").contains(field.getKey())
                                        && field.getValue().isTextual());
            case "example" -> true;
            default -> false;
        };
    }

    /**
     * Whether a junctor (allOf, anyOf, oneOf or not) only validates fields that the enclosing schema declares. It is
     * kept or dropped as a whole, because a part of it could be stricter.
     */
    static boolean isValidJunctor(String keyword, JsonNode value, JsonNode outer) {
        if (keyword.equals("not")) {
            return onlyRestricts(value, outer);
        }
        return JUNCTORS.contains(keyword)
                && value.isArray()
                && value.valueStream().allMatch(branch -> onlyRestricts(branch, outer));
    }

    private static boolean onlyRestricts(JsonNode branch, JsonNode outer) {
        return branch.isObject()
                && outer.isObject()
                && branch.propertyStream().allMatch(entry -> onlyRestricts(entry.getKey(), entry.getValue(), outer));
    }

    private static boolean onlyRestricts(String keyword, JsonNode value, JsonNode outer) {
        return switch (keyword) {
            case "properties" ->
                value.isObject()
                        && !value.has("metadata")
                        && value.propertyStream()
                                .allMatch(field -> onlyRestricts(
                                        field.getValue(),
                                        outer.path("properties").path(field.getKey())));
            case "items" -> onlyRestricts(value, outer.path("items"));
            default -> isValueValidation(keyword, value) || isValidJunctor(keyword, value, outer);
        };
    }

    /** Whether a default is a simple value that is certain to be valid against its schema. */
    static boolean isValidDefault(JsonNode value, JsonNode schema) {
        return schema.has("type")
                && schema.propertyStream().allMatch(entry -> admits(entry.getKey(), entry.getValue(), value));
    }

    private static boolean admits(String keyword, JsonNode rule, JsonNode value) {
        return switch (keyword) {
            case "type" -> isOfType(value, rule.asText());
            case "enum" -> rule.valueStream().anyMatch(value::equals);
            case "minimum" -> value.asDouble() >= rule.asDouble();
            case "maximum" -> value.asDouble() <= rule.asDouble();
            case "format" -> rule.asText().equals("int64") || (rule.asText().equals("int32") && value.isInt());
            default -> keyword.equals("nullable") || isDocumentation(keyword, rule);
        };
    }

    private static boolean isOfType(JsonNode value, String type) {
        return switch (type) {
            case "string" -> value.isTextual();
            case "integer" -> value.isIntegralNumber();
            case "number" -> value.isNumber();
            case "boolean" -> value.isBoolean();
            default -> false;
        };
    }

    /** Whether this {@code x-kubernetes-list-type} is valid for the given map keys and item schema. */
    static boolean isValidListType(String listType, List<String> keys, JsonNode items) {
        return switch (listType) {
            case "atomic" -> true;
            case "set" -> isScalar(items);
            case "map" ->
                items.path("type").asText().equals("object")
                        && !items.has("nullable")
                        && !keys.isEmpty()
                        && keys.stream()
                                .allMatch(key -> isKey(
                                        items.path("properties").path(key),
                                        Json.texts(items.path("required")).contains(key)));
            default -> false;
        };
    }

    private static boolean isKey(JsonNode field, boolean required) {
        return isScalar(field) && (required || field.has("default"));
    }

    private static boolean isScalar(JsonNode schema) {
        return SCALAR_TYPES.contains(schema.path("type").asText()) && !schema.has("nullable");
    }

    private static boolean compiles(String pattern) {
        try {
            return com.google.re2j.Pattern.compile(pattern).pattern().equals(pattern);
        } catch (PatternSyntaxException e) {
            return false;
        }
    }
}
