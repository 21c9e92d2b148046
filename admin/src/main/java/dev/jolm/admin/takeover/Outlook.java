package dev.jolm.admin.takeover;

import dev.jolm.model.Key;
import dev.jolm.model.Version;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.planner.subscription.ResolvedGroup;
import dev.jolm.planner.subscription.UpgradeSimulator;
import dev.jolm.planner.upstream.UpstreamRelease;
import dev.jolm.planner.upstream.WaitingPlan;
import dev.jolm.resolver.Outcome;
import dev.jolm.resolver.VisibleCatalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What jolm will do in one namespace once it has taken over. Bundles are not pulled, so their own needs are not weighed. */
final class Outlook {
    private static final int MAX_STEPS = 100;

    private final List<Survey.Change> changes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final String namespace;
    private final Inventory inventory;
    private final List<Subscription> subscriptions;
    private final List<WaitingPlan> waiting;

    Outlook(String namespace, Inventory inventory, List<VisibleCatalog> catalogs, Version kubeVersion) {
        this.namespace = namespace;
        this.inventory = inventory;
        this.subscriptions = Inventory.in(namespace, inventory.subscriptions());
        this.waiting = Inventory.in(namespace, inventory.plans()).stream()
                .flatMap(plan -> WaitingPlan.of(plan, subscriptions).stream())
                .toList();
        GroupChoice choice = GroupChoice.of(namespace, Inventory.in(namespace, inventory.groups()));
        if (choice instanceof GroupChoice.Usable usable) {
            foresee(NamespaceScope.of(usable.group(), catalogs, any -> inventory.csvs(), kubeVersion, Instant.now()));
        } else if (choice instanceof GroupChoice.Unusable unusable) {
            warnings.add("nothing is installed or upgraded in namespace " + namespace + ": " + unusable.message());
        }
    }

    List<Survey.Change> changes() {
        return changes;
    }

    List<String> warnings() {
        return warnings;
    }

    /** What is due now, and the upgrades that follow from it with no approval. */
    private void foresee(NamespaceScope scope) {
        UpgradeSimulator.UpgradePath path = new UpgradeSimulator(
                        scope,
                        subscriptions,
                        Inventory.in(namespace, inventory.csvs()),
                        UpgradeSimulator.Bundles.FROM_CATALOGS)
                .run(Outlook::isAutomatic, MAX_STEPS);
        path.rounds().get(0).forEach(this::addDue);
        path.steps().stream()
                .skip(1)
                .flatMap(List::stream)
                .filter(Outlook::isAutomatic)
                .flatMap(group -> group.outcome().choices().stream())
                .forEach(choice -> changes.add(
                        new Survey.Change(new Key(namespace, choice.bundle().name()), Survey.Fate.STARTS, "")));
    }

    private static boolean isAutomatic(ResolvedGroup group) {
        return group.subscriptions().stream()
                .noneMatch(one -> one.needsApproval() || UpgradePolicy.holdsNewPermissions(one));
    }

    private void addDue(ResolvedGroup group) {
        List<Subscription> members = group.subscriptions();
        if (group.outcome() instanceof Outcome.Solved solved) {
            add(solved.choices().stream().map(choice -> choice.bundle().name()).toList(), members);
        } else if (group.outcome() instanceof Outcome.Failed failed) {
            if (failed.awaited().isEmpty()) {
                warnings.add(members.get(0).describe() + " will not resolve: " + failed.message());
            } else {
                // Its catalog could not be read from here, so upstream's plan is all there is to go by.
                add(
                        waiting.stream()
                                .flatMap(plan -> UpstreamRelease.of(plan.plan()).stream())
                                .filter(release -> members.stream().anyMatch(release::isFor))
                                .map(UpstreamRelease::name)
                                .toList(),
                        members);
            }
        }
    }

    private void add(List<String> releases, List<Subscription> members) {
        // As when an interrupted take-over is run again.
        Optional<InstallPlan> adopted = Inventory.in(namespace, inventory.plans()).stream()
                .filter(plan -> !plan.spec().approved()
                        && !Steps.releases(plan.status()).isEmpty()
                        && Set.copyOf(plan.spec().clusterServiceVersionNames()).equals(Set.copyOf(releases)))
                .findFirst();
        Optional<WaitingPlan> planned = waiting.stream()
                .filter(plan ->
                        plan.plan().spec().clusterServiceVersionNames().stream().anyMatch(releases::contains))
                .findFirst();
        Survey.Fate fate = adopted.isPresent() ? Survey.Fate.KEEPS_WAITING : fate(releases, members, planned);
        String name = adopted.or(() -> planned.map(WaitingPlan::plan))
                .map(InstallPlan::name)
                .orElse("");
        releases.forEach(release -> changes.add(new Survey.Change(new Key(namespace, release), fate, name)));
    }

    private Survey.Fate fate(List<String> releases, List<Subscription> members, Optional<WaitingPlan> planned) {
        if (planned.filter(plan -> plan.plan().spec().approved()).isPresent()) {
            return Survey.Fate.STARTS;
        }
        if (members.stream().anyMatch(Subscription::needsApproval)) {
            return planned.filter(plan -> Set.copyOf(plan.names()).equals(Set.copyOf(releases)))
                            .isPresent()
                    ? Survey.Fate.KEEPS_WAITING
                    : Survey.Fate.WAITS_ANEW;
        }
        return planned.isPresent() || subscriptions.stream().anyMatch(Subscription::needsApproval)
                ? Survey.Fate.RELEASED
                : Survey.Fate.STARTS;
    }
}
