package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.UntrustedTextFormatter;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A parser and valid samples of its input. It must accept each input or reject it with a clear error. {@link Fuzzer}
 * runs a target in an ordinary test. {@link JazzerDriver} runs those in the static fields of {@code *FuzzTest} classes.
 */
public final class FuzzTarget<T> {
    private static final Pattern JAVA_TALK = Pattern.compile("\\bjava\\.[a-z]+\\.|[a-z]Exception\\b|^null$|^\\s*+$");
    private static final int TREE_SEEDS = 16;
    private static final int TREE_SEED_BYTES = 64;

    /** Reads one input. */
    public interface Parser<T> {
        void read(T input) throws Exception;
    }

    private final Class<? extends RuntimeException> rejection;
    private final Parser<T> parser;
    private final Function<RandomGenerator, T> mutator;
    private final List<byte[]> seeds;
    private final Function<byte[], T> decoder;

    private FuzzTarget(
            Class<? extends RuntimeException> rejection,
            Parser<T> parser,
            Function<RandomGenerator, T> mutator,
            List<byte[]> seeds,
            Function<byte[], T> decoder) {
        this.rejection = rejection;
        this.parser = parser;
        this.mutator = mutator;
        this.seeds = seeds;
        this.decoder = decoder;
    }

    public static FuzzTarget<String> text(
            Class<? extends RuntimeException> rejection, List<String> samples, Parser<String> parser) {
        return new FuzzTarget<>(
                rejection,
                parser,
                random -> mutate(samples, random),
                samples.stream().map(sample -> sample.getBytes(UTF_8)).toList(),
                bytes -> new String(bytes, UTF_8));
    }

    public static FuzzTarget<byte[]> bytes(
            Class<? extends RuntimeException> rejection, List<byte[]> samples, Parser<byte[]> parser) {
        List<String> texts =
                samples.stream().map(sample -> new String(sample, ISO_8859_1)).toList();
        return new FuzzTarget<>(
                rejection, parser, random -> mutate(texts, random).getBytes(ISO_8859_1), samples, bytes -> bytes);
    }

    /**
     * Mutates the values of a tree, so that inputs pass the syntax check and exercise validation. Jazzer's input is
     * then the sequence of the mutator's choices.
     */
    public static FuzzTarget<JsonNode> trees(
            Class<? extends RuntimeException> rejection, JsonNode sample, Parser<JsonNode> parser) {
        Function<RandomGenerator, JsonNode> mutator = random -> InputMutator.mutate(sample.deepCopy(), random);
        List<byte[]> seeds =
                IntStream.range(0, TREE_SEEDS).mapToObj(FuzzTarget::randomBytes).toList();
        return new FuzzTarget<>(
                rejection, parser, mutator, seeds, bytes -> mutator.apply(new Choices(ByteBuffer.wrap(bytes))));
    }

    T mutant(RandomGenerator random) {
        return mutator.apply(random);
    }

    List<byte[]> seeds() {
        return seeds;
    }

    T decode(byte[] bytes) {
        return decoder.apply(bytes);
    }

    /** Whether the parser accepts the input. Throws whatever is not a clear rejection. */
    boolean accepts(T input) throws Exception {
        try {
            parser.read(input);
            return true;
        } catch (RuntimeException e) {
            if (rejection.isInstance(e) && !isUnclear(String.valueOf(e.getMessage()), input)) {
                return false;
            }
            throw e;
        }
    }

    /** A message may quote its input, escaped or not, and Jazzer finds inputs that look like Java. */
    private static boolean isUnclear(String message, Object input) {
        String text = input instanceof byte[] bytes ? new String(bytes, UTF_8) : input.toString();
        String quotable = text + " " + UntrustedTextFormatter.oneLine(text);
        return JAVA_TALK
                .matcher(message)
                .results()
                .anyMatch(talk -> talk.group().isBlank() || !quotable.contains(talk.group()));
    }

    private static String mutate(List<String> samples, RandomGenerator random) {
        return InputMutator.mutate(InputMutator.pick(samples, random), samples, random);
    }

    private static byte[] randomBytes(int seed) {
        byte[] bytes = new byte[TREE_SEED_BYTES];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** Takes two bytes for each choice, so that changing one byte changes one choice. */
    private record Choices(ByteBuffer bytes) implements RandomGenerator {
        @Override
        public long nextLong() {
            return bytes.remaining() < Character.BYTES ? 0 : bytes.getChar();
        }

        @Override
        public int nextInt(int bound) {
            return (int) (nextLong() % bound);
        }

        @Override
        public boolean nextBoolean() {
            return nextInt(2) == 1;
        }
    }
}
