package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;

/** The result of resolving a group of requirements. */
public sealed interface GroupResolutionOutcome {
    /** What to install, dependencies first. */
    default List<SelectedBundle> choices() {
        return List.of();
    }

    /** The choices are empty if everything is up to date. */
    record Solved(List<SelectedBundle> choices) implements GroupResolutionOutcome {}

    /** An upgrade is in progress and there is nothing else to install. This is not a failure. */
    record Waiting(String message) implements GroupResolutionOutcome {}

    /**
     * The requirement cannot be resolved.
     *
     * @param message the cause, then the remedy
     * @param awaited the unavailable catalogs that the result depends on; empty if they are not the cause
     * @param cause a more specific reason, if there is one
     */
    record Failed(Reason reason, String message, List<ObjectKey> awaited, String cause)
            implements GroupResolutionOutcome {
        public static final String INVALID_PIN = "InvalidPin";
        public static final String PIN_UNSATISFIABLE = "PinUnsatisfiable";
        public static final String ROLLBACK_REFUSED = "RollbackRefused";
        public static final String UNKNOWN_ANNOTATION = "UnknownAnnotation";
        public static final String CONFLICTING_SUBSCRIPTIONS = "ConflictingSubscriptions";
        public static final String SUPERSEDED = "Superseded";

        private static final int MAX_CAUSE_LENGTH = 2000;
        private static final int MAX_REMEDY_LENGTH = 600;

        public static Failed unsatisfiable(String cause, String remedy) {
            Reason reason = Reason.ConstraintsNotSatisfiable;
            return new Failed(reason, text(cause, remedy), List.of(), reason.name());
        }

        public static Failed prevented(String cause, String remedy, List<ObjectKey> awaited) {
            Reason reason = Reason.ErrorPreventedResolution;
            return new Failed(reason, text(cause, remedy), awaited, reason.name());
        }

        /** The message quotes catalog content, so it is escaped and truncated to fit a condition. */
        private static String text(String cause, String remedy) {
            return UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(cause), MAX_CAUSE_LENGTH) + " "
                    + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(remedy), MAX_REMEDY_LENGTH);
        }

        public Failed as(String exactCause) {
            return new Failed(reason, message, awaited, exactCause);
        }
    }

    /** The reasons of the condition {@code ResolutionFailed}. */
    enum Reason {
        ConstraintsNotSatisfiable,
        ErrorPreventedResolution
    }
}
