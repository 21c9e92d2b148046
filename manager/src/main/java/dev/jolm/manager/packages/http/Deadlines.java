package dev.jolm.manager.packages.http;

import static java.util.Objects.requireNonNull;

import dev.jolm.model.Threads;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs each request, from its TLS handshake on, and interrupts one that takes too long, which closes its connection.
 * The JDK's own time-outs would hold for every server in the process.
 */
final class Deadlines implements Executor, AutoCloseable {
    private static final int THREADS = 64;
    private static final int WAITING = 512;
    private static final ThreadLocal<Deadline> CURRENT = new ThreadLocal<>();

    private final Duration forStrangers;
    private final Duration forAdmitted;
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            THREADS, THREADS, 30, TimeUnit.SECONDS, new ArrayBlockingQueue<>(WAITING), Threads.named("packages"));
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, Threads.named("packages-timer"));

    Deadlines(Duration forStrangers, Duration forAdmitted) {
        this.forStrangers = forStrangers;
        this.forAdmitted = forAdmitted;
        workers.allowCoreThreadTimeOut(true);
        timer.setRemoveOnCancelPolicy(true);
    }

    /** That of the request which this thread serves. */
    static Deadline current() {
        return requireNonNull(CURRENT.get());
    }

    @Override
    public void execute(Runnable request) {
        workers.execute(() -> {
            var deadline = new Deadline();
            CURRENT.set(deadline);
            try {
                deadline.set(forStrangers);
                request.run();
            } catch (RejectedExecutionException closing) {
                Thread.currentThread().interrupt();
            } finally {
                deadline.lift();
                CURRENT.remove();
            }
        });
    }

    @Override
    public void close() {
        workers.shutdownNow();
        timer.shutdownNow();
    }

    final class Deadline {
        private final Thread thread = Thread.currentThread();
        private @Nullable ScheduledFuture<?> alarm;

        void extend() {
            set(forAdmitted);
        }

        private synchronized void set(Duration time) {
            lift();
            alarm = timer.schedule(this::ring, time.toMillis(), TimeUnit.MILLISECONDS);
        }

        private synchronized void lift() {
            if (alarm != null) {
                alarm.cancel(false);
                alarm = null;
            }
        }

        private synchronized void ring() {
            if (alarm != null) {
                thread.interrupt();
            }
        }
    }
}
