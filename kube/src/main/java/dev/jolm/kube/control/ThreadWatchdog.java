package dev.jolm.kube.control;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Interrupts a thread that makes no progress, and reports it as stuck if that does not help. Each request is one wait
 * with a timeout, so a thread that starts no new wait is deadlocked or in an endless loop. The total time proves
 * nothing: a tenant's slow webhook can stretch it at will. Not thread-safe.
 */
final class ThreadWatchdog {
    private static final Logger LOG = LoggerFactory.getLogger(ThreadWatchdog.class);

    private static final int SAMPLES = 5;

    private final Thread thread;
    private final String task;
    private final Duration timeout;

    private long checkedNanos = System.nanoTime();
    private long waits = -1;
    private int checksWithoutProgress;

    ThreadWatchdog(Thread thread, String task, Duration timeout) {
        this.thread = thread;
        this.task = task;
        this.timeout = timeout;
    }

    /** Samples the thread a few times per timeout, however often it is called. */
    void check() {
        if (System.nanoTime() - checkedNanos < timeout.toNanos() / SAMPLES) {
            return;
        }
        checkedNanos = System.nanoTime();
        @SuppressWarnings("deprecation") // Its replacement needs Java 19.
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        long now = info == null ? 0 : info.getWaitedCount() + info.getBlockedCount();
        // An uninterruptible wait starts again after the interrupt, which is not progress.
        checksWithoutProgress = now == waits || checksWithoutProgress == SAMPLES ? checksWithoutProgress + 1 : 0;
        waits = now;
        if (checksWithoutProgress == SAMPLES) {
            var where = new Exception("where it is stuck");
            where.setStackTrace(thread.getStackTrace());
            LOG.error("Interrupting {}, which has made no progress for {} s", task, timeout.toSeconds(), where);
            thread.interrupt();
        }
    }

    boolean isStuck() {
        return checksWithoutProgress > SAMPLES + 1;
    }
}
