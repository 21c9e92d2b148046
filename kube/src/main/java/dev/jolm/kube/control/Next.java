package dev.jolm.kube.control;

import java.time.Duration;

/** When a key is reconciled again if nothing changes. */
public sealed interface Next {
    Next ON_CHANGE = new OnChange();

    /** For a failure that status already explains. */
    Next BACK_OFF = new BackOff();

    static Next after(Duration delay) {
        return new After(delay);
    }

    record OnChange() implements Next {}

    record BackOff() implements Next {}

    record After(Duration delay) implements Next {}
}
