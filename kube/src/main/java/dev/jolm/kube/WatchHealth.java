package dev.jolm.kube;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a watch's thread has been doing, and for how long, so that another thread can tell whether it is stuck. */
public final class WatchHealth {
    private record Period(long startNanos, String cause) {
        Period(String cause) {
            this(System.nanoTime(), cause);
        }
    }

    private final String name;
    private final Duration limit;

    // Written only by the watch's thread.
    private volatile boolean died;
    private volatile @Nullable Period inListener;
    private volatile @Nullable Period failing;
    private volatile @Nullable Period listable;
    private volatile @Nullable String listFailure;

    WatchHealth(String plural, Duration limit) {
        this.name = "the watch on " + plural;
        this.limit = limit;
    }

    /** Says so if its thread has died or is blocked, which only a restart can fix. */
    public Optional<String> stoppedReason() {
        return died
                ? Optional.of(name + " has ended with an error")
                : lasting(inListener).map(period -> name + " is blocked in a listener");
    }

    /** Says so if a watch that once worked has kept failing, although the server does not report being unavailable. */
    public Optional<String> keepsFailingReason() {
        return lasting(failing).map(period -> name + " keeps failing: " + period.cause);
    }

    /** Whether no list has failed for as long as {@link #keepsFailingReason} waits, which rules out an outage. */
    public boolean hasServerAnswered() {
        return lasting(listable).isPresent();
    }

    /** Why the latest list failed, if it did. */
    public Optional<String> listFailure() {
        return Optional.ofNullable(listFailure).map(cause -> name + " cannot start: " + cause);
    }

    private Optional<Period> lasting(@Nullable Period period) {
        return Optional.ofNullable(period).filter(since -> System.nanoTime() - since.startNanos > limit.toNanos());
    }

    void recordDeath() {
        died = true;
    }

    void runListener(Runnable notification) {
        inListener = new Period("");
        try {
            notification.run();
        } finally {
            inListener = null;
        }
    }

    void recordListFailure(String message) {
        listFailure = message;
        listable = null;
    }

    void recordList() {
        listFailure = null;
        if (listable == null) {
            listable = new Period("");
        }
    }

    void recordFailure(String message) {
        Period before = failing;
        failing = before == null ? new Period(message) : new Period(before.startNanos, message);
    }

    void clearFailure() {
        failing = null;
    }
}
