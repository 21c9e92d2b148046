package dev.jolm.manager.csv;

import dev.jolm.kube.ApiException;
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
        String message = "cannot " + write + ": " + cause.getMessage();
        String account = group.spec().serviceAccountName();
        if (cause.isForbidden()) {
            boolean denied = !account.isEmpty()
                    && cause.getMessage().contains("system:serviceaccount:" + group.namespace() + ":" + account);
            return new InstallFailure(
                    CsvReason.InstallComponentFailedNoRetry,
                    message
                            + (denied
                                    ? "; grant that to ServiceAccount " + account + ", which " + group.describe()
                                            + " installs with"
                                    : "; the install goes on once this is allowed"));
        }
        // The server reports a value that it cannot decode, such as a bad quantity, as a fault of its own.
        boolean passing = (cause.isTransient() || cause.isNotFound())
                && !cause.getMessage().contains("failed to convert");
        return passing
                ? new InstallFailure(null, message + "; trying again")
                : new InstallFailure(
                        CsvReason.InstallComponentFailed,
                        message + "; correct the CSV, or the Subscription's spec.config");
    }

    boolean isPassing() {
        return reason == null;
    }

    /** A passing failure changes no phase, and does not even show on a healthy CSV. */
    State from(State now) {
        String message = String.valueOf(getMessage());
        if (reason != null) {
            return State.failed(reason, message);
        }
        return now.phase() == CsvPhase.Succeeded ? now : now.saying(message);
    }
}
