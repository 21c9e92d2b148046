package dev.jolm.planner.csv;

import dev.jolm.model.EnumNames;
import dev.jolm.model.Text;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvStatus;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A CSV's phase, with the reason and the message that go with it.
 *
 * @param problem the one that the message reports, if it is about pods
 */
public record State(CsvPhase phase, String reason, String message, Optional<DeploymentProblem> problem) {
    /** Of a CSV that has no status yet. */
    public static final State NEW = new State(CsvPhase.Pending, "", "");

    private static final int MAX_MESSAGE_LENGTH = 2000;

    public State {
        message = Text.shorten(message, MAX_MESSAGE_LENGTH);
    }

    public State(CsvPhase phase, String reason, String message) {
        this(phase, reason, message, Optional.empty());
    }

    public State(CsvPhase phase, CsvReason reason, String message) {
        this(phase, reason.name(), message);
    }

    public static State of(ClusterServiceVersion csv) {
        return of(csv.status()).reporting(DeploymentProblem.of(csv));
    }

    public static State of(CsvStatus status) {
        return EnumNames.parse(CsvPhase.class, status.phase())
                .map(phase -> new State(phase, status.reason(), status.message()))
                .orElse(NEW);
    }

    public static State failed(CsvReason reason, String message) {
        return new State(CsvPhase.Failed, reason, message);
    }

    static State pending(CsvReason reason, String message) {
        return new State(CsvPhase.Pending, reason, message);
    }

    public boolean is(CsvReason... reasons) {
        return Stream.of(reasons).anyMatch(one -> one.name().equals(reason));
    }

    /** Whether the two differ in no more than their messages. */
    public boolean isLike(State other) {
        return phase == other.phase && reason.equals(other.reason);
    }

    /** Whether a write was refused, which no watch may ever say is fixed. */
    public boolean isRefusedInstall() {
        return is(CsvReason.InstallComponentFailed, CsvReason.InstallComponentFailedNoRetry, CsvReason.OwnerConflict);
    }

    State reporting(Optional<DeploymentProblem> found) {
        return new State(phase, reason, message, found);
    }

    public State saying(String text) {
        return new State(phase, reason, text);
    }
}
