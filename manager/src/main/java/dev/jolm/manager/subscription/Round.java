package dev.jolm.manager.subscription;

import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.manager.bundle.UpkeepReports;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.resolver.Choice;
import dev.jolm.resolver.Outcome;
import dev.jolm.resolver.Standing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One pass over a namespace: sees that each group of Subscriptions has the plan for what is proposed for it. */
final class Round {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** What every round works with. */
    record Tools(
            Cluster cluster, Surroundings surroundings, Unpacker unpacker, UpkeepReports upkeep, Metrics metrics) {}

    private final Tools tools;
    private final Plans plans;
    private final String namespace;
    private final List<Subscription> subscriptions;
    private final Runnable wake;

    Round(Tools tools, Plans plans, List<Subscription> subscriptions, Runnable wake) {
        this.tools = tools;
        this.plans = plans;
        this.namespace = subscriptions.get(0).namespace();
        this.subscriptions = subscriptions;
        this.wake = wake;
    }

    List<Situation> run(List<CatalogSource> sources) {
        GroupChoice choice = GroupChoice.of(namespace, tools.cluster.groups.in(namespace));
        if (choice instanceof GroupChoice.Unusable unusable) {
            return subscriptions.stream()
                    .map(subscription -> withoutGroup(subscription, unusable))
                    .toList();
        }
        OperatorGroup group = ((GroupChoice.Usable) choice).group();
        return new Proposals(tools, subscriptions, PATIENCE, wake)
                .in(group, sources, tools.metrics::resolved).stream()
                        .flatMap(proposal -> act(proposal, group).stream())
                        .toList();
    }

    private Situation withoutGroup(Subscription subscription, GroupChoice.Unusable unusable) {
        Obstacle obstacle = unusable.reason().equals(GroupChoice.NOT_READY)
                ? new Obstacle.Passing(SubscriptionReason.Resolving, unusable.message())
                : new Obstacle.Unresolved(
                        Outcome.Reason.ErrorPreventedResolution, unusable.reason(), unusable.message());
        ClusterServiceVersion csv = tools.cluster.originals(namespace).stream()
                .filter(found -> found.name().equals(subscription.status().installedCSV()))
                .findFirst()
                .orElse(null);
        return situation(
                Standing.unresolved(subscription, csv),
                Optional.of(obstacle),
                plans.keep(List.of(subscription)),
                false);
    }

    private List<Situation> act(Proposal proposal, OperatorGroup group) {
        proposal.group().members().forEach(this::fetchAhead);
        Optional<Obstacle> obstacle = proposal.obstacle();
        Optional<InstallPlan> plan;
        try {
            plan = proposal.undecided() ? plans.keep(proposal.members()) : plans.ensure(proposal, group);
        } catch (BundleUnavailable e) {
            // It was fetched earlier, and has since left both the cache and its registry.
            proposal.releases()
                    .forEach(release -> tools.unpacker.forget(release.bundle().catalogKey()));
            obstacle = Optional.of(
                    new Obstacle.UnpackFailed(Proposals.UNPACK_FAILED + e.getMessage(), tools.cluster.now()));
            plan = plans.keep(proposal.members());
        }
        return situations(proposal.group().members(), obstacle, plan, group.failsForward());
    }

    /** So that a chain of upgrades does not wait for the registry between its steps. */
    private void fetchAhead(Standing member) {
        Choice upcoming = member.upcoming();
        if (upcoming != null && !member.subscription().needsApproval()) {
            tools.unpacker.anticipate(upcoming);
        }
    }

    private List<Situation> situations(
            List<Standing> members, Optional<Obstacle> obstacle, Optional<InstallPlan> plan, boolean failForward) {
        Predicate<Standing> concerned = member -> member.lacksDependency()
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
            Standing standing, Optional<Obstacle> obstacle, Optional<InstallPlan> plan, boolean failForward) {
        return new Situation(
                standing,
                obstacle,
                plan,
                Optional.ofNullable(standing.installed()).flatMap(csv -> tools.upkeep.of(csv.key())),
                failForward);
    }
}
