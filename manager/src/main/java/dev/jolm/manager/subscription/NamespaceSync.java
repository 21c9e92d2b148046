package dev.jolm.manager.subscription;

import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.subscription.ResolvedSubscription;
import dev.jolm.planner.subscription.SubscriptionResolver;
import dev.jolm.resolver.Choice;
import dev.jolm.resolver.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One pass over a namespace: sees that each group of Subscriptions has the plan for what is proposed for it. */
final class NamespaceSync {
    private static final Duration UNPACK_WAIT = Duration.ofSeconds(2);

    /** What every pass and preview works with. */
    record Context(
            Cluster cluster,
            BundleStore store,
            NamespaceScopes scopes,
            BundleUnpacker unpacker,
            DriftReports upkeep,
            Metrics metrics) {}

    private final Context context;
    private final Plans plans;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final Runnable wake;

    NamespaceSync(Context context, Plans plans, List<Subscription> subscriptions, Runnable wake) {
        this.context = context;
        this.plans = plans;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.wake = wake;
    }

    List<Situation> resolveAndPlan(List<CatalogSource> sources) {
        GroupChoice choice = GroupChoice.of(namespace, context.cluster.olm.groups.in(namespace));
        if (choice instanceof GroupChoice.Unusable unusable) {
            return subscriptions.stream()
                    .map(subscription -> withoutGroup(subscription, unusable))
                    .toList();
        }
        OperatorGroup group = ((GroupChoice.Usable) choice).group();
        var resolver = new SubscriptionResolver(
                context.scopes.scopeOf(group, sources), subscriptions, context.cluster.olm.originals(namespace));
        var proposer = new PlanProposer(context, subscriptions, UNPACK_WAIT, wake);
        return proposer.resolve(resolver, context.metrics::resolved).stream()
                .map(proposer::propose)
                .flatMap(proposal -> ensurePlan(proposal, group).stream())
                .toList();
    }

    private Situation withoutGroup(Subscription subscription, GroupChoice.Unusable unusable) {
        Obstacle obstacle = unusable.reason().equals(GroupChoice.NOT_READY)
                ? new Obstacle.Passing(SubscriptionReason.Resolving, unusable.message())
                : new Obstacle.Unresolved(
                        Outcome.Reason.ErrorPreventedResolution, unusable.reason(), unusable.message());
        ClusterServiceVersion csv = context.cluster
                .olm
                .csvs
                .get(namespace, subscription.status().installedCSV())
                .filter(found -> !found.isCopy())
                .orElse(null);
        return situation(
                ResolvedSubscription.unresolved(subscription, csv),
                Optional.of(obstacle),
                plans.keep(List.of(subscription)),
                false);
    }

    private List<Situation> ensurePlan(PlanProposer.Proposal proposal, OperatorGroup group) {
        proposal.group().members().forEach(this::fetchAhead);
        Optional<Obstacle> obstacle = proposal.obstacle();
        Optional<InstallPlan> plan;
        try {
            plan = proposal.undecided() ? plans.keep(proposal.members()) : plans.ensure(proposal, group);
        } catch (BundleUnavailable e) {
            // It was fetched earlier, and has since left both the cache and its registry.
            proposal.releases()
                    .forEach(release -> context.unpacker.forget(release.bundle().catalogKey()));
            obstacle = Optional.of(new Obstacle.UnpackFailed(
                    PlanProposer.UNPACK_FAILED + e.getMessage(), context.cluster.clock.instant()));
            plan = plans.keep(proposal.members());
        }
        return situations(proposal.group().members(), obstacle, plan, group.failsForward());
    }

    /** So that a chain of upgrades does not wait for the registry between its steps. */
    private void fetchAhead(ResolvedSubscription member) {
        Choice upcoming = member.upcoming();
        if (upcoming != null && !member.subscription().needsApproval()) {
            context.unpacker.anticipate(upcoming);
        }
    }

    private List<Situation> situations(
            List<ResolvedSubscription> members,
            Optional<Obstacle> obstacle,
            Optional<InstallPlan> plan,
            boolean failForward) {
        Predicate<ResolvedSubscription> concerned = member -> member.lacksDependency()
                || plan.flatMap(open -> Situation.releaseFor(member.subscription(), open))
                        .isPresent();
        // A plan that has no Subscription of its own to show it is shown by all.
        boolean forAll = members.stream().noneMatch(concerned);
        return members.stream()
                .map(member ->
                        situation(member, obstacle, plan.filter(open -> forAll || concerned.test(member)), failForward))
                .toList();
    }

    private Situation situation(
            ResolvedSubscription standing,
            Optional<Obstacle> obstacle,
            Optional<InstallPlan> plan,
            boolean failForward) {
        return new Situation(
                standing,
                obstacle,
                plan,
                Optional.ofNullable(standing.installed()).flatMap(csv -> context.upkeep.of(csv.key())),
                failForward);
    }
}
