package dev.jolm.api.crd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where our schema refuses, prunes or defaults differently what another schema accepts. */
final class SchemaComparison {
    private static final String OPEN = "x-kubernetes-preserve-unknown-fields";
    private static final String INT_OR_STRING = "x-kubernetes-int-or-string";
    private static final String LIST_TYPE = "x-kubernetes-list-type";
    private static final Set<String> UNDERSTOOD = Set.of(
            "description",
            "type",
            "format",
            "properties",
            "items",
            "additionalProperties",
            "required",
            "enum",
            "pattern",
            "minimum",
            "maximum",
            "maxLength",
            "default",
            "nullable",
            "x-kubernetes-list-map-keys",
            "x-kubernetes-map-type",
            OPEN,
            INT_OR_STRING,
            LIST_TYPE);
    private static final Pattern RULE =
            Pattern.compile("(!self\\.split\\('\\.'\\)\\.exists\\(x, x|self)\\.matches\\('(.*)'\\)\\)?");

    /** Patterns are compared on every text of up to four of these pieces. */
    private static final List<String> TEXTS = texts(
            List.of("", "0", "17", "a", "Z", ".", "-", "+", "_", "/", ":", ",", "e", "E", "Mi", "k", "s", "m", "h"));

    private final List<String> findings = new ArrayList<>();

    static List<String> narrowings(JsonNode theirs, JsonNode ours) {
        var comparison = new SchemaComparison();
        comparison.compare(theirs, ours, "");
        return comparison.findings;
    }

    private void compare(JsonNode theirs, JsonNode ours, String path) {
        ours.fieldNames()
                .forEachRemaining(
                        keyword -> expect(UNDERSTOOD.contains(keyword), path, "has the unknown keyword " + keyword));
        expect(ours.path("default").equals(theirs.path("default")), path, "has another default");
        expect(ours.path("nullable").asBoolean() || !theirs.path("nullable").asBoolean(), path, "drops null");
        if (ours.has(OPEN) && !ours.has("type")) {
            return;
        }
        expect(
                ours.path("type").equals(theirs.path("type")) && ours.has(INT_OR_STRING) == theirs.has(INT_OR_STRING),
                path,
                "has another type");
        expect(ours.has(OPEN) || !theirs.has(OPEN), path, "prunes unknown fields");
        expect(
                Json.texts(theirs.path("required")).containsAll(Json.texts(ours.path("required"))),
                path,
                "requires more");
        compareValues(theirs, ours, path);
        compareLists(theirs, ours, path);
        theirs.path("properties")
                .forEachEntry((name, field) ->
                        descend(field, ours.path("properties").path(name), ours.has(OPEN), path + "." + name));
        for (String part : List.of("items", "additionalProperties")) {
            if (theirs.has(part)) {
                descend(theirs.get(part), ours.path(part), ours.has(OPEN), path + "[]");
            }
        }
    }

    private void descend(JsonNode theirs, JsonNode ours, boolean keptAnyway, String path) {
        if (ours.isMissingNode()) {
            expect(keptAnyway, path, "is pruned");
        } else {
            compare(theirs, ours, path);
        }
    }

    private void compareValues(JsonNode theirs, JsonNode ours, String path) {
        String format = ours.path("format").asText();
        expect(
                format.isEmpty()
                        || format.equals("int64")
                        || format.equals(theirs.path("format").asText()),
                path,
                "has another format");
        expect(
                !ours.has("enum")
                        || (theirs.has("enum")
                                && Json.texts(ours.get("enum")).containsAll(Json.texts(theirs.get("enum")))),
                path,
                "allows fewer values");
        boolean small = theirs.path("format").asText().equals("int32");
        expect(
                ours.path("minimum").asLong(Long.MIN_VALUE)
                        <= theirs.path("minimum").asLong(small ? Integer.MIN_VALUE : Long.MIN_VALUE),
                path,
                "has a higher minimum");
        expect(
                ours.path("maximum").asLong(Long.MAX_VALUE)
                        >= theirs.path("maximum").asLong(small ? Integer.MAX_VALUE : Long.MAX_VALUE),
                path,
                "has a lower maximum");
        expect(
                ours.path("maxLength").asLong(Long.MAX_VALUE)
                        >= theirs.path("maxLength").asLong(Long.MAX_VALUE),
                path,
                "is shorter");
        if (ours.has("pattern")) {
            expect(
                    TEXTS.stream().noneMatch(accepts(theirs).and(accepts(ours).negate())),
                    path,
                    "has a narrower pattern");
        }
    }

    private void compareLists(JsonNode theirs, JsonNode ours, String path) {
        expect(
                ours.path(LIST_TYPE)
                                .asText("atomic")
                                .equals(theirs.path(LIST_TYPE).asText("atomic"))
                        || !ours.has(LIST_TYPE),
                path,
                "has another list type");
        String keys = "x-kubernetes-list-map-keys";
        expect(!ours.has(keys) || ours.get(keys).equals(theirs.get(keys)), path, "has other list keys");
    }

    /** By its pattern, and by those CEL rules that only match patterns. */
    private static Predicate<String> accepts(JsonNode schema) {
        Predicate<String> accepts =
                Pattern.compile(schema.path("pattern").asText()).asPredicate();
        for (JsonNode validation : schema.path("x-kubernetes-validations")) {
            Matcher rule = RULE.matcher(validation.path("rule").asText());
            if (rule.matches()) {
                Predicate<String> matches =
                        Pattern.compile(rule.group(2).replace("\\\\", "\\")).asPredicate();
                accepts = accepts.and(
                        rule.group(1).equals("self")
                                ? matches
                                : text -> Arrays.stream(text.split("\\.")).noneMatch(matches));
            }
        }
        return accepts;
    }

    private static List<String> texts(List<String> pieces) {
        List<String> pairs = pieces.stream()
                .flatMap(first -> pieces.stream().map(first::concat))
                .toList();
        return pairs.stream()
                .flatMap(first -> pairs.stream().map(first::concat))
                .toList();
    }

    private void expect(boolean holds, String path, String otherwise) {
        if (!holds) {
            findings.add(path + " " + otherwise);
        }
    }
}
