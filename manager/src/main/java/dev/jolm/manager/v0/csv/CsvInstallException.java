package dev.jolm.manager.v0.csv;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.install.ApiRejection;
import org.jspecify.annotations.Nullable;

/** An install that could not be finished, as the state that it leaves its CSV in. */
final class CsvInstallException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable CsvReason reason;

    /** @param reason null if the same write may succeed later */
    CsvInstallException(@Nullable CsvReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** @param write what was tried, such as {@code write Service a/b} */
    static CsvInstallException of(String write, ApiException cause, OperatorGroup group) {
        ApiRejection rejection = ApiRejection.of(cause, group, "correct the CSV, or the Subscription's spec.config");
        CsvReason reason = switch (rejection.kind()) {
            case TRANSIENT, NOT_FOUND -> null;
            case PERMISSION_MISSING, FORBIDDEN -> CsvReason.InstallComponentFailedNoRetry;
            case INVALID -> CsvReason.InstallComponentFailed;
        };
        return new CsvInstallException(reason, "cannot " + write + ": " + rejection.explanation());
    }

    boolean isTransient() {
        return reason == null;
    }

    /** A transient failure changes no phase, and does not even show on a healthy CSV. */
    CsvState from(CsvState now) {
        String message = String.valueOf(getMessage());
        if (reason != null) {
            return CsvState.failed(reason, message);
        }
        return now.phase() == CsvPhase.Succeeded ? now : now.saying(message);
    }
}
