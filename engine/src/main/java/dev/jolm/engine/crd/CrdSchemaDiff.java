package dev.jolm.engine.crd;

import static dev.jolm.api.Crd.PRESERVE_UNKNOWN_FIELDS;
import static dev.jolm.engine.crd.PrunedFieldFinder.EMBEDDED;
import static dev.jolm.engine.crd.PrunedFieldFinder.child;
import static dev.jolm.engine.crd.PrunedFieldFinder.isImplied;
import static dev.jolm.engine.crd.PrunedFieldFinder.isKnown;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The differences between two structural schemas. Children of an added or removed field are not listed separately. */
public final class CrdSchemaDiff {
    private static final List<String> UPPER_BOUNDS = List.of("maximum", "maxLength", "maxItems", "maxProperties");
    private static final List<String> LOWER_BOUNDS = List.of("minimum", "minLength", "minItems", "minProperties");
    private static final List<String> OTHER_CONSTRAINTS =
            List.of("pattern", "multipleOf", "exclusiveMinimum", "exclusiveMaximum", "allOf", "anyOf", "oneOf", "not");
    private static final String INT_OR_STRING = "x-kubernetes-int-or-string";

    public enum Kind {
        /** The API server now prunes the field. */
        REMOVED,
        /** No value of the old type is valid for the new type. */
        RETYPED,
        /** An integer became a number, or only one of the schemas specifies a type. */
        TYPE_ADJUSTED,
        /** The field is now required and has no default. */
        REQUIRED,
        /** An enum lost values, or a bound is tighter. */
        RESTRICTED,
        /** A constraint is new, or has changed in a way that cannot be compared. */
        CONSTRAINED,
        ADDED
    }

    /**
     * @param field such as {@code spec.pools.*.nodes[].zone}
     * @param description what happens to the field, such as {@code changes from integer to string}
     */
    public record Change(Kind kind, String field, String description) {
        /** Whether the new schema may prune or reject a value that the old one kept. */
        public boolean isBreaking() {
            return kind != Kind.ADDED && kind != Kind.TYPE_ADJUSTED;
        }

        public boolean isInStatus() {
            return PrunedFieldFinder.isInStatus(field);
        }

        @Override
        public String toString() {
            return field + " " + description;
        }
    }

    private final List<Change> changes = new ArrayList<>();
    private final boolean ofStoredValues;

    private CrdSchemaDiff(boolean ofStoredValues) {
        this.ofStoredValues = ofStoredValues;
    }

    public static List<Change> between(JsonNode before, JsonNode after) {
        var diff = new CrdSchemaDiff(false);
        diff.compare("", before, after, false);
        return diff.changes;
    }

    /** Like {@link #between}, but lists everything by which {@link CrdSchemaValidator} can reject a stored value. */
    static List<Change> forStoredValues(JsonNode before, JsonNode after) {
        var diff = new CrdSchemaDiff(true);
        diff.compare("", before, after, false);
        return diff.changes;
    }

    /** The fields that {@code before} stores and that {@code after} prunes or gives a different type. */
    public static List<String> lostFields(JsonNode before, JsonNode after) {
        return between(before, after).stream()
                .filter(change -> change.kind == Kind.REMOVED || change.kind == Kind.RETYPED)
                .map(Change::field)
                .toList();
    }

    /** @param preserved whether this is a list item that inherits preserving unknown fields from its list */
    private void compare(String path, JsonNode before, JsonNode after, boolean preserved) {
        if (before.equals(after) || !compareTypes(path, before, after)) {
            return;
        }
        boolean preserves = preserved || after.path(PRESERVE_UNKNOWN_FIELDS).asBoolean();
        compareConstraints(path, before, after);
        if (ofStoredValues) {
            findNarrowerType(path, before, after);
            findNewConstraints(path, before, after);
        }
        compareProperties(path, before, after, preserves);
        compareUnnamedFields(path, before, after, preserves);
        if (before.has("items")) {
            compare(path + "[]", before.get("items"), after.path("items"), preserves);
        }
    }

    /** @return whether the types are compatible enough to compare their children */
    private boolean compareTypes(String path, JsonNode before, JsonNode after) {
        String from = before.path("type").asText("any");
        String to = after.path("type").asText("any");
        if (from.equals(to)) {
            return true;
        }
        boolean compatible =
                !before.has("type") || !after.has("type") || (from.equals("integer") && to.equals("number"));
        if (!compatible || !path.isEmpty()) {
            add(compatible ? Kind.TYPE_ADJUSTED : Kind.RETYPED, path, "changes from " + from + " to " + to);
        }
        return compatible;
    }

    /**
     * A new constraint usually documents what the operator always required, so only tightened constraints are reported.
     */
    private void compareConstraints(String path, JsonNode before, JsonNode after) {
        if (before.has("enum") && after.has("enum")) {
            List<String> lost = new ArrayList<>(Json.texts(before.path("enum")));
            lost.removeAll(Set.copyOf(Json.texts(after.path("enum"))));
            if (!lost.isEmpty()) {
                add(Kind.RESTRICTED, path, "no longer allows " + UntrustedTextFormatter.list(lost, 2));
            }
        }
        UPPER_BOUNDS.forEach(bound -> compareBound(path, bound, before, after, 1));
        LOWER_BOUNDS.forEach(bound -> compareBound(path, bound, before, after, -1));
    }

    private void findNarrowerType(String path, JsonNode before, JsonNode after) {
        String from = before.path("type").asText();
        String to = after.path("type").asText();
        if (from.isEmpty() && !to.isEmpty()) {
            add(
                    before.path(INT_OR_STRING).asBoolean() ? Kind.RESTRICTED : Kind.CONSTRAINED,
                    path,
                    "must now be of type " + to);
        } else if (to.isEmpty()
                && after.path(INT_OR_STRING).asBoolean()
                && !List.of("", "integer", "string").contains(from)) {
            add(Kind.RESTRICTED, path, "changes from " + from + " to integer or string");
        }
    }

    private void findNewConstraints(String path, JsonNode before, JsonNode after) {
        Stream<String> bounds = Stream.of(List.of("enum"), UPPER_BOUNDS, LOWER_BOUNDS)
                .flatMap(List::stream)
                .filter(keyword -> after.has(keyword) && !before.has(keyword));
        Stream<String> others = OTHER_CONSTRAINTS.stream()
                .filter(keyword -> after.path(keyword).asBoolean(after.has(keyword))
                        && !after.get(keyword).equals(before.get(keyword)))
                .filter(keyword ->
                        !(keyword.equals("anyOf") && after.path(INT_OR_STRING).asBoolean()));
        Stream.concat(bounds, others)
                .forEach(
                        keyword -> add(Kind.CONSTRAINED, path.isEmpty() ? "the object" : path, "has a new " + keyword));
    }

    private void compareBound(String path, String bound, JsonNode before, JsonNode after, int direction) {
        if (before.has(bound)
                && after.has(bound)
                && direction * (after.get(bound).asDouble() - before.get(bound).asDouble()) < 0) {
            add(Kind.RESTRICTED, path, "tightens its " + bound + " to " + after.get(bound));
        }
    }

    private void compareProperties(String path, JsonNode before, JsonNode after, boolean preserves) {
        List<String> required = Json.texts(before.path("required"));
        Json.texts(after.path("required")).stream()
                .filter(name -> !required.contains(name) && !child(after, name).has("default"))
                .filter(name -> !(ofStoredValues && child(before, name).has("default")))
                .forEach(name -> add(
                        ofStoredValues && mayHoldUndeclared(before, name) ? Kind.CONSTRAINED : Kind.REQUIRED,
                        join(path, name),
                        "becomes required"));
        before.path("properties").forEachEntry((name, schema) -> {
            if (isImplied(name, path, after)) {
                return;
            }
            if (isKnown(child(after, name))) {
                compare(join(path, name), schema, child(after, name), false);
            } else if (!preserves) {
                add(Kind.REMOVED, join(path, name), "is removed");
            }
        });
        after.path("properties").fieldNames().forEachRemaining(name -> {
            if (!before.path("properties").has(name) && !isImplied(name, path, after)) {
                add(Kind.ADDED, join(path, name), "is added");
            }
        });
    }

    private static boolean mayHoldUndeclared(JsonNode schema, String name) {
        return !schema.path("properties").has(name)
                && (schema.path(PRESERVE_UNKNOWN_FIELDS).asBoolean() || schema.has("additionalProperties"));
    }

    /** Compares map values, preserved unknown fields, and the metadata of an embedded resource. */
    private void compareUnnamedFields(String path, JsonNode before, JsonNode after, boolean preserves) {
        JsonNode values = before.path("additionalProperties");
        if (isKnown(values) && isKnown(after.path("additionalProperties"))) {
            compare(join(path, "*"), values, after.path("additionalProperties"), false);
            return;
        }
        boolean heldUnnamed = isKnown(values)
                || before.path(PRESERVE_UNKNOWN_FIELDS).asBoolean()
                || (before.path(EMBEDDED).asBoolean() && !after.path(EMBEDDED).asBoolean());
        if (heldUnnamed && (!preserves || declaresMore(before, after))) {
            add(Kind.REMOVED, join(path, "*"), "is removed");
        }
    }

    /** Pruning applies again inside a field that the schema declares. */
    private static boolean declaresMore(JsonNode before, JsonNode after) {
        return after.has("additionalProperties")
                || (after.has("items") && !before.has("items"))
                || after.path("properties")
                        .propertyStream()
                        .anyMatch(field -> !before.path("properties").has(field.getKey())
                                && !PrunedFieldFinder.OF_EVERY_OBJECT.contains(field.getKey())
                                && Set.of("object", "array")
                                        .contains(field.getValue().path("type").asText()));
    }

    private void add(Kind kind, String field, String description) {
        changes.add(new Change(kind, field, description));
    }

    private static String join(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }
}
