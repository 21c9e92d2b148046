package dev.jolm.kube.election;

import dev.jolm.api.DaemonThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Allows writes from the time the caches have caught up until the renew deadline after the last renewal. */
final class LeaderWriteFence implements Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderWriteFence.class);

    private final Duration renewDeadline;
    private final LongSupplier nanoTime;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    private volatile long expiresNanos;

    /** How many times the Lease was acquired. Another replica may have been the leader between any two. */
    private volatile long epoch;

    private volatile boolean open;
    private boolean shutDown;

    LeaderWriteFence(Duration renewDeadline, LongSupplier nanoTime) {
        this.renewDeadline = renewDeadline;
        this.nanoTime = nanoTime;
        this.expiresNanos = nanoTime.getAsLong();
    }

    /** Checks the clock, so that a process that was paused does not write when it resumes. */
    @Override
    public boolean isLeading() {
        return holdsLease() && open;
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    boolean holdsLease() {
        return expiresNanos - nanoTime.getAsLong() > 0;
    }

    synchronized void renewed(long requestedAtNanos) {
        if (!holdsLease()) {
            closeIfExpired();
            epoch++;
        }
        expiresNanos = requestedAtNanos + renewDeadline.toNanos();
    }

    synchronized void lost() {
        expiresNanos = nanoTime.getAsLong();
        closeIfExpired();
    }

    /**
     * The check may block. A check that began in an earlier epoch is ignored, because another replica may have written
     * since.
     */
    void openIf(BooleanSupplier caughtUp) {
        long checkedEpoch = epoch;
        try {
            if (!open && holdsLease() && caughtUp.getAsBoolean()) {
                openIn(checkedEpoch);
            }
        } catch (RuntimeException e) {
            LOG.debug("Cannot determine whether the caches are current: {}", e.getMessage());
        } catch (Error e) {
            DaemonThreads.reportUncaught(e);
        }
    }

    synchronized void closeIfExpired() {
        if (open && !holdsLease()) {
            LOG.warn("Lost the Lease; writes are paused until it is acquired again");
            setOpen(false);
        }
    }

    synchronized void shutDown() {
        shutDown = true;
        setOpen(false);
    }

    private synchronized void openIn(long checkedEpoch) {
        if (checkedEpoch == epoch && holdsLease() && !shutDown) {
            LOG.info("Leading");
            setOpen(true);
        }
    }

    private void setOpen(boolean value) {
        open = value;
        listeners.forEach(Runnable::run);
    }
}
