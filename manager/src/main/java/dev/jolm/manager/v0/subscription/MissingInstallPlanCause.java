package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import java.time.Instant;

/** Why a group of Subscriptions does not have the InstallPlan that it needs. */
sealed interface MissingInstallPlanCause {
    String message();

    /** The reason and message of the Subscription's {@code Ready} condition. */
    default Problem problem() {
        if (this instanceof Unresolved unresolved) {
            return new Problem(unresolved.cause, message(), "");
        }
        if (this instanceof Transient temporary) {
            return new Problem(temporary.reason, message());
        }
        return new Problem(
                this instanceof Unpacking ? SubscriptionReason.Unpacking : SubscriptionReason.BundleUnpackFailed,
                message());
    }

    /** A state that soon clears by itself. */
    record Transient(SubscriptionReason reason, String message) implements MissingInstallPlanCause {}

    /** {@code cause} is the reason of {@code Ready}, which is more specific than that of {@code ResolutionFailed}. */
    record Unresolved(GroupResolutionOutcome.Reason reason, String cause, String message)
            implements MissingInstallPlanCause {}

    /** @param delayed false while the pull is too young to be worth a status write */
    record Unpacking(String message, boolean delayed) implements MissingInstallPlanCause {}

    record UnpackFailed(String message, Instant retryAt) implements MissingInstallPlanCause {}
}
