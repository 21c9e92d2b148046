package dev.jolm.api;

import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Creates background threads that do not keep the JVM alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    public static ThreadFactory named(String name) {
        var count = new AtomicInteger();
        return task -> {
            var thread = new Thread(task, "jolm-" + name + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        };
    }

    /**
     * Passes on a failure that an executor or a future would hide, as if the thread had died of it. After an {@link
     * OutOfMemoryError}, the manager's handler ends the process.
     */
    public static void reportUncaught(Throwable failure) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    /**
     * Unwraps the failure of a background task so that the waiting thread can rethrow it. An {@link Error} is thrown
     * directly.
     */
    public static RuntimeException failureOf(Exception wrapper) {
        if (wrapper.getCause() instanceof Error error) {
            throw error;
        }
        return wrapper.getCause() instanceof RuntimeException failure
                ? failure
                : new CompletionException(wrapper.getCause());
    }
}
