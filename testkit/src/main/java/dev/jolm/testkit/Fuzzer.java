package dev.jolm.testkit;

import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Feeds a {@link FuzzTarget} seeded mutations of its samples. {@code -Dfuzz.scale=N} multiplies the rounds, and {@code
 * -Dfuzz.seed=N} gives other inputs.
 */
public final class Fuzzer {
    private static final int HANG_SECONDS = 30;

    /** How many inputs were accepted and rejected. */
    public record Counts(int accepted, int refused) {
        /** A target that nearly always gives the same answer tests little. */
        public void assertBothAbove(int minimum) {
            if (accepted <= minimum || refused <= minimum) {
                throw new AssertionError("expected more than " + minimum + " of each, but got " + this);
            }
        }
    }

    private Fuzzer() {}

    public static <T> Counts run(FuzzTarget<T> target, int rounds) {
        int scaled = rounds * Integer.getInteger("fuzz.scale", 1);
        var random = new Random(Long.getLong("fuzz.seed", 1));
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            int accepted = 0;
            for (int round = 0; round < scaled; round++) {
                accepted += accepts(target, target.mutant(random), thread) ? 1 : 0;
            }
            return new Counts(accepted, scaled - accepted);
        } finally {
            thread.shutdownNow();
        }
    }

    /** Whether the target accepts one input, such as a finding. Fails if it crashes or hangs. */
    public static <T> boolean accepts(FuzzTarget<T> target, T input) {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            return accepts(target, input, thread);
        } finally {
            thread.shutdownNow();
        }
    }

    private static <T> boolean accepts(FuzzTarget<T> target, T input, ExecutorService thread) {
        try {
            return thread.submit(() -> target.accepts(input)).get(HANG_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("no clear error for " + quote(input), e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            throw new AssertionError("no answer for " + quote(input), e);
        }
    }

    static String quote(Object input) {
        return UntrustedTextFormatter.shorten(Json.tree(input).toString(), 3000);
    }
}
