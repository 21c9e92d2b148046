package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.resolve.ResolutionOutcome;
import java.time.Instant;

/** What keeps a group of Subscriptions from having the plan that it needs. */
sealed interface InstallPlanBlocker {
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
    record Passing(SubscriptionReason reason, String message) implements InstallPlanBlocker {}

    /** {@code cause} is the reason for {@code Ready}, which is more exact than that of {@code ResolutionFailed}. */
    record Unresolved(ResolutionOutcome.Reason reason, String cause, String message) implements InstallPlanBlocker {}

    record Unpacking(String message) implements InstallPlanBlocker {}

    record UnpackFailed(String message, Instant retryAt) implements InstallPlanBlocker {}
}
