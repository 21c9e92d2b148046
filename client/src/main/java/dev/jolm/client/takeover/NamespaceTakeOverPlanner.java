package dev.jolm.client.takeover;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.subscription.ResolvedSubscriptionGroup;
import dev.jolm.engine.subscription.UpgradeSimulator;
import dev.jolm.engine.upstream.PendingUpstreamInstallPlan;
import dev.jolm.engine.upstream.UpstreamInstallPlanBundle;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What jolm will do in one namespace after the take-over. Bundles are not pulled, so requirements found only in them
 * are not checked.
 */
final class NamespaceTakeOverPlanner {
    private static final int MAX_STEPS = 100;

    private final List<TakeOverPlan.Change> changes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final String namespace;
    private final OlmObjectsSnapshot olmObjects;
    private final List<Subscription> subscriptions;
    private final List<PendingUpstreamInstallPlan> waiting;

    NamespaceTakeOverPlanner(
            String namespace, OlmObjectsSnapshot olmObjects, List<VisibleCatalog> catalogs, Version kubeVersion) {
        this.namespace = namespace;
        this.olmObjects = olmObjects;
        this.subscriptions = OlmObjectsSnapshot.in(namespace, olmObjects.subscriptions());
        this.waiting = OlmObjectsSnapshot.in(namespace, olmObjects.plans()).stream()
                .flatMap(plan -> PendingUpstreamInstallPlan.of(plan, subscriptions).stream())
                .toList();
        OperatorGroupLookupResult choice =
                OperatorGroupLookupResult.of(namespace, OlmObjectsSnapshot.in(namespace, olmObjects.groups()));
        if (choice instanceof OperatorGroupLookupResult.Usable usable) {
            predictChanges(NamespaceResolutionScope.of(
                    usable.group(), catalogs, any -> olmObjects.csvs(), kubeVersion, Instant.now()));
        } else if (choice instanceof OperatorGroupLookupResult.Unusable unusable) {
            warnings.add("nothing will be installed or upgraded in namespace " + namespace + ": " + unusable.message());
        }
    }

    List<TakeOverPlan.Change> changes() {
        return changes;
    }

    List<String> warnings() {
        return warnings;
    }

    /** Finds the pending installs and upgrades, and the upgrades that follow them without approval. */
    private void predictChanges(NamespaceResolutionScope scope) {
        UpgradeSimulator.UpgradePath path = new UpgradeSimulator(
                        scope,
                        subscriptions,
                        OlmObjectsSnapshot.in(namespace, olmObjects.csvs()),
                        UpgradeSimulator.Bundles.FROM_CATALOGS)
                .run(NamespaceTakeOverPlanner::isAutomatic, MAX_STEPS);
        path.rounds().get(0).forEach(this::addPending);
        path.steps().stream()
                .skip(1)
                .flatMap(List::stream)
                .filter(NamespaceTakeOverPlanner::isAutomatic)
                .flatMap(group -> group.outcome().choices().stream())
                .forEach(choice -> changes.add(new TakeOverPlan.Change(
                        new ObjectKey(namespace, choice.bundle().name()), TakeOverPlan.Effect.STARTS, "")));
    }

    private static boolean isAutomatic(ResolvedSubscriptionGroup group) {
        return group.subscriptions().stream()
                .noneMatch(one -> one.needsApproval() || UpgradeAnnotations.holdsNewPermissions(one));
    }

    private void addPending(ResolvedSubscriptionGroup group) {
        List<Subscription> members = group.subscriptions();
        if (group.outcome() instanceof GroupResolutionOutcome.Solved solved) {
            add(solved.choices().stream().map(choice -> choice.bundle().name()).toList(), members);
        } else if (group.outcome() instanceof GroupResolutionOutcome.Failed failed) {
            if (failed.awaited().isEmpty()) {
                warnings.add(members.get(0).describe() + " will not resolve: " + failed.message());
            } else {
                // Its catalog could not be read from this machine, so rely on upstream's InstallPlan.
                add(
                        waiting.stream()
                                .flatMap(plan -> UpstreamInstallPlanBundle.of(plan.plan()).stream())
                                .filter(release -> members.stream().anyMatch(release::isFor))
                                .map(UpstreamInstallPlanBundle::name)
                                .toList(),
                        members);
            }
        }
    }

    private void add(List<String> releases, List<Subscription> members) {
        // This happens when an interrupted take-over is run again.
        Optional<InstallPlan> adopted = OlmObjectsSnapshot.in(namespace, olmObjects.plans()).stream()
                .filter(plan -> !plan.spec().approved()
                        && !InstallPlanStepConverter.releases(plan.status()).isEmpty()
                        && Set.copyOf(plan.spec().clusterServiceVersionNames()).equals(Set.copyOf(releases)))
                .findFirst();
        Optional<PendingUpstreamInstallPlan> planned = waiting.stream()
                .filter(plan ->
                        plan.plan().spec().clusterServiceVersionNames().stream().anyMatch(releases::contains))
                .findFirst();
        TakeOverPlan.Effect effect =
                adopted.isPresent() ? TakeOverPlan.Effect.KEEPS_WAITING : effect(releases, members, planned);
        String name = adopted.or(() -> planned.map(PendingUpstreamInstallPlan::plan))
                .map(InstallPlan::name)
                .orElse("");
        releases.forEach(
                release -> changes.add(new TakeOverPlan.Change(new ObjectKey(namespace, release), effect, name)));
    }

    private TakeOverPlan.Effect effect(
            List<String> releases, List<Subscription> members, Optional<PendingUpstreamInstallPlan> planned) {
        if (planned.filter(plan -> plan.plan().spec().approved()).isPresent()) {
            return TakeOverPlan.Effect.STARTS;
        }
        if (members.stream().anyMatch(Subscription::needsApproval)) {
            return planned.filter(plan -> Set.copyOf(plan.names()).equals(Set.copyOf(releases)))
                            .isPresent()
                    ? TakeOverPlan.Effect.KEEPS_WAITING
                    : TakeOverPlan.Effect.NEEDS_NEW_APPROVAL;
        }
        return planned.isPresent() || subscriptions.stream().anyMatch(Subscription::needsApproval)
                ? TakeOverPlan.Effect.RELEASED
                : TakeOverPlan.Effect.STARTS;
    }
}
