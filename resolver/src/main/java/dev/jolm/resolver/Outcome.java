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
     */
    record Failed(Reason reason, String message, List<Key> awaited) implements Outcome {}

    /** The reasons of the condition {@code ResolutionFailed}. */
    enum Reason {
        ConstraintsNotSatisfiable,
        ErrorPreventedResolution
    }
}
