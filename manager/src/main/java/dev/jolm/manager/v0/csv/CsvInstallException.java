package dev.jolm.manager.v0.csv;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.v0.install.RejectedWriteExplanation;
import org.jspecify.annotations.Nullable;

/** A failed install, with the reason to report on the CSV. */
final class CsvInstallException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final @Nullable CsvReason reason;

    /** @param reason null if the failure is transient */
    CsvInstallException(@Nullable CsvReason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** @param write the failed operation, such as {@code write Service a/b} */
    static CsvInstallException of(String write, ApiException cause, OperatorGroup group) {
        RejectedWriteExplanation rejection =
                RejectedWriteExplanation.of(cause, group, "fix the CSV or the Subscription's spec.config");
        CsvReason reason = switch (rejection.kind()) {
            case TRANSIENT, NOT_FOUND -> null;
            case PERMISSION_MISSING, FORBIDDEN -> CsvReason.InstallComponentFailedNoRetry;
            case INVALID -> CsvReason.InstallComponentFailed;
        };
        var failure = new CsvInstallException(
                reason, cause.isContested() ? cause.getMessage() : "cannot " + write + ": " + rejection.explanation());
        failure.initCause(cause);
        return failure;
    }

    /** A transient error is for the queue to report if it lasts, because the CSV's status may not show it. */
    void rethrowIfTransient() {
        if (isTransient() && getCause() instanceof ApiException error && !error.isContested()) {
            throw error;
        }
    }

    boolean isTransient() {
        return reason == null;
    }

    /**
     * The CSV's state after this failure. A transient failure keeps the phase, and is not reported on a Succeeded CSV.
     */
    CsvState stateAfter(CsvState now) {
        String message = String.valueOf(getMessage());
        if (reason != null) {
            return CsvState.failed(reason, message);
        }
        return now.phase() == CsvPhase.Succeeded ? now : now.withMessage(message);
    }
}
