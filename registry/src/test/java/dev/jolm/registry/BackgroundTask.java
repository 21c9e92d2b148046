package dev.jolm.registry;

import static org.awaitility.Awaitility.await;

import java.util.concurrent.CompletableFuture;

/** Work on a thread of its own, which a test interrupts. */
public final class BackgroundTask implements AutoCloseable {
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final Thread thread;

    public BackgroundTask(Runnable work) {
        thread = new Thread(() -> {
            try {
                work.run();
                failure.complete(new AssertionError("the work succeeded"));
            } catch (RuntimeException e) {
                failure.complete(
                        Thread.currentThread().isInterrupted() ? e : new AssertionError("no interrupt flag", e));
            }
        });
        thread.start();
    }

    public boolean isRunning() {
        return !failure.isDone();
    }

    /** Returns the exception that the work ends with. */
    public Throwable interrupt() {
        thread.interrupt();
        await().until(failure::isDone);
        return failure.join();
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
