package dev.jolm.manager.v0.subscription;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.group.OperatorGroupChoice;
import dev.jolm.engine.resolve.BundleChoice;
import dev.jolm.engine.resolve.ResolutionOutcome;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.v0.bundle.DriftReports;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One pass over a namespace: sees that each group of Subscriptions has the plan for what is proposed for it. */
final class NamespaceSync {
    private static final Duration UNPACK_WAIT = Duration.ofSeconds(2);

    /** What every pass and preview works with. */
    record Context(
            OlmCaches olm,
            RbacCaches rbac,
            Clock clock,
            BundleStore store,
            NamespaceScopes scopes,
            BundleUnpacker unpacker,
            DriftReports upkeep,
            ManagerMetrics metrics) {}

    private final Context context;
    private final NamespaceInstallPlans plans;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final Runnable wake;

    NamespaceSync(Context context, NamespaceInstallPlans plans, List<Subscription> subscriptions, Runnable wake) {
        this.context = context;
        this.plans = plans;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.wake = wake;
    }

    List<SubscriptionSyncResult> resolveAndPlan(List<CatalogSource> sources) {
        OperatorGroupChoice choice =
                OperatorGroupChoice.of(namespace, context.olm().groups.in(namespace));
        if (choice instanceof OperatorGroupChoice.Unusable unusable) {
            return subscriptions.stream()
                    .map(subscription -> withoutGroup(subscription, unusable))
                    .toList();
        }
        OperatorGroup group = ((OperatorGroupChoice.Usable) choice).group();
        var resolver = new SubscriptionResolver(
                context.scopes.scopeOf(group, sources),
                subscriptions,
                context.olm().originals(namespace));
        var proposer = new PlanProposer(context, subscriptions, UNPACK_WAIT, wake);
        return proposer.resolve(resolver, context.metrics::resolved).stream()
                .map(proposer::propose)
                .flatMap(proposal -> ensurePlan(proposal, group).stream())
                .toList();
    }

    private SubscriptionSyncResult withoutGroup(Subscription subscription, OperatorGroupChoice.Unusable unusable) {
        InstallPlanBlocker planBlocker = unusable.reason().equals(OperatorGroupChoice.NOT_READY)
                ? new InstallPlanBlocker.Passing(SubscriptionReason.Resolving, unusable.message())
                : new InstallPlanBlocker.Unresolved(
                        ResolutionOutcome.Reason.ErrorPreventedResolution, unusable.reason(), unusable.message());
        ClusterServiceVersion csv = context.olm()
                .csvs
                .get(namespace, subscription.status().installedCSV())
                .filter(found -> !found.isCopy())
                .orElse(null);
        return situation(
                ResolvedSubscription.unresolved(subscription, csv),
                Optional.of(planBlocker),
                plans.keep(List.of(subscription)),
                false);
    }

    private List<SubscriptionSyncResult> ensurePlan(PlanProposer.Proposal proposal, OperatorGroup group) {
        proposal.group().members().forEach(this::fetchAhead);
        Optional<InstallPlanBlocker> planBlocker = proposal.obstacle();
        Optional<InstallPlan> plan;
        try {
            plan = proposal.undecided() ? plans.keep(proposal.members()) : plans.ensure(proposal, group);
        } catch (BundleUnavailableException e) {
            // It was fetched earlier, and has since left both the cache and its registry.
            proposal.releases()
                    .forEach(release -> context.unpacker.forget(release.bundle().catalogKey()));
            planBlocker = Optional.of(new InstallPlanBlocker.UnpackFailed(
                    PlanProposer.UNPACK_FAILED + e.getMessage(), context.clock().instant()));
            plan = plans.keep(proposal.members());
        }
        return situations(proposal.group().members(), planBlocker, plan, group.failsForward());
    }

    /** So that a chain of upgrades does not wait for the registry between its steps. */
    private void fetchAhead(ResolvedSubscription member) {
        BundleChoice upcoming = member.upcoming();
        if (upcoming != null && !member.subscription().needsApproval()) {
            context.unpacker.anticipate(upcoming);
        }
    }

    private List<SubscriptionSyncResult> situations(
            List<ResolvedSubscription> members,
            Optional<InstallPlanBlocker> planBlocker,
            Optional<InstallPlan> plan,
            boolean failForward) {
        Predicate<ResolvedSubscription> concerned = member -> member.lacksDependency()
                || plan.flatMap(open -> SubscriptionSyncResult.releaseFor(member.subscription(), open))
                        .isPresent();
        // A plan that has no Subscription of its own to show it is shown by all.
        boolean forAll = members.stream().noneMatch(concerned);
        return members.stream()
                .map(member -> situation(
                        member, planBlocker, plan.filter(open -> forAll || concerned.test(member)), failForward))
                .toList();
    }

    private SubscriptionSyncResult situation(
            ResolvedSubscription standing,
            Optional<InstallPlanBlocker> planBlocker,
            Optional<InstallPlan> plan,
            boolean failForward) {
        return new SubscriptionSyncResult(
                standing,
                planBlocker,
                plan,
                Optional.ofNullable(standing.installed()).flatMap(csv -> context.upkeep.of(csv.key())),
                failForward);
    }
}
