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

/** The OpenAPI schema of one CRD version, as a check of objects. Formats and CEL rules are not evaluated. */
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

    private final JsonNode demands;
    private @Nullable Schema compiled;

    /** A value, by its JSON pointer, that breaks a keyword of the schema. */
    public record Violation(String pointer, String keyword, String message) {}

    public CrdSchemaValidator(JsonNode openApiSchema) {
        this.demands = demands(openApiSchema);
    }

    boolean demandsTheSameAs(CrdSchemaValidator other) {
        return demands.equals(other.demands);
    }

    SortedSet<String> violations(JsonNode object) {
        return errors(object).stream()
                .map(error ->
                        error.getInstanceLocation().toString().replaceFirst("^\\$\\.?", "") + ": " + error.getMessage())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * All that the schema refuses in an object.
     *
     * @throws InputException if the schema itself is malformed, which that of a CRD in a cluster never is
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
                    .getSchema(demands);
        }
        return compiled.validate(object);
    }

    /** Plain JSON Schema with only the keywords that constrain, so that no reference in a bundle is ever followed. */
    private static JsonNode demands(JsonNode schema) {
        ObjectNode plain = Json.object();
        CONSTRAINTS.stream().filter(schema::hasNonNull).forEach(keyword -> plain.set(keyword, schema.get(keyword)));
        SWITCHES.stream()
                .filter(keyword -> schema.path(keyword).asBoolean())
                .forEach(keyword -> plain.put(keyword, true));
        if (!schema.path("type").asText().isEmpty()) {
            // The server prunes a null that is not allowed, so none makes an object invalid.
            plain.putArray("type").add(schema.get("type")).add("null");
        }
        // The server fills in defaults before it validates.
        Json.texts(schema.path("required")).stream()
                .filter(field -> !schema.path("properties").path(field).has("default"))
                .forEach(field -> plain.withArray("/required").add(field));
        schema.path("properties")
                .forEachEntry((field, child) -> plain.withObject("/properties").set(field, demands(child)));
        Stream.of("items", "additionalProperties", "not")
                .filter(keyword -> schema.path(keyword).isObject())
                .forEach(keyword -> plain.set(keyword, demands(schema.get(keyword))));
        Stream.of("allOf", "anyOf", "oneOf")
                .forEach(keyword -> schema.path(keyword)
                        .forEach(child -> plain.withArray("/" + keyword).add(demands(child))));
        return plain;
    }

    /** RE2, as the API server uses: the same syntax, and no pattern can take exponential time. */
    private static RegularExpression regularExpression(String text) {
        try {
            Pattern pattern = Pattern.compile(text);
            return value -> pattern.matcher(value).find();
        } catch (PatternSyntaxException refusedByTheServerToo) {
            return value -> true;
        }
    }
}
