package dev.jolm.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Makes a few random changes to a text or to a JSON tree. */
final class InputMutator {
    private static final List<String> ODD_TEXT = List.of(
            "",
            " ",
            "\t",
            "\n",
            "\r\n",
            "\0",
            "\u0085",
            "\uFEFF",
            "é",
            "😀",
            "٣",
            "\\",
            "\"",
            "'",
            "-",
            ".",
            "0",
            "00",
            "9223372036854775808",
            "1e999",
            "*",
            "x",
            "|",
            "||",
            ">",
            "<",
            "=",
            "!",
            "~",
            "^",
            "+",
            "@",
            ":",
            "/",
            "[",
            "]",
            "{",
            "}",
            ",",
            "#",
            "&a",
            "*a",
            "%",
            "_");
    private static final JsonNode ODD_VALUES =
            Json.parse("[null, true, -1, 1.5, \"\", \"x\", [], {}, [null], [[]], [{}], {\"\": null}]");

    private InputMutator() {}

    static String mutate(String sample, List<String> donors, RandomGenerator random) {
        var text = new StringBuilder(sample);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int from = random.nextInt(text.length() + 1);
            int to = Math.min(text.length(), from + random.nextInt(9));
            String donor = pick(donors, random);
            switch (random.nextInt(12)) {
                case 0 -> text.setLength(from);
                case 1 -> text.insert(from, text.substring(from, to).repeat(random.nextInt(5000)));
                case 2, 3 -> text.delete(from, to);
                case 4, 5 -> text.insert(from, donor.substring(random.nextInt(donor.length() + 1)));
                case 6, 7, 8 ->
                    text.replace(from, Math.min(from + 1, text.length()), Character.toString(random.nextInt(256)));
                default -> text.insert(from, pick(ODD_TEXT, random));
            }
        }
        return text.toString();
    }

    /** Changes the tree in place. */
    static JsonNode mutate(JsonNode tree, RandomGenerator random) {
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            List<JsonNode> all = flatten(tree).toList();
            JsonNode parent = pick(all.stream().filter(node -> !node.isEmpty()).toList(), random);
            int at = random.nextInt(parent.size());
            if (parent instanceof ObjectNode object) {
                String key = new ArrayList<>(object.properties()).get(at).getKey();
                object.set(key, other(object.path(key), all, random));
            } else {
                ((ArrayNode) parent).set(at, other(parent.path(at), all, random));
            }
        }
        return tree;
    }

    private static JsonNode other(JsonNode value, List<JsonNode> donors, RandomGenerator random) {
        if (value.isTextual() && random.nextBoolean()) {
            return Json.tree(mutate(value.asText(), List.of(value.asText()), random));
        }
        return (random.nextBoolean() ? pick(donors, random) : ODD_VALUES.path(random.nextInt(ODD_VALUES.size())))
                .deepCopy();
    }

    private static Stream<JsonNode> flatten(JsonNode tree) {
        return Stream.concat(Stream.of(tree), tree.valueStream().flatMap(InputMutator::flatten));
    }

    static <T> T pick(List<T> items, RandomGenerator random) {
        return items.get(random.nextInt(items.size()));
    }
}
