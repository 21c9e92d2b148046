package dev.jolm.kube.control;

import java.time.Duration;

/** When a key is reconciled again if nothing changes. */
public sealed interface Requeue {
    Requeue ON_CHANGE = new OnChange();

    /** For a failure that status already explains. */
    Requeue BACK_OFF = new BackOff();

    static Requeue after(Duration delay) {
        return new After(delay);
    }

    record OnChange() implements Requeue {}

    record BackOff() implements Requeue {}

    record After(Duration delay) implements Requeue {}
}
