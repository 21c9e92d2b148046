package dev.jolm.manager.csv;

import dev.jolm.kube.ApiException;
import dev.jolm.manager.install.Rejection;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.State;
import org.jspecify.annotations.Nullable;

/** An install that could not be finished, as the state that it leaves its CSV in. */
final class InstallFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable CsvReason reason;

    /** @param reason null if the same write may succeed later */
    InstallFailure(@Nullable CsvReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** @param write what was tried, such as {@code write Service a/b} */
    static InstallFailure of(String write, ApiException cause, OperatorGroup group) {
        Rejection rejection = Rejection.of(cause, group, "correct the CSV, or the Subscription's spec.config");
        CsvReason reason = switch (rejection.kind()) {
            case TRANSIENT, NOT_FOUND -> null;
            case PERMISSION_MISSING, FORBIDDEN -> CsvReason.InstallComponentFailedNoRetry;
            case INVALID -> CsvReason.InstallComponentFailed;
        };
        return new InstallFailure(reason, "cannot " + write + ": " + rejection.explanation());
    }

    boolean isTransient() {
        return reason == null;
    }

    /** A transient failure changes no phase, and does not even show on a healthy CSV. */
    State from(State now) {
        String message = String.valueOf(getMessage());
        if (reason != null) {
            return State.failed(reason, message);
        }
        return now.phase() == CsvPhase.Succeeded ? now : now.saying(message);
    }
}
