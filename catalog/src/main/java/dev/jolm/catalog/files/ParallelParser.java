package dev.jolm.catalog.files;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.memory.MemoryAccount;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Parses in parallel, using no more threads than the heap and the memory budget allow. */
public final class ParallelParser {
    private static final long HEAP_PER_THREAD = 128 << 20;

    private ParallelParser() {}

    /** The results in the order of the items. The first failure, in that order, is thrown. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        Runtime runtime = Runtime.getRuntime();
        long threads = Math.min(
                Math.min(Math.min(items.size(), runtime.availableProcessors()), MemoryAccount.parserThreads()),
                runtime.maxMemory() / HEAP_PER_THREAD);
        Stream<Supplier<R>> tasks = items.stream().map(item -> MemoryAccount.parserTask(() -> work.apply(item)));
        if (threads <= 1) {
            return tasks.map(Supplier::get).toList();
        }
        ExecutorService pool = Executors.newFixedThreadPool((int) threads);
        try {
            List<Future<R>> pending = tasks.map(task -> pool.submit(task::get)).toList();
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
            throw InterruptChecks.cancellation(e);
        }
    }
}
