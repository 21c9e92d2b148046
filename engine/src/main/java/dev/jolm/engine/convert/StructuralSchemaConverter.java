package dev.jolm.engine.convert;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Converts v1beta1 schemas to the structural schemas that v1 requires. Anything that v1 cannot express is dropped, so
 * the result accepts every object that the original accepted and prunes no additional fields.
 */
final class StructuralSchemaConverter {
    private static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";
    private static final String INT_OR_STRING = "x-kubernetes-int-or-string";
    private static final String EMBEDDED = "x-kubernetes-embedded-resource";
    private static final String LIST_TYPE = "x-kubernetes-list-type";
    private static final String LIST_KEYS = "x-kubernetes-list-map-keys";
    private static final String MAP_TYPE = "x-kubernetes-map-type";
    private static final String PROPERTIES = "properties";
    private static final String ADDITIONAL = "additionalProperties";
    private static final List<String> NOT_WITH_STATUS =
            List.of("allOf", "anyOf", "oneOf", "not", "enum", "minProperties", "maxProperties", MAP_TYPE, EMBEDDED);

    /** Dropping these keywords changes the API server's behaviour. It always ignored unknown keywords. */
    private static final Set<String> REPORTED_KEYWORDS = Set.of(
            "type",
            "allOf",
            "anyOf",
            "oneOf",
            "not",
            "$ref",
            "pattern",
            "default",
            "uniqueItems",
            "patternProperties",
            "dependencies",
            "enum",
            "required",
            "minProperties",
            "maxProperties",
            ADDITIONAL,
            LIST_TYPE);

    private final boolean preserving;
    private final Set<String> dropped = new LinkedHashSet<>();

    /** @param preserving whether the CRD preserved unknown fields */
    StructuralSchemaConverter(boolean preserving) {
        this.preserving = preserving;
    }

    /** Each dropped keyword with its path, such as {@code oneOf at .spec.storage}. */
    Set<String> dropped() {
        return dropped;
    }

    ObjectNode root(JsonNode old, boolean hasStatus) {
        ObjectNode source = old instanceof ObjectNode given ? given.deepCopy() : Json.object();
        if (source.path(PROPERTIES).isEmpty() || source.has(ADDITIONAL)) {
            source.put(PRESERVE, true);
        }
        source.put("type", "object").remove(List.of("nullable", INT_OR_STRING));
        ObjectNode root = node(source, "");
        root.remove(ADDITIONAL);
        if (hasStatus) {
            root.remove(NOT_WITH_STATUS);
        }
        typeMeta(root);
        recordDropped(source, root, "");
        return root;
    }

    private ObjectNode field(JsonNode old, String path) {
        ObjectNode schema = node(old, path);
        if (!schema.has(INT_OR_STRING)) {
            recordDropped(old, schema, path);
        }
        return schema;
    }

    private ObjectNode node(JsonNode old, String path) {
        ObjectNode schema = Json.object();
        old.properties().stream()
                .filter(entry -> CrdSchemaKeywords.isDocumentation(entry.getKey(), entry.getValue())
                        || CrdSchemaKeywords.isValueValidation(entry.getKey(), entry.getValue()))
                .forEach(entry -> schema.set(entry.getKey(), entry.getValue().deepCopy()));
        if (old.path("nullable").asBoolean()) {
            schema.put("nullable", true);
        }
        String type = old.path("type").asText();
        boolean typed = CrdSchemaKeywords.SCALAR_TYPES.contains(type) || type.equals("object") || type.equals("array");
        if (old.path(INT_OR_STRING).asBoolean() || (!typed && isIntOrString(old))) {
            return schema.put(INT_OR_STRING, true);
        }
        if (typed) {
            schema.put("type", type);
        } else {
            // A guessed type could reject existing objects.
            schema.put("nullable", true).put(PRESERVE, true);
        }
        children(old, schema, path);
        junctors(old, schema);
        if (old.has("default") && CrdSchemaKeywords.isValidDefault(old.path("default"), schema)) {
            schema.set("default", old.path("default"));
        }
        if (type.equals("object")) {
            objectExtensions(old, schema);
        } else if (type.equals("array")) {
            listExtensions(old, schema);
        }
        return schema;
    }

    private void children(JsonNode old, ObjectNode schema, String path) {
        old.path(PROPERTIES)
                .forEachEntry((name, child) ->
                        JsonEditHelpers.objectField(schema, PROPERTIES).set(name, field(child, path + "." + name)));
        if (old.path(ADDITIONAL).isObject() && !schema.has(PROPERTIES)) {
            schema.set(ADDITIONAL, field(old.path(ADDITIONAL), path + ".*"));
        }
        if (old.path("items").isObject() || old.path("type").asText().equals("array")) {
            schema.set("items", field(old.path("items"), path + "[]"));
        }
    }

    private static void junctors(JsonNode old, ObjectNode schema) {
        CrdSchemaKeywords.JUNCTORS.stream()
                .filter(keyword -> CrdSchemaKeywords.isValidJunctor(keyword, old.path(keyword), schema))
                .forEach(keyword -> schema.set(keyword, old.path(keyword).deepCopy()));
    }

    /** Preserving unknown fields is not inherited, so it must be set on each object that declares properties. */
    private void objectExtensions(JsonNode old, ObjectNode schema) {
        boolean embedded = old.path(EMBEDDED).asBoolean() && !schema.has(ADDITIONAL);
        boolean lostFields = Stream.of("allOf", "anyOf", "oneOf", "$ref", "patternProperties", ADDITIONAL)
                .anyMatch(keyword -> old.has(keyword) && !schema.has(keyword));
        if (old.path(PRESERVE).asBoolean()
                || lostFields
                || (preserving && !schema.has(ADDITIONAL))
                || (embedded && !schema.has(PROPERTIES))) {
            schema.put(PRESERVE, true);
        }
        if (embedded) {
            typeMeta(schema.put(EMBEDDED, true));
        }
        if (List.of("atomic", "granular").contains(old.path(MAP_TYPE).asText())) {
            schema.set(MAP_TYPE, old.path(MAP_TYPE));
        }
    }

    private static void listExtensions(JsonNode old, ObjectNode schema) {
        String listType = old.path(LIST_TYPE).asText();
        if (old.path(PRESERVE).asBoolean()) {
            schema.put(PRESERVE, true);
        }
        if (CrdSchemaKeywords.isValidListType(listType, Json.texts(old.path(LIST_KEYS)), schema.path("items"))) {
            schema.put(LIST_TYPE, listType);
            if (listType.equals("map")) {
                schema.set(LIST_KEYS, old.path(LIST_KEYS).deepCopy());
            }
        }
    }

    /** The API server owns these fields of a resource. A schema may only restrict the name. */
    private static void typeMeta(ObjectNode resource) {
        if (!(resource.get(PROPERTIES) instanceof ObjectNode fields)) {
            return;
        }
        Stream.of("apiVersion", "kind")
                .filter(fields::has)
                .forEach(name -> asText(JsonEditHelpers.objectField(fields, name)));
        if (fields.get("metadata") instanceof ObjectNode old) {
            ObjectNode metadata = fields.putObject("metadata").put("type", "object");
            for (String name : List.of("name", "generateName")) {
                if (old.path(PROPERTIES).get(name) instanceof ObjectNode restricted) {
                    JsonEditHelpers.objectField(metadata, PROPERTIES).set(name, asText(restricted));
                }
            }
        }
    }

    private static ObjectNode asText(ObjectNode schema) {
        return schema.retain("description", "enum", "pattern", "minLength", "maxLength")
                .put("type", "string");
    }

    private static boolean isIntOrString(JsonNode old) {
        return Stream.of("anyOf", "oneOf")
                .map(keyword -> Json.items(old.path(keyword))
                        .map(branch -> branch.path("type").asText())
                        .collect(toSet()))
                .anyMatch(Set.of("integer", "string")::equals);
    }

    private void recordDropped(JsonNode old, ObjectNode schema, String path) {
        old.forEachEntry((keyword, value) -> {
            boolean hasNoEffect =
                    value.isNull() || (value.isBoolean() && value.asBoolean() == keyword.equals(ADDITIONAL));
            if (REPORTED_KEYWORDS.contains(keyword) && !schema.has(keyword) && !hasNoEffect) {
                dropped.add(keyword + " at " + (path.isEmpty() ? "the root" : path));
            }
        });
    }
}
