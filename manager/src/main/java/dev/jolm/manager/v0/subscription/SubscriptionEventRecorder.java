package dev.jolm.manager.v0.subscription;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Records Events for changes in a Subscription's status. */
record SubscriptionEventRecorder(
        KubernetesKindCaches builtIn, EventRecorder events, Subscription before, Subscription after) {
    void recordChanges() {
        changed(SubscriptionConditionType.ResolutionFailed)
                .ifPresent(failure -> builtIn.namespaces
                        .get(ObjectKey.cluster(before.namespace()))
                        .ifPresent(namespace -> events.warning(
                                namespace, failure.type(), before.describe() + ": " + failure.message())));
        Stream.of(
                        SubscriptionConditionType.BundleUnpackFailed,
                        SubscriptionConditionType.RemovedApisConverted,
                        SubscriptionConditionType.UserRolesMissing)
                .flatMap(type -> changed(type).stream())
                .forEach(condition -> warn(condition.type(), condition.message()));
        changed(SubscriptionConditionType.UpgradeHeldBack)
                .filter(held -> InstallPlanApprovalHold.REASONS.contains(held.reason()))
                .ifPresent(held -> warn(held.reason(), held.message()));
        SkippedRelease.of(after).stream()
                .filter(release -> !SkippedRelease.of(before).contains(release))
                .forEach(release -> warn("ReleaseSkipped", release.describe()));
        List<ReleaseHistoryEntry> known = ReleaseHistory.abandoned(before);
        ReleaseHistory.abandoned(after).stream()
                .filter(historyEntry -> !known.contains(historyEntry))
                .forEach(historyEntry ->
                        warn("UpgradeAbandoned", PinAndRollbackConditionBuilder.abandonment(historyEntry)));
        changed(SubscriptionConditionType.RolledBack)
                .filter(Condition::holds)
                .ifPresent(done -> events.normal(before, done.type(), done.message()));
    }

    private void warn(String reason, String message) {
        events.warning(before, reason, message);
    }

    private Optional<Condition> changed(SubscriptionConditionType type) {
        String earlier = before.condition(type).map(Condition::message).orElse("");
        return after.condition(type).filter(condition -> !condition.message().equals(earlier));
    }
}
