package dev.jolm.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Connects {@link FuzzTarget}s to Jazzer, for {@code .ci/fuzz}. Jazzer finds its methods by name. */
public final class JazzerDriver {
    private static final int INFLATED_ONE_IN = 256;
    private static final int INFLATED_BYTES = 256 << 10;
    private static final int MAX_REPEATED_BYTES = 4;

    private static @Nullable FuzzTarget<?> target;

    private JazzerDriver() {}

    /**
     * Prints the name, class and field of each target, and adds its seeds to its corpus.
     *
     * @param args a directory, then the test classes
     */
    public static void main(String[] args) throws ReflectiveOperationException, IOException {
        for (String test : List.of(args).subList(1, args.length)) {
            for (Field field : Class.forName(test).getDeclaredFields()) {
                if (field.getType() == FuzzTarget.class) {
                    String name = field.getName().toLowerCase(Locale.ROOT).replace('_', '-');
                    Path corpus = Files.createDirectories(Path.of(args[0], name, "corpus"));
                    List<byte[]> seeds = read(field).seeds();
                    for (int i = 0; i < seeds.size(); i++) {
                        Files.write(corpus.resolve("seed-" + i), seeds.get(i));
                    }
                    System.out.println(name + " " + test + " " + field.getName());
                }
            }
        }
    }

    /** @param args the class and the field of the target */
    public static void fuzzerInitialize(String[] args) throws Exception {
        target = read(Class.forName(args[0]).getDeclaredField(args[1]));
        // Jazzer instruments classes as they load, which should count toward neither the time limit nor a timeout.
        for (byte[] seed : target.seeds()) {
            run(target, seed);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        run(requireNonNull(target), input);
        var random = new Random(Arrays.hashCode(input));
        if (input.length > 0 && Math.floorMod(random.nextLong(), INFLATED_ONE_IN) == 0) {
            run(target, inflate(input, random));
        }
    }

    private static <T> void run(FuzzTarget<T> fuzzed, byte[] bytes) throws Exception {
        T input = fuzzed.decode(bytes);
        try {
            fuzzed.accepts(input);
        } catch (Exception | AssertionError | StackOverflowError e) {
            System.err.println("Failed on " + Fuzzer.quote(input));
            throw e;
        }
    }

    /** Repeats a few bytes many times. Coverage does not lead to the long inputs that expose quadratic time. */
    private static byte[] inflate(byte[] input, Random random) {
        int from = random.nextInt(input.length);
        int period = Math.min(1 + random.nextInt(MAX_REPEATED_BYTES), input.length - from);
        int added = INFLATED_BYTES / period * period;
        byte[] inflated = Arrays.copyOf(input, input.length + added);
        for (int i = 0; i < added; i++) {
            inflated[from + i] = input[from + i % period];
        }
        System.arraycopy(input, from, inflated, from + added, input.length - from);
        return inflated;
    }

    private static FuzzTarget<?> read(Field field) throws IllegalAccessException {
        field.setAccessible(true);
        return (FuzzTarget<?>) field.get(null);
    }
}
