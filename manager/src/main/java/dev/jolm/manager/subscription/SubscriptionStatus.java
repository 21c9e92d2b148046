package dev.jolm.manager.subscription;

import dev.jolm.model.Resource;
import dev.jolm.model.Times;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.ObjectReference;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.model.api.SubscriptionState;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.planner.health.OperatorHealth;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes a Subscription's status. {@code lastUpdated} moves only when something else does. */
final class SubscriptionStatus {

    private SubscriptionStatus() {}

    static Subscription.Status of(
            Situation situation, ReleaseHistory history, Plans plans, List<CatalogSource> sources, Instant now) {
        Subscription subscription = situation.subscription();
        Subscription.Status earlier = subscription.status();
        String current = situation.currentCsv();
        Optional<InstallPlan> plan = situation.plan().or(() -> plans.installing(current));
        ObjectReference reference = plan.map(ObjectReference::to)
                .orElse(current.equals(earlier.currentCSV()) ? earlier.installPlanRef() : null);

        List<Condition> conditions = new ArrayList<>(List.of(
                CatalogHealth.condition(subscription, sources),
                health(situation).readyCondition().observedAt(subscription.generation())));
        conditions.addAll(SubscriptionConditions.of(situation));
        if (reference != null && !plans.exists(reference.name())) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.InstallPlanMissing,
                    true,
                    SubscriptionReason.ReferencedInstallPlanNotFound,
                    "InstallPlan " + reference.name() + " was deleted, which does no harm"));
        }
        conditions.addAll(new CourseConditions(situation, history).all());
        Function<String, Subscription.Status> updatedAt = time -> new Subscription.Status(
                current,
                situation.installed().map(Resource::name).orElse(earlier.installedCSV()),
                current.isEmpty() ? "" : state(situation, current).name(),
                "",
                reference,
                reference == null
                        ? null
                        : new Subscription.PlanReference(
                                reference.apiVersion(), reference.kind(), reference.name(), reference.uid()),
                plan.isPresent() ? Long.valueOf(plan.get().spec().generation()) : earlier.installPlanGeneration(),
                CatalogHealth.list(subscription, sources, now),
                Condition.stamp(conditions, earlier.conditions(), now),
                time);
        return updatedAt.apply(earlier.lastUpdated()).equals(earlier) ? earlier : updatedAt.apply(Times.format(now));
    }

    static OperatorHealth health(Situation situation) {
        Subscription subscription = situation.subscription();
        boolean onlyUpgrades = situation.installed().isPresent()
                && !situation.standing().lacksDependency()
                && situation
                        .plan()
                        .flatMap(plan -> Situation.releaseFor(subscription, plan))
                        .isPresent();
        return OperatorHealth.assess(
                subscription,
                Stream.concat(situation.installed().stream(), situation.standing().replaced().stream())
                        .toList(),
                situation.obstacle().map(Obstacle::problem),
                situation.plan(),
                onlyUpgrades);
    }

    private static SubscriptionState state(Situation situation, String current) {
        if (situation.installed().filter(csv -> csv.name().equals(current)).isPresent()) {
            return SubscriptionState.AtLatestKnown;
        }
        return situation.failForward()
                        && situation
                                .plan()
                                .filter(plan -> plan.isIn(InstallPlanPhase.Failed))
                                .isPresent()
                ? SubscriptionState.UpgradeFailed
                : SubscriptionState.UpgradePending;
    }
}
