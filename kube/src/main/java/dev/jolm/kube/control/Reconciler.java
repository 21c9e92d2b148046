package dev.jolm.kube.control;

import dev.jolm.api.ObjectKey;
import dev.jolm.kube.election.Leadership;
import java.time.Duration;

/** Brings one part of the cluster to its desired state, based only on current state. */
public interface Reconciler extends AutoCloseable {
    /** Its name in logs and metrics. */
    String name();

    /** Declares its watches. Called once, before the caches sync. */
    void watch(ReconcileTriggers triggers);

    /**
     * Never runs concurrently for the same key. The object may no longer exist. An exception causes a retry with
     * backoff.
     */
    Requeue reconcile(ObjectKey key);

    /** How many reconciles run at once, in all and for one namespace. */
    default FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(2);
    }

    /**
     * Whose turn a key takes. A cluster-scoped key takes turns by itself, unless it names a namespace. Must not block.
     */
    default String tenantOf(ObjectKey key) {
        return key.namespace().isEmpty() ? key.name() : key.namespace();
    }

    default QueuePriority.Level priority() {
        return QueuePriority.Level.EXEMPT;
    }

    /** How long a key waits before each run, so that a burst of changes costs one write. */
    default Duration debounce() {
        return Duration.ZERO;
    }

    /**
     * Whether it runs on every replica. If so, it must check {@link Leadership} before writing and requeue when that
     * changes.
     */
    default boolean runsOnStandby() {
        return false;
    }

    @Override
    default void close() {}
}
