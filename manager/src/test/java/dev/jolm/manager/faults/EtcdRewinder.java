package dev.jolm.manager.faults;

import dev.jolm.sandbox.EtcdSnapshot;
import dev.jolm.sandbox.Sandbox;
import java.io.EOFException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.awaitility.core.ThrowingRunnable;

/**
 * Snapshots and restores etcd together with the scenarios' progress. The manager's writes and the scenarios' steps
 * pass through here, so that neither is half recorded in a snapshot.
 */
final class EtcdRewinder {
    interface ManagerWrite<T> {
        T send() throws IOException, InterruptedException;
    }

    private final Sandbox sandbox;
    private final ReadWriteLock lock = new ReentrantReadWriteLock(true);
    private EtcdSnapshot snapshot;
    private List<Runnable> rewinds = List.of();

    EtcdRewinder(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    /** Waits for a snapshot or restore to end. */
    void runStep(ThrowingRunnable step) throws Throwable {
        lock.readLock().lockInterruptibly();
        try {
            step.run();
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Fails during a snapshot or restore. A write that waited could arrive after its sender lost the Lease. */
    <T> T send(ManagerWrite<T> write) throws IOException, InterruptedException {
        if (!lock.readLock().tryLock(0, TimeUnit.SECONDS)) {
            throw new EOFException();
        }
        try {
            return write.send();
        } finally {
            lock.readLock().unlock();
        }
    }

    void snapshot(Collection<OperatorLifecycleScenario> scenarios) {
        exclusively(() -> {
            snapshot = sandbox.snapshotEtcd();
            rewinds = scenarios.stream()
                    .map(OperatorLifecycleScenario::checkpoint)
                    .toList();
        });
    }

    void restore() {
        exclusively(() -> {
            sandbox.restoreEtcd(snapshot);
            rewinds.forEach(Runnable::run);
        });
    }

    private void exclusively(Runnable action) {
        lock.writeLock().lock();
        try {
            action.run();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
