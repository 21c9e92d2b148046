package dev.jolm.kube.control;

import java.time.Duration;

/** When a key is reconciled again if nothing changes. */
public sealed interface Requeue {
    Requeue ON_CHANGE = new OnChange();

    /** For a failure that status already explains. */
    Requeue BACK_OFF = new BackOff();

    /** The reconcile waits for background work that will wake it. Its earlier failures still count for the backoff. */
    Requeue PENDING = new Pending();

    static Requeue after(Duration delay) {
        return new After(delay);
    }

    record OnChange() implements Requeue {}

    record Pending() implements Requeue {}

    record BackOff() implements Requeue {}

    record After(Duration delay) implements Requeue {}
}
