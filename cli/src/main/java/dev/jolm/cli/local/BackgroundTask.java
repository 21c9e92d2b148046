package dev.jolm.cli.local;

import dev.jolm.api.DaemonThreads;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs work on another thread, and rethrows its failure unwrapped in the caller. */
final class BackgroundTask {
    private BackgroundTask() {}

    static <T> CompletableFuture<T> start(String name, Callable<T> work) {
        var result = new CompletableFuture<T>();
        DaemonThreads.named(name)
                .newThread(() -> {
                    try {
                        result.complete(work.call());
                    } catch (Throwable failure) {
                        result.completeExceptionally(failure);
                    }
                })
                .start();
        return result;
    }

    static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw DaemonThreads.failureOf(e);
        }
    }
}
