package dev.jolm.kube.control;

import dev.jolm.api.ObjectKey;
import dev.jolm.kube.election.Leadership;
import java.time.Duration;

/** Brings one part of the cluster to the state that it should have, working from current state alone. */
public interface Reconciler extends AutoCloseable {
    /** Its name in logs and metrics. */
    String name();

    /** Declares the changes that concern it. Called once, before the caches fill. */
    void watch(Triggers triggers);

    /**
     * Never runs twice at once for one key, whose object may be gone. An exception means another try, with back-off.
     */
    Requeue reconcile(ObjectKey key);

    /** How many keys it works on at once. */
    default int workers() {
        return 2;
    }

    /** How long a key waits before each run, so that a burst of changes costs one write. */
    default Duration gathering() {
        return Duration.ZERO;
    }

    /** Whether it runs on every replica. If so it asks {@link Leadership} before it writes, and wakes on a change. */
    default boolean runsOnStandby() {
        return false;
    }

    @Override
    default void close() {}

    /** Whether installs wait for its runs. */
    default boolean advancesInstalls() {
        return false;
    }

    /** How much longer a key that has been queued for so long may wait while installs advance. */
    default Duration givesWayFor(Duration queued) {
        return Duration.ZERO;
    }
}
