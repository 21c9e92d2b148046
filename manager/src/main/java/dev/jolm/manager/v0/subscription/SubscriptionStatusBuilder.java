package dev.jolm.manager.v0.subscription;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.api.v0.SubscriptionState;
import dev.jolm.engine.health.DeclaredStateCheck;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.kube.control.ReconcileDelayTracker;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a Subscription's status. {@code lastUpdated} changes only when another field does. */
final class SubscriptionStatusBuilder {

    private SubscriptionStatusBuilder() {}

    static Subscription.Status of(
            SubscriptionStatusInputs syncResult,
            List<Subscription> subscriptions,
            UserRolesReadinessGate.Result roles,
            ReleaseHistory history,
            NamespaceInstallPlanManager plans,
            List<CatalogSource> sources,
            Instant now) {
        Subscription subscription = syncResult.subscription();
        Subscription.Status earlier = subscription.status();
        String current = syncResult.currentCsv();
        Optional<InstallPlan> plan = syncResult.plan().or(() -> plans.installing(current));
        ObjectReference reference = plan.map(ObjectReference::to)
                .orElse(current.equals(earlier.currentCSV()) ? earlier.installPlanRef() : null);

        String heldBack = syncResult.resolved().notes().stream()
                .filter(note -> note.reason() != UpgradeHeldBackNote.Reason.Pinned)
                .map(UpgradeHeldBackNote::message)
                .collect(Collectors.joining(" "));
        OperatorHealth health = syncResult
                .installed()
                .map(csv -> DeclaredStateCheck.apply(roles.health(), subscription, subscriptions, csv, heldBack))
                .orElse(roles.health());
        // A running operator's routine checks may wait for their turn unnoticed.
        Optional<Problem> delay = syncResult
                .delay()
                .filter(found -> !health.isReady() || found.reason().equals(ReconcileDelayTracker.RETRYING));
        // Ready quotes the InstallPlan's message, which names an error that is being retried.
        boolean quotesError = syncResult
                .plan()
                .filter(open -> !open.status().message().isEmpty())
                .isPresent();
        List<Condition> conditions = new ArrayList<>(List.of(
                CatalogHealthStatusBuilder.condition(subscription, sources),
                delay.filter(found -> !quotesError || !found.reason().equals(ReconcileDelayTracker.RETRYING))
                        .map(health::delayedBy)
                        .orElse(health)
                        .readyCondition()
                        .observedAt(subscription.generation())));
        delay.ifPresent(found -> conditions.add(
                Condition.of(SubscriptionConditionType.ReconcileDelayed, true, found.reason(), found.message())));
        roles.overdue().ifPresent(conditions::add);
        conditions.addAll(SubscriptionConditionBuilder.of(syncResult));
        if (reference != null && !plans.exists(reference.name())) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.InstallPlanMissing,
                    true,
                    SubscriptionReason.ReferencedInstallPlanNotFound,
                    "InstallPlan " + reference.name() + " was deleted; no action is needed"));
        }
        conditions.addAll(new PinAndRollbackConditionBuilder(syncResult, history).all());
        Function<String, Subscription.Status> updatedAt = time -> new Subscription.Status(
                current,
                syncResult.installed().map(Resource::name).orElse(earlier.installedCSV()),
                current.isEmpty() ? "" : state(syncResult, current).name(),
                "",
                reference,
                reference == null
                        ? null
                        : new Subscription.PlanReference(
                                reference.apiVersion(), reference.kind(), reference.name(), reference.uid()),
                plan.isPresent() ? Long.valueOf(plan.get().spec().generation()) : earlier.installPlanGeneration(),
                CatalogHealthStatusBuilder.list(subscription, sources, now),
                Condition.stamp(conditions, earlier.conditions(), now),
                time);
        return updatedAt.apply(earlier.lastUpdated()).equals(earlier)
                ? earlier
                : updatedAt.apply(KubeTimeFormat.format(now));
    }

    static OperatorHealth health(SubscriptionStatusInputs syncResult) {
        Subscription subscription = syncResult.subscription();
        boolean onlyUpgrades = syncResult.installed().isPresent()
                && !syncResult.resolved().lacksDependency()
                && syncResult
                        .plan()
                        .flatMap(plan -> SubscriptionStatusInputs.releaseFor(subscription, plan))
                        .isPresent();
        return OperatorHealth.assess(
                subscription,
                Stream.concat(syncResult.installed().stream(), syncResult.resolved().replaced().stream())
                        .toList(),
                syncResult.blocker().map(MissingInstallPlanCause::problem),
                syncResult.plan(),
                onlyUpgrades);
    }

    private static SubscriptionState state(SubscriptionStatusInputs syncResult, String current) {
        if (syncResult.installed().filter(csv -> csv.name().equals(current)).isPresent()) {
            return SubscriptionState.AtLatestKnown;
        }
        return syncResult.failForward()
                        && syncResult
                                .plan()
                                .filter(plan -> plan.isIn(InstallPlanPhase.Failed))
                                .isPresent()
                ? SubscriptionState.UpgradeFailed
                : SubscriptionState.UpgradePending;
    }
}
