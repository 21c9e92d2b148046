package dev.jolm.resolver;

import dev.jolm.model.Key;
import java.util.List;

/** What is to happen to a group of Subscriptions. */
public sealed interface Outcome {

    /** What to install, dependencies first; nothing if all is as it should be. */
    record Solved(List<Choice> choices) implements Outcome {}

    /** An upgrade is under way and there is nothing else to install. This is no failure. */
    record Waiting(String message) implements Outcome {}

    /**
     * There is no answer for this Subscription.
     *
     * @param message the cause, then the remedy
     * @param awaited the catalogs without content that the answer depends on; none if that is not the cause
     * @param cause a word that is more exact than the reason, where there is one
     */
    record Failed(Reason reason, String message, List<Key> awaited, String cause) implements Outcome {
        public static final String INVALID_PIN = "InvalidPin";
        public static final String PIN_UNSATISFIABLE = "PinUnsatisfiable";
        public static final String ROLLBACK_REFUSED = "RollbackRefused";
        public static final String UNKNOWN_ANNOTATION = "UnknownAnnotation";
        public static final String CONFLICTING_SUBSCRIPTIONS = "ConflictingSubscriptions";
        public static final String SUPERSEDED = "Superseded";

        public Failed(Reason reason, String message, List<Key> awaited) {
            this(reason, message, awaited, reason.name());
        }

        Failed as(String exactCause) {
            return new Failed(reason, message, awaited, exactCause);
        }
    }

    /** The reasons of the condition {@code ResolutionFailed}. */
    enum Reason {
        ConstraintsNotSatisfiable,
        ErrorPreventedResolution
    }
}
