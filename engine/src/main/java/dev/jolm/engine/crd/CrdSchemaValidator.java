package dev.jolm.engine.crd;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import com.networknt.schema.regex.RegularExpression;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates objects against the OpenAPI schema of one CRD version. Formats and CEL rules are not evaluated. */
public final class CrdSchemaValidator {
    private static final List<String> CONSTRAINTS = List.of(
            "enum",
            "pattern",
            "minimum",
            "maximum",
            "multipleOf",
            "minLength",
            "maxLength",
            "minItems",
            "maxItems",
            "minProperties",
            "maxProperties");
    private static final List<String> SWITCHES = List.of("exclusiveMinimum", "exclusiveMaximum", "uniqueItems");

    private final JsonNode validationSchema;
    private @Nullable Schema compiled;

    /** A value, identified by its JSON pointer, that violates a schema keyword. */
    public record Violation(String pointer, String keyword, String message) {}

    public CrdSchemaValidator(JsonNode openApiSchema) {
        this.validationSchema = validationSchema(openApiSchema);
    }

    boolean validatesSameAs(CrdSchemaValidator other) {
        return validationSchema.equals(other.validationSchema);
    }

    SortedSet<String> violations(JsonNode object) {
        return errors(object).stream()
                .map(error ->
                        error.getInstanceLocation().toString().replaceFirst("^\\$\\.?", "") + ": " + error.getMessage())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Returns all schema violations in an object.
     *
     * @throws InputException if the schema is malformed, which cannot happen for a CRD read from a cluster
     */
    public List<Violation> check(JsonNode object) {
        try {
            return errors(object).stream()
                    .map(error ->
                            new Violation(pointer(error.getInstanceLocation()), error.getKeyword(), error.getMessage()))
                    .toList();
        } catch (SchemaException e) {
            throw new InputException(String.valueOf(e.getMessage()), e);
        }
    }

    private static String pointer(NodePath path) {
        JsonPointer pointer = JsonPointer.empty();
        for (int i = 0; i < path.getNameCount(); i++) {
            pointer = pointer.appendProperty(path.getName(i));
        }
        return pointer.toString();
    }

    private List<com.networknt.schema.Error> errors(JsonNode object) {
        if (compiled == null) {
            var config = SchemaRegistryConfig.builder()
                    .locale(Locale.ROOT)
                    .pathType(PathType.LEGACY)
                    .regularExpressionFactory(CrdSchemaValidator::regularExpression)
                    .build();
            compiled = SchemaRegistry.withDefaultDialect(
                            SpecificationVersion.DRAFT_4, registry -> registry.schemaRegistryConfig(config))
                    .getSchema(validationSchema);
        }
        return compiled.validate(object);
    }

    /** Reduces a schema to plain JSON Schema validation keywords, so that references in a bundle are never followed. */
    private static JsonNode validationSchema(JsonNode schema) {
        ObjectNode plain = Json.object();
        CONSTRAINTS.stream().filter(schema::hasNonNull).forEach(keyword -> plain.set(keyword, schema.get(keyword)));
        SWITCHES.stream()
                .filter(keyword -> schema.path(keyword).asBoolean())
                .forEach(keyword -> plain.put(keyword, true));
        if (!schema.path("type").asText().isEmpty()) {
            // The API server prunes nulls that are not allowed, so a null never makes an object invalid.
            plain.putArray("type").add(schema.get("type")).add("null");
        }
        // The API server applies defaults before it validates.
        Json.texts(schema.path("required")).stream()
                .filter(field -> !schema.path("properties").path(field).has("default"))
                .forEach(field -> plain.withArray("/required").add(field));
        schema.path("properties")
                .forEachEntry((field, child) -> plain.withObject("/properties").set(field, validationSchema(child)));
        Stream.of("items", "additionalProperties", "not")
                .filter(keyword -> schema.path(keyword).isObject())
                .forEach(keyword -> plain.set(keyword, validationSchema(schema.get(keyword))));
        Stream.of("allOf", "anyOf", "oneOf")
                .forEach(keyword -> schema.path(keyword)
                        .forEach(child -> plain.withArray("/" + keyword).add(validationSchema(child))));
        return plain;
    }

    /** Uses RE2, like the API server. The syntax is the same, and no pattern can take exponential time. */
    private static RegularExpression regularExpression(String text) {
        try {
            Pattern pattern = Pattern.compile(text);
            return value -> pattern.matcher(value).find();
        } catch (PatternSyntaxException invalidPattern) {
            return value -> true;
        }
    }
}
