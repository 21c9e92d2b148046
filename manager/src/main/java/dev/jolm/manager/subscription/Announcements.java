package dev.jolm.manager.subscription;

import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.NewerRelease;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.Tenure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Records an Event for what is new in a Subscription's status. */
record Announcements(Cluster cluster, Subscription before, Subscription after) {
    void make() {
        news(SubscriptionConditions.RESOLUTION_FAILED)
                .ifPresent(failure -> cluster.namespaces
                        .get(Key.cluster(before.namespace()))
                        .ifPresent(namespace -> cluster.events()
                                .warning(namespace, failure.type(), before.describe() + ": " + failure.message())));
        Stream.of(SubscriptionConditions.UNPACK_FAILED, SubscriptionConditions.CONVERTED)
                .flatMap(type -> news(type).stream())
                .forEach(condition -> warn(condition.type(), condition.message()));
        news(NewerRelease.CONDITION)
                .filter(held -> PlanHold.REASONS.contains(held.reason()))
                .ifPresent(held -> warn(held.reason(), held.message()));
        List<Tenure> known = ReleaseHistory.abandoned(before);
        ReleaseHistory.abandoned(after).stream()
                .filter(tenure -> !known.contains(tenure))
                .forEach(tenure -> warn("UpgradeAbandoned", CourseConditions.abandonment(tenure)));
        news(ReleaseHistory.ROLLED_BACK)
                .filter(Condition::holds)
                .ifPresent(done -> cluster.events().normal(before, done.type(), done.message()));
    }

    private void warn(String reason, String message) {
        cluster.events().warning(before, reason, message);
    }

    private Optional<Condition> news(String type) {
        String earlier = before.rawCondition(type).path("message").asText();
        return Condition.find(after.status().conditions(), type)
                .filter(condition -> !condition.message().equals(earlier));
    }
}
