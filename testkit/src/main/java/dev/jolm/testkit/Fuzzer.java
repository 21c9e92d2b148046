package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.DisplayText;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Feeds a parser seeded mutations of valid samples. It must accept each input or reject it with a clear error. {@code
 * -Dfuzz.scale=N} multiplies the rounds, and {@code -Dfuzz.seed=N} gives other inputs.
 */
public final class Fuzzer {
    private static final int HANG_SECONDS = 30;
    private static final Pattern JAVA_TALK = Pattern.compile("\\bjava\\.[a-z]+\\.|[a-z]Exception\\b|^null$|^\\s*$");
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

    /** Reads one input. */
    public interface Parser<T> {
        void read(T input) throws Exception;
    }

    /** How many inputs were accepted and rejected. A test should expect some of both. */
    public record Counts(int accepted, int refused) {}

    private final int rounds;
    private final Class<? extends RuntimeException> rejection;

    public Fuzzer(int rounds, Class<? extends RuntimeException> rejection) {
        this.rounds = rounds * Integer.getInteger("fuzz.scale", 1);
        this.rejection = rejection;
    }

    public Counts text(List<String> samples, Parser<String> parser) {
        return run(random -> mutate(pick(samples, random), samples, random), parser);
    }

    public Counts bytes(List<byte[]> samples, Parser<byte[]> parser) {
        List<String> texts =
                samples.stream().map(sample -> new String(sample, ISO_8859_1)).toList();
        return text(texts, text -> parser.read(text.getBytes(ISO_8859_1)));
    }

    /** Mutates the values of a tree, so that inputs pass the syntax check and exercise validation. */
    public Counts trees(JsonNode sample, Parser<JsonNode> parser) {
        return run(random -> mutate(sample.deepCopy(), random), parser);
    }

    private <T> Counts run(Function<Random, T> inputs, Parser<T> parser) {
        var random = new Random(Long.getLong("fuzz.seed", 1));
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            int accepted = 0;
            for (int round = 0; round < rounds; round++) {
                accepted += accepts(parser, inputs.apply(random), thread) ? 1 : 0;
            }
            return new Counts(accepted, rounds - accepted);
        } finally {
            thread.shutdownNow();
        }
    }

    private <T> boolean accepts(Parser<T> parser, T input, ExecutorService thread) {
        try {
            return thread.submit(() -> {
                        parser.read(input);
                        return true;
                    })
                    .get(HANG_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (rejection.isInstance(cause)
                    && !JAVA_TALK.matcher(String.valueOf(cause.getMessage())).find()) {
                return false;
            }
            throw new AssertionError("no clear error for " + quote(input), cause);
        } catch (TimeoutException | InterruptedException e) {
            throw new AssertionError("no answer for " + quote(input), e);
        }
    }

    private static String quote(Object input) {
        return DisplayText.shorten(Json.tree(input).toString(), 3000);
    }

    private static String mutate(String sample, List<String> donors, Random random) {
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

    private static JsonNode mutate(JsonNode tree, Random random) {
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

    private static JsonNode other(JsonNode value, List<JsonNode> donors, Random random) {
        if (value.isTextual() && random.nextBoolean()) {
            return Json.tree(mutate(value.asText(), List.of(value.asText()), random));
        }
        return (random.nextBoolean() ? pick(donors, random) : ODD_VALUES.path(random.nextInt(ODD_VALUES.size())))
                .deepCopy();
    }

    private static Stream<JsonNode> flatten(JsonNode tree) {
        return Stream.concat(Stream.of(tree), tree.valueStream().flatMap(Fuzzer::flatten));
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }
}
