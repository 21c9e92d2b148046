package dev.jolm.kube.control;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Lets the work that installs wait for go ahead of work that nothing waits for, as both load one API server. */
public final class ReconcilePriority {
    private static final long LULL_NANOS = Duration.ofMillis(200).toNanos();

    // Only steps count, so an install that waits for a slow registry holds nothing up.
    private volatile long lullBegins = System.nanoTime();

    void noteInstallStep() {
        lullBegins = System.nanoTime() + LULL_NANOS;
    }

    /** Waits for a lull in installs, but no longer than this, so that other work always goes on. */
    void giveWay(Duration atMost) throws InterruptedException {
        long deadline = System.nanoTime() + atMost.toNanos();
        for (long left = waitLeft(deadline); left > 0; left = waitLeft(deadline)) {
            TimeUnit.NANOSECONDS.sleep(left);
        }
    }

    private long waitLeft(long deadline) {
        long now = System.nanoTime();
        return Math.min(lullBegins - now, deadline - now);
    }
}
