package dev.jolm.api.v0;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One aspect of an object's state. */
public record Condition(
        @CrdRequiredField String type,
        @CrdRequiredField String status,
        String reason,
        @JsonInclude(JsonInclude.Include.ALWAYS) String message,
        String lastTransitionTime,
        @Nullable Long observedGeneration) {
    private static final int MAX_MESSAGE_LENGTH = 4096;

    /** A condition without a timestamp; {@link #stamp} adds one. */
    public static Condition of(String type, boolean holds, String reason, String message) {
        return new Condition(
                type,
                holds ? "True" : "False",
                reason,
                UntrustedTextFormatter.shorten(message, MAX_MESSAGE_LENGTH),
                "",
                null);
    }

    public static Condition of(Enum<?> type, boolean holds, String reason, String message) {
        return of(type.name(), holds, reason, message);
    }

    public static Condition of(Enum<?> type, boolean holds, Enum<?> reason, String message) {
        return of(type, holds, reason.name(), message);
    }

    public static Optional<Condition> find(List<Condition> conditions, Enum<?> type) {
        return find(conditions, type.name());
    }

    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream()
                .filter(condition -> condition.type.equals(type))
                .findFirst();
    }

    /**
     * Sets each condition's transition time. It is kept from an earlier condition with the same type and status, if
     * any.
     */
    public static List<Condition> stamp(List<Condition> wanted, List<Condition> earlier, Instant now) {
        return wanted.stream()
                .map(next -> next.since(find(earlier, next.type)
                        .filter(last -> last.status.equals(next.status) && !last.lastTransitionTime.isEmpty())
                        .map(Condition::lastTransitionTime)
                        .orElseGet(() -> KubeTimeFormat.format(now))))
                .toList();
    }

    public boolean holds() {
        return status.equals("True");
    }

    public boolean hasType(Enum<?> other) {
        return type.equals(other.name());
    }

    public boolean hasReason(Enum<?> other) {
        return reason.equals(other.name());
    }

    /** A condition has no field for a remedy, so the message includes it. */
    public Problem problem() {
        return new Problem(reason, message, "");
    }

    public Condition observedAt(long generation) {
        return new Condition(type, status, reason, message, lastTransitionTime, generation);
    }

    private Condition since(String time) {
        return new Condition(type, status, reason, message, time, observedGeneration);
    }
}
