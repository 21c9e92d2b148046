package dev.jolm.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;

/** Polling and timing helpers. */
final class BenchmarkTiming {
    private static final Duration TIMEOUT = Duration.ofMinutes(15);
    private static final Duration POLL = Duration.ofMillis(10);

    private BenchmarkTiming() {}

    static void await(String what, BooleanSupplier done) {
        long began = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - began > TIMEOUT.toNanos()) {
                throw new IllegalStateException("timed out waiting for " + what);
            }
            pause(POLL);
        }
    }

    static void pause(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); left > 0; left = end - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    static double seconds(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return secondsSince(began);
    }

    static double secondsSince(long nanoTime) {
        return Math.round((System.nanoTime() - nanoTime) / 1e7) / 100.0;
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
