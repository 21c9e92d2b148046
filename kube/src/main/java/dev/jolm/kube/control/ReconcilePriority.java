package dev.jolm.kube.control;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Prioritizes work that installs depend on over background work, because both load the same API server. */
public final class ReconcilePriority {
    private static final long IDLE_NANOS = Duration.ofMillis(200).toNanos();

    // Only completed steps count, so an install that waits for a slow registry does not delay other work.
    private volatile long idleAtNanos = System.nanoTime();

    void recordInstallStep() {
        idleAtNanos = System.nanoTime() + IDLE_NANOS;
    }

    /** Waits until installs are idle, but at most this long, so that other work is never starved. */
    void yieldToInstalls(Duration atMost) throws InterruptedException {
        long deadline = System.nanoTime() + atMost.toNanos();
        for (long left = waitLeft(deadline); left > 0; left = waitLeft(deadline)) {
            TimeUnit.NANOSECONDS.sleep(left);
        }
    }

    private long waitLeft(long deadline) {
        long now = System.nanoTime();
        return Math.min(idleAtNanos - now, deadline - now);
    }
}
