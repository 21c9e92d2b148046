package dev.jolm.manager.v0.subscription;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.kube.write.ProgressWriteThrottle;
import java.time.Instant;
import java.util.Optional;

/** Holds back a Subscription's status for a moment if it only reports how far an install or upgrade has come. */
final class SubscriptionProgressThrottle {
    private SubscriptionProgressThrottle() {}

    /** When to write the next status, or empty if it is due now. */
    static Optional<Instant> heldUntil(Subscription.Status earlier, Subscription.Status next, Instant now) {
        return !next.equals(earlier)
                        && progress(next).isPresent()
                        && withoutProgress(next).equals(withoutProgress(earlier))
                ? ProgressWriteThrottle.heldUntil(earlier.lastUpdated(), now)
                : Optional.empty();
    }

    /** The Ready condition, if it reports an install or upgrade in progress. */
    static Optional<Condition> progress(Subscription.Status status) {
        return Condition.find(status.conditions(), SubscriptionConditionType.Ready)
                .filter(ready -> ready.hasReason(SubscriptionReason.Installing)
                        || ready.hasReason(SubscriptionReason.Upgrading));
    }

    private static ObjectNode withoutProgress(Subscription.Status status) {
        ObjectNode tree = Json.tree(status, ObjectNode.class);
        tree.remove("lastUpdated");
        ArrayNode conditions = tree.putArray("conditions");
        for (Condition condition : status.conditions()) {
            if (condition.hasType(SubscriptionConditionType.Ready)) {
                conditions.add(Json.tree(condition, ObjectNode.class).put("message", ""));
            } else if (!isProgress(condition)) {
                conditions.add(Json.tree(condition, ObjectNode.class));
            }
        }
        return tree;
    }

    private static boolean isProgress(Condition condition) {
        return condition.hasType(SubscriptionConditionType.ReconcileDelayed)
                || (condition.hasType(SubscriptionConditionType.InstallPlanPending)
                        && condition.hasReason(InstallPlanPhase.Installing));
    }
}
