package dev.jolm.kube.control;

import dev.jolm.api.DaemonThreads;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.MDC;

/**
 * Runs independent requests in parallel. If no pool thread is free, the caller does the work, so callers never block
 * each other.
 */
public final class ParallelRequestRunner {
    private static final int MAX_THREADS = 3;
    private static final Executor POOL = new ThreadPoolExecutor(
            0,
            MAX_THREADS,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            DaemonThreads.named("request-helper"),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private ParallelRequestRunner() {}

    /** Waits for every action to finish, then throws the failure of the first item that failed. */
    public static <T> void forEach(List<T> items, Consumer<T> action) {
        if (items.size() == 1) {
            items.forEach(action);
            return;
        }
        Map<String, String> logContext = Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
        Set<ThreadWatchdog> helpers = ConcurrentHashMap.newKeySet();
        List<CompletableFuture<Void>> runs = items.stream()
                .map(item -> CompletableFuture.runAsync(
                        () -> {
                            MDC.setContextMap(logContext);
                            var watchdog = new ThreadWatchdog(
                                    Thread.currentThread(), "a parallel request", FairExecutor.STUCK_AFTER);
                            helpers.add(watchdog);
                            try {
                                action.accept(item);
                            } finally {
                                helpers.remove(watchdog);
                            }
                        },
                        POOL))
                .toList();
        CompletableFuture<Boolean> all =
                CompletableFuture.allOf(runs.toArray(CompletableFuture[]::new)).handle((done, failure) -> true);
        // Each new wait shows this thread's watchdog that the helpers make progress.
        while (!all.copy().completeOnTimeout(false, 10, TimeUnit.SECONDS).join()
                && helpers.stream().noneMatch(ThreadWatchdog::isStuck)) {
            helpers.forEach(ThreadWatchdog::check);
        }
        all.join();
        try {
            runs.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw DaemonThreads.failureOf(e);
        }
    }
}
