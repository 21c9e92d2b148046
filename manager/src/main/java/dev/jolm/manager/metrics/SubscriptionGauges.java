package dev.jolm.manager.metrics;

import static dev.jolm.manager.metrics.Gauges.flag;
import static dev.jolm.manager.metrics.Gauges.gauge;
import static dev.jolm.manager.metrics.Gauges.identity;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.engine.health.HeldBackUpgrade;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.manager.cluster.OlmCaches;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gauges of each Subscription. They come from its stored status, so every replica reports the same. */
final class SubscriptionGauges {
    private static final Map<String, SubscriptionConditionType> DEPRECATION_SCOPES = Map.of(
            "package", SubscriptionConditionType.PackageDeprecated,
            "channel", SubscriptionConditionType.ChannelDeprecated,
            "bundle", SubscriptionConditionType.BundleDeprecated);

    private SubscriptionGauges() {}

    static List<GaugeSnapshot> of(OlmCaches olm) {
        List<Subscription> all = List.copyOf(olm.subscriptions.all());
        return List.of(
                gauge(
                        "jolm_operator_health",
                        "The health and reason of each Subscription's operator, as jolm list shows them",
                        all.stream().map(subscription -> health(olm, subscription))),
                gauge(
                        "jolm_subscription_ready",
                        "Whether a Subscription's Ready condition is true",
                        all.stream().map(SubscriptionGauges::ready)),
                gauge(
                        "jolm_subscription_approval_pending",
                        "Subscriptions whose InstallPlan awaits approval",
                        all.stream()
                                .filter(SubscriptionGauges::awaitsApproval)
                                .map(subscription -> flag(
                                        identity(subscription.key())
                                                .add(
                                                        "csv",
                                                        subscription.status().currentCSV()),
                                        true))),
                gauge(
                        "jolm_subscription_upgrade_available",
                        "Subscriptions with a newer release, and why it is not installed",
                        all.stream().flatMap(subscription -> availableUpgrade(subscription).stream())),
                gauge(
                        "jolm_subscription_deprecated",
                        "Subscriptions whose package, channel or bundle is deprecated",
                        all.stream().flatMap(SubscriptionGauges::deprecations)),
                gauge(
                        "jolm_subscription_rolled_back",
                        "Whether a Subscription's last change, a rollback, is complete",
                        all.stream()
                                .flatMap(
                                        subscription -> condition(subscription, SubscriptionConditionType.RolledBack))),
                gauge(
                        "jolm_subscription_self_healing_blocked",
                        "Subscriptions whose operator has objects that cannot be restored",
                        all.stream()
                                .flatMap(subscription ->
                                        condition(subscription, SubscriptionConditionType.SelfHealingBlocked))));
    }

    private static GaugeDataPointSnapshot health(OlmCaches olm, Subscription subscription) {
        List<ClusterServiceVersion> csvs = Stream.of(
                        subscription.status().currentCSV(),
                        subscription.status().installedCSV())
                .distinct()
                .flatMap(name -> olm.csvs.get(subscription.namespace(), name).stream())
                .toList();
        OperatorHealth health = OperatorHealth.of(Optional.of(subscription), Optional.of(csvs));
        return flag(
                identity(subscription.key())
                        .add("health", health.status().name())
                        .add("reason", health.state().reason()),
                true);
    }

    /** A Subscription that never gets a status must not look healthy. */
    private static GaugeDataPointSnapshot ready(Subscription subscription) {
        return condition(subscription, SubscriptionConditionType.Ready)
                .findFirst()
                .orElseGet(() -> withReason(subscription, "NotReconciled", false));
    }

    private static boolean awaitsApproval(Subscription subscription) {
        return subscription
                .trueCondition(SubscriptionConditionType.InstallPlanPending)
                .filter(pending -> pending.hasReason(InstallPlanPhase.RequiresApproval))
                .isPresent();
    }

    private static Optional<GaugeDataPointSnapshot> availableUpgrade(Subscription subscription) {
        Subscription.Status status = subscription.status();
        boolean upgradeAwaitsApproval = awaitsApproval(subscription)
                && !status.installedCSV().isEmpty()
                && !status.installedCSV().equals(status.currentCSV())
                && subscription
                        .condition(SubscriptionConditionType.RolledBack)
                        .filter(rollback -> !rollback.holds())
                        .isEmpty();
        return HeldBackUpgrade.of(subscription)
                .map(Condition::reason)
                .or(() -> Optional.of(InstallPlanPhase.RequiresApproval.name()).filter(any -> upgradeAwaitsApproval))
                .map(reason -> withReason(subscription, reason, true));
    }

    private static Stream<GaugeDataPointSnapshot> deprecations(Subscription subscription) {
        return DEPRECATION_SCOPES.entrySet().stream()
                .filter(scope -> subscription.trueCondition(scope.getValue()).isPresent())
                .map(scope -> flag(identity(subscription.key()).add("scope", scope.getKey()), true));
    }

    private static Stream<GaugeDataPointSnapshot> condition(Subscription subscription, SubscriptionConditionType type) {
        return subscription
                .condition(type)
                .map(found -> withReason(subscription, found.reason(), found.holds()))
                .stream();
    }

    private static GaugeDataPointSnapshot withReason(Subscription subscription, String reason, boolean holds) {
        return flag(identity(subscription.key()).add("reason", reason), holds);
    }
}
