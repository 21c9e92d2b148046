package dev.jolm.cli.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.catalog.Bundle;
import dev.jolm.client.install.InstallWatcher;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.OperatorChangeResult.Ending;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.rules.BundleChecker;
import dev.jolm.engine.crd.CrdUpgradeForecast;
import dev.jolm.engine.crd.ReleaseCrds;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.kube.KubeClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Installs the old release, creates its examples, upgrades, and decides whether a cluster in use would have. */
final class UpgradeTrial {
    private static final int SHOWN = 3;

    private final KubeClient kube;
    private final TryCommandPlan tryPlan;
    private final String added;
    private final Consumer<String> steps;
    private final ExampleSurvivalCheck examples;
    private boolean upgrading;

    /** @param added the release that is added to a published catalog; empty if there is none */
    UpgradeTrial(
            KubeClient kube, TryCommandPlan tryPlan, String added, Consumer<String> steps, Consumer<String> warnings) {
        this.kube = kube;
        this.tryPlan = tryPlan;
        this.added = added;
        this.steps = steps;
        this.examples = new ExampleSurvivalCheck(kube, warnings);
    }

    /** @param follow waits for the result of a change */
    OperatorChangeResult run(Function<InstallWatcher, OperatorChangeResult> follow) {
        String namespace = tryPlan.forecast().placement().namespace();
        ObjectNode pinned = tryPlan.request().subscription(namespace).json();
        pinned.withObject("/metadata/annotations")
                .put(UpgradeAnnotations.VERSION, tryPlan.path().get(0).version().toString());
        // One watcher follows both stages, because only the first shows which operators are dependencies.
        InstallWatcher watcher = InstallWatcher.start(kube, Subscription.of(pinned));
        OperatorChangeResult installed = follow.apply(watcher);
        if (!installed.succeeded()) {
            return installed;
        }
        createExamples(new ObjectKey(namespace, installed.operators().get(0).csv()));
        upgrading = true;
        Subscription unpinned = tryPlan.request().subscription(namespace);
        kube.apply(Subscription.TYPE, unpinned.json());
        OperatorChangeResult upgraded = follow.apply(watcher);
        if (!upgraded.succeeded()) {
            return upgraded;
        }
        boolean moved = !upgraded.operators()
                .get(0)
                .csv()
                .equals(installed.operators().get(0).csv());
        // Without an upgrade there is nothing to verify, and the report warns that the head was not reached.
        return heldBack(unpinned.key(), upgraded).orElseGet(() -> moved ? verify(upgraded) : upgraded);
    }

    /** The Subscription stays ready when the next release is invalid or would drop values. */
    private Optional<OperatorChangeResult> heldBack(ObjectKey subscription, OperatorChangeResult upgraded) {
        Map<String, Ending> endings = Map.of(
                InstallPlanApprovalHold.FIELDS_IN_USE,
                Ending.RequiresApproval,
                UpgradeHeldBackNote.Reason.InvalidRelease.name(),
                Ending.Failed);
        return kube.get(Subscription.TYPE, subscription)
                .flatMap(live -> Subscription.of(live.json()).condition(SubscriptionConditionType.UpgradeHeldBack))
                .flatMap(held -> Optional.ofNullable(endings.get(held.reason()))
                        .map(ending -> upgraded.as(ending, held.reason(), held.message())));
    }

    /** Whether the old release was installed. */
    boolean reachedUpgrade() {
        return upgrading;
    }

    List<String> examples() {
        return examples.names();
    }

    private void createExamples(ObjectKey release) {
        Set<String> converted = new HashSet<>();
        Map<String, Set<String>> storageVersions = new HashMap<>();
        tryPlan.path()
                .forEach(bundle -> ReleaseCrds.of(bundle)
                        .ifPresent(shipped -> shipped.crds().forEach((name, crd) -> {
                            storageVersions
                                    .computeIfAbsent(name, unused -> new HashSet<>())
                                    .add(crd.storageVersion());
                            if (shipped.converts(crd)) {
                                converted.add(name);
                            }
                        })));
        examples.create(
                ClusterServiceVersion.of(kube.get(ClusterServiceVersion.TYPE, release)
                        .orElseThrow()
                        .json()),
                crd -> converted.contains(crd.name())
                        && storageVersions.getOrDefault(crd.name(), Set.of()).size() > 1);
        steps.accept(
                examples().isEmpty()
                        ? "Created no example of " + release.name() + ", so only its CRDs' schemas test the upgrade"
                        : "Created the examples of " + release.name() + ": "
                                + UntrustedTextFormatter.list(examples(), SHOWN));
    }

    private OperatorChangeResult verify(OperatorChangeResult upgraded) {
        List<String> losses = examples.losses();
        if (!losses.isEmpty()) {
            return upgraded.as(
                    Ending.Failed,
                    "ExamplesLost",
                    "after the upgrade, " + UntrustedTextFormatter.list(losses, SHOWN) + "; "
                            + CrdUpgradeForecast.REMEDY);
        }
        if (!examples().isEmpty()) {
            steps.accept("The examples are intact");
        }
        return refusal(tryPlan.pathTo(upgraded.operators().get(0).csv()))
                .map(message -> upgraded.as(Ending.Failed, InstallPlanProblem.Reason.UnsafeCrdChange.name(), message))
                .orElse(upgraded);
    }

    /** Users set fields that no example sets, so the schemas are compared too. */
    private Optional<String> refusal(List<Bundle> path) {
        Optional<ReleaseCrds> previous = Optional.empty();
        for (Bundle bundle : path) {
            Optional<ReleaseCrds> next = ReleaseCrds.of(bundle);
            Optional<String> refusal = previous.flatMap(from -> next.flatMap(to -> refusal(from, to)));
            if (refusal.isPresent()) {
                return refusal;
            }
            previous = next;
        }
        return Optional.empty();
    }

    private Optional<String> refusal(ReleaseCrds from, ReleaseCrds to) {
        boolean published =
                !added.isEmpty() && !List.of(from.csv().name(), to.csv().name()).contains(added);
        if (published || BundleChecker.silences(to.csv(), CheckRule.CRD_UPGRADE_REFUSED)) {
            return Optional.empty();
        }
        return CrdUpgradeForecast.between(from, to).stream()
                .filter(forecast -> !forecast.refusals().isEmpty())
                .findFirst()
                .map(forecast -> "a cluster that uses more of CRD " + forecast.crd()
                        + " than the examples do refuses the upgrade from "
                        + from.csv().name() + " to " + to.csv().name() + ": "
                        + UntrustedTextFormatter.list(forecast.refusals(), SHOWN) + "; " + CrdUpgradeForecast.REMEDY);
    }
}
