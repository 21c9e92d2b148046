package dev.jolm.catalog.files;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.Interrupts;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Parses in parallel, using no more threads than the heap can support. */
public final class ParallelParser {
    private static final long HEAP_PER_THREAD = 128 << 20;

    private ParallelParser() {}

    /** The results in the order of the items. The first failure, in that order, is thrown. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        Runtime runtime = Runtime.getRuntime();
        long threads =
                Math.min(Math.min(items.size(), runtime.availableProcessors()), runtime.maxMemory() / HEAP_PER_THREAD);
        if (threads <= 1) {
            return items.stream().map(work).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool((int) threads);
        try {
            List<Future<R>> pending = items.stream()
                    .map(item -> pool.submit(() -> work.apply(item)))
                    .toList();
            return pending.stream().map(ParallelParser::resultOf).toList();
        } finally {
            pool.shutdownNow();
        }
    }

    private static <R> R resultOf(Future<R> pending) {
        try {
            return pending.get();
        } catch (ExecutionException e) {
            throw DaemonThreads.failureOf(e);
        } catch (InterruptedException e) {
            throw Interrupts.cancellation(e);
        }
    }
}
