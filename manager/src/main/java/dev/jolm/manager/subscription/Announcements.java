package dev.jolm.manager.subscription;

import dev.jolm.kube.write.Events;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.model.Key;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.Tenure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Records an Event for what is new in a Subscription's status. */
record Announcements(BuiltInCaches builtIn, Events events, Subscription before, Subscription after) {
    void make() {
        news(SubscriptionConditionType.ResolutionFailed)
                .ifPresent(failure -> builtIn.namespaces
                        .get(Key.cluster(before.namespace()))
                        .ifPresent(namespace -> events.warning(
                                namespace, failure.type(), before.describe() + ": " + failure.message())));
        Stream.of(SubscriptionConditionType.BundleUnpackFailed, SubscriptionConditionType.RemovedApisConverted)
                .flatMap(type -> news(type).stream())
                .forEach(condition -> warn(condition.type(), condition.message()));
        news(SubscriptionConditionType.UpgradeHeldBack)
                .filter(held -> PlanHold.REASONS.contains(held.reason()))
                .ifPresent(held -> warn(held.reason(), held.message()));
        List<Tenure> known = ReleaseHistory.abandoned(before);
        ReleaseHistory.abandoned(after).stream()
                .filter(tenure -> !known.contains(tenure))
                .forEach(tenure -> warn("UpgradeAbandoned", CourseConditions.abandonment(tenure)));
        news(SubscriptionConditionType.RolledBack)
                .filter(Condition::holds)
                .ifPresent(done -> events.normal(before, done.type(), done.message()));
    }

    private void warn(String reason, String message) {
        events.warning(before, reason, message);
    }

    private Optional<Condition> news(SubscriptionConditionType type) {
        String earlier = before.condition(type).map(Condition::message).orElse("");
        return after.condition(type).filter(condition -> !condition.message().equals(earlier));
    }
}
