package dev.jolm.engine.csv;

import dev.jolm.api.StatusEnumParser;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A CSV's phase, reason and message.
 *
 * @param problem the pod problem that the message reports, if any
 */
public record CsvState(CsvPhase phase, String reason, String message, Optional<DeploymentProblemAnnotation> problem) {
    /** The state of a CSV that has no status yet. */
    public static final CsvState NEW = new CsvState(CsvPhase.Pending, "", "");

    private static final int MAX_MESSAGE_LENGTH = 2000;

    public CsvState {
        message = UntrustedTextFormatter.shorten(message, MAX_MESSAGE_LENGTH);
    }

    public CsvState(CsvPhase phase, String reason, String message) {
        this(phase, reason, message, Optional.empty());
    }

    public CsvState(CsvPhase phase, CsvReason reason, String message) {
        this(phase, reason.name(), message);
    }

    public static CsvState of(ClusterServiceVersion csv) {
        return of(csv.status()).withProblem(DeploymentProblemAnnotation.of(csv));
    }

    public static CsvState of(CsvStatus status) {
        return StatusEnumParser.parse(CsvPhase.class, status.phase())
                .map(phase -> new CsvState(phase, status.reason(), status.message()))
                .orElse(NEW);
    }

    public static CsvState failed(CsvReason reason, String message) {
        return new CsvState(CsvPhase.Failed, reason, message);
    }

    static CsvState pending(CsvReason reason, String message) {
        return new CsvState(CsvPhase.Pending, reason, message);
    }

    public boolean is(CsvReason... reasons) {
        return Stream.of(reasons).anyMatch(one -> one.name().equals(reason));
    }

    /** Whether the two states are equal apart from their messages. */
    public boolean hasSamePhaseAndReason(CsvState other) {
        return phase == other.phase && reason.equals(other.reason);
    }

    /** Whether the API server rejected a write. There may be no watch event when the cause is fixed. */
    public boolean isRejectedInstall() {
        return is(CsvReason.InstallComponentFailed, CsvReason.InstallComponentFailedNoRetry, CsvReason.OwnerConflict);
    }

    CsvState withProblem(Optional<DeploymentProblemAnnotation> found) {
        return new CsvState(phase, reason, message, found);
    }

    public CsvState withMessage(String text) {
        return new CsvState(phase, reason, text);
    }
}
