package dev.jolm.manager.subscription;

import dev.jolm.model.Problem;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.resolver.Outcome;
import java.time.Instant;

/** What keeps a group of Subscriptions from having the plan that it needs. */
sealed interface Obstacle {
    String message();

    /** The reason and message of the Subscription's {@code Ready} condition. */
    default Problem problem() {
        if (this instanceof Unresolved unresolved) {
            return new Problem(unresolved.cause, message(), "");
        }
        if (this instanceof Passing passing) {
            return new Problem(passing.reason, message());
        }
        return new Problem(
                this instanceof Unpacking ? SubscriptionReason.Unpacking : SubscriptionReason.BundleUnpackFailed,
                message());
    }

    /** Something that passes by itself within moments. */
    record Passing(SubscriptionReason reason, String message) implements Obstacle {}

    /** {@code cause} is the reason for {@code Ready}, which is more exact than that of {@code ResolutionFailed}. */
    record Unresolved(Outcome.Reason reason, String cause, String message) implements Obstacle {}

    record Unpacking(String message) implements Obstacle {}

    record UnpackFailed(String message, Instant retryAt) implements Obstacle {}
}
