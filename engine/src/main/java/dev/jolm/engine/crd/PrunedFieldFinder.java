package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds what the API server would prune under a structural schema. */
public final class PrunedFieldFinder {
    static final String EMBEDDED = "x-kubernetes-embedded-resource";
    static final Set<String> OF_EVERY_OBJECT = Set.of("apiVersion", "kind", "metadata");

    /**
     * A value that would be pruned.
     *
     * @param path its path in the object, such as {@code spec.pools.big.nodes[1].zone}
     * @param field its path in the schema, such as {@code spec.pools.*.nodes[].zone}
     */
    public record Loss(String path, String field) {
        public boolean isStatus() {
            return isInStatus(path);
        }

        /** The field names on the path to the value, up to the first list. */
        private List<String> managedField() {
            return List.of(path.replaceFirst("\\[.*", "").split("\\.", -1));
        }

        private Loss child(String name, boolean mapKey) {
            String dot = path.isEmpty() ? "" : ".";
            return new Loss(path + dot + name, field + dot + (mapKey ? "*" : name));
        }
    }

    private interface Action {
        void pruned(ObjectNode parent, String name, Loss loss, JsonNode liveSchema);
    }

    private PrunedFieldFinder() {}

    /** The values that the next schema would prune from an object. Defaults from the live schema are not user data. */
    public static List<Loss> losses(JsonNode object, JsonNode liveSchema, JsonNode nextSchema) {
        List<Loss> losses = new ArrayList<>();
        walk(new Loss("", ""), object, liveSchema, nextSchema, false, (parent, name, loss, schema) -> {
            JsonNode value = parent.get(name);
            if (!value.isNull() && !isDefault(value, schema) && (!isBlank(value, schema) || isAuthored(object, loss))) {
                losses.add(loss);
            }
        });
        return losses;
    }

    /** The paths of an object's values that a later copy lacks or has changed, except defaults and empty objects. */
    public static List<String> missingFrom(JsonNode later, JsonNode object, JsonNode schema) {
        List<String> missing = new ArrayList<>();
        findMissing("", later, object, schema, missing);
        return missing;
    }

    private static void findMissing(
            String path, JsonNode later, JsonNode value, JsonNode schema, List<String> missing) {
        if (value.isNull() || isDefault(value, schema) || isInStatus(path)) {
            return;
        }
        value.forEachEntry((name, field) -> {
            if (!isImplied(name, path, Json.object())) {
                findMissing(
                        (path.isEmpty() ? "" : path + ".") + name,
                        later.path(name),
                        field,
                        child(schema, name),
                        missing);
            }
        });
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            findMissing(path + "[" + i + "]", later.path(i), value.get(i), schema.path("items"), missing);
        }
        if (value.isValueNode() && !value.equals(later)) {
            missing.add(path);
        }
    }

    /** Returns the object as the schema would prune it. */
    static ObjectNode pruned(ObjectNode object, JsonNode schema) {
        ObjectNode copy = object.deepCopy();
        walk(new Loss("", ""), copy, schema, schema, false, (parent, name, loss, live) -> parent.remove(name));
        return copy;
    }

    /** Adds the fields of {@code from} that {@code to} would prune. Fields that both declare keep their type. */
    static void addMissingFields(JsonNode from, ObjectNode to) {
        if (!from.path("type").equals(to.path("type"))) {
            return;
        }
        from.path("properties").forEachEntry((name, schema) -> {
            if (child(to, name) instanceof ObjectNode known) {
                addMissingFields(schema, known);
            } else if (!to.has("additionalProperties")
                    && !to.path(Crd.PRESERVE_UNKNOWN_FIELDS).asBoolean()) {
                to.withObjectProperty("properties").set(name, schema.deepCopy());
            }
        });
        for (String members : List.of("items", "additionalProperties")) {
            if (to.get(members) instanceof ObjectNode known) {
                addMissingFields(from.path(members), known);
            }
        }
        if ((from.path(Crd.PRESERVE_UNKNOWN_FIELDS).asBoolean() || from.has("additionalProperties"))
                && !to.has("additionalProperties")) {
            to.put(Crd.PRESERVE_UNKNOWN_FIELDS, true);
        }
    }

    /** @param preserved whether this is a list item that inherits preserving unknown fields from its list */
    private static void walk(Loss at, JsonNode value, JsonNode live, JsonNode next, boolean preserved, Action action) {
        boolean preserves = preserved || next.path(Crd.PRESERVE_UNKNOWN_FIELDS).asBoolean();
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            var item = new Loss(at.path + "[" + i + "]", at.field + "[]");
            walk(item, value.get(i), live.path("items"), next.path("items"), preserves, action);
        }
        if (value instanceof ObjectNode object) {
            List<String> names = new ArrayList<>();
            object.fieldNames().forEachRemaining(names::add);
            names.removeIf(name -> isImplied(name, at.path, next));
            for (String name : names) {
                Loss child = at.child(name, live.has("additionalProperties"));
                if (isKnown(child(next, name))) {
                    walk(child, object.get(name), child(live, name), child(next, name), false, action);
                } else if (!preserves) {
                    action.pruned(object, name, child, child(live, name));
                }
            }
        }
    }

    static boolean isInStatus(String path) {
        return path.equals("status") || path.startsWith("status.");
    }

    static boolean isImplied(String name, String parentPath, JsonNode parentSchema) {
        return OF_EVERY_OBJECT.contains(name)
                && (parentPath.isEmpty() || parentSchema.path(EMBEDDED).asBoolean());
    }

    /** "additionalProperties: true" keeps a key, but none of the fields below it. */
    static boolean isKnown(JsonNode schema) {
        return schema.isObject() || schema.asBoolean();
    }

    static JsonNode child(JsonNode schema, String name) {
        return schema.path("properties").has(name)
                ? schema.path("properties").path(name)
                : schema.path("additionalProperties");
    }

    /** Go clients serialise an unset struct as an empty object, and the API server then applies defaults to it. */
    private static boolean isBlank(JsonNode value, JsonNode schema) {
        return value.isObject()
                && value.propertyStream()
                        .allMatch(field -> isDefault(field.getValue(), child(schema, field.getKey()))
                                || isBlank(field.getValue(), child(schema, field.getKey())));
    }

    /** An empty object can be intentional, as in {@code emptyDir: {}}, unless only a controller's update set it. */
    private static boolean isAuthored(JsonNode object, Loss loss) {
        List<JsonNode> managers = Json.items(object.at("/metadata/managedFields"))
                .filter(entry -> loss.managedField().stream()
                        .reduce(
                                entry.path("fieldsV1"),
                                (fields, name) -> fields.path("f:" + name),
                                (one, other) -> other)
                        .isObject())
                .toList();
        return managers.isEmpty()
                || managers.stream()
                        .anyMatch(entry -> entry.path("operation").asText().equals("Apply")
                                || entry.path("manager").asText().startsWith("kubectl")
                                || entry.at("/fieldsV1/f:spec").has("."));
    }

    /** Defaults are applied recursively to a default that is an object. */
    private static boolean isDefault(JsonNode value, JsonNode schema) {
        JsonNode given = schema.path("default");
        return given.equals(value)
                || (given.isObject()
                        && value.isObject()
                        && value.propertyStream()
                                .allMatch(field -> given.path(field.getKey()).equals(field.getValue())
                                        || isDefault(field.getValue(), child(schema, field.getKey()))));
    }
}
