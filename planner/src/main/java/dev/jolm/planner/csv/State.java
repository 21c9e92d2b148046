package dev.jolm.planner.csv;

import dev.jolm.model.Text;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvStatus;
import java.util.stream.Stream;

/** A CSV's phase, with the reason and the message that go with it. */
public record State(CsvPhase phase, String reason, String message) {
    /** Of a CSV that has no status yet. */
    public static final State NEW = new State(CsvPhase.Pending, "", "");

    private static final int MAX_MESSAGE_LENGTH = 2000;

    public State {
        message = Text.shorten(message, MAX_MESSAGE_LENGTH);
    }

    public State(CsvPhase phase, CsvReason reason, String message) {
        this(phase, reason.name(), message);
    }

    public static State of(CsvStatus status) {
        return Stream.of(CsvPhase.values())
                .filter(phase -> phase.name().equals(status.phase()))
                .map(phase -> new State(phase, status.reason(), status.message()))
                .findFirst()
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

    /** Whether a write was refused, which no watch may ever say is mended. */
    public boolean isRefusedInstall() {
        return is(CsvReason.InstallComponentFailed, CsvReason.InstallComponentFailedNoRetry, CsvReason.OwnerConflict);
    }

    public State saying(String text) {
        return new State(phase, reason, text);
    }
}
