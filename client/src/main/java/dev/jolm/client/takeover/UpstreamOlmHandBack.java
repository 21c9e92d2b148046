package dev.jolm.client.takeover;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.client.setup.ExistingJolmInstallation;
import dev.jolm.client.setup.ManagerUninstaller;
import dev.jolm.client.setup.SetupProgressListener;
import dev.jolm.client.setup.SetupWaiter;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/** Replaces jolm with upstream OLM while operators keep running. It is safe to interrupt and run again. */
public final class UpstreamOlmHandBack {
    /** Administrators edit these, so the ones that exist stay as they are. */
    private static final List<ApiType> CREATED_ONCE =
            List.of(BuiltInTypes.NAMESPACE, OlmConfig.TYPE, OperatorGroup.TYPE, CatalogSource.TYPE);

    private static final Duration UNDO_TIME = Duration.ofSeconds(3);

    private final KubeClient kube;
    private final UpstreamManifests upstream;

    public UpstreamOlmHandBack(KubeClient kube, UpstreamManifests upstream) {
        this.kube = kube;
        this.upstream = upstream;
    }

    /** Writes nothing. Throws {@link InputException} if the cluster cannot be handed back. */
    public UpstreamChangePlan plan() {
        String namespace = upstream.namespace();
        Optional<ExistingJolmInstallation> jolm = ExistingJolmInstallation.on(kube);
        jolm.ifPresent(found -> {
            found.requireNoHelm("uninstall");
            upstream.requireNamespace(found.choices().namespace());
        });
        requireNoOtherUpstream();
        if (jolm.filter(ExistingJolmInstallation::deployed).isEmpty() && ManagerLease.isHeld(kube, namespace)) {
            throw new InputException("a manager that 'jolm setup' did not deploy holds the Lease " + namespace
                    + "/jolm, and would undo the changes; stop it, and try again within a minute");
        }
        UpstreamChangePlan plan = new HandBackPlanner(kube, upstream).plan();
        plan.changes().addAll(installation().changes());
        plan.validate(kube);
        return plan;
    }

    /** @param reviewed a risk that it does not list stops the hand-back before any operator's object is changed */
    public void execute(UpstreamChangePlan reviewed, SetupProgressListener setupListener, Duration timeout)
            throws InterruptedException, TimeoutException {
        var uninstaller = new ManagerUninstaller(kube, setupListener, false, timeout);
        uninstaller.removeManager(upstream.namespace());
        // The manager may have written since the review.
        UpstreamChangePlan plan = new HandBackPlanner(kube, upstream).plan();
        plan.risks().removeAll(reviewed.risks());
        if (!plan.risks().isEmpty()) {
            throw new InputException(
                    "the cluster changed while jolm stopped: " + String.join(". Also: ", plan.risks()));
        }
        plan.execute(kube, setupListener);
        if (!plan.changes().isEmpty()) {
            requireChangesLast();
        }
        // First, because upstream's roles for users have the same names.
        uninstaller.removeAccess(upstream.namespace());
        installation().execute(kube, setupListener);
        new SetupWaiter(timeout, setupListener)
                .until(
                        "upstream OLM",
                        () -> upstream.controllers().stream()
                                .flatMap(wanted -> kube.get(BuiltInTypes.DEPLOYMENT, wanted.key()).stream())
                                .map(DeploymentRolloutChecker::of)
                                .filter(health -> !health.equals(CsvComponentHealth.GOOD))
                                .map(CsvComponentHealth::message)
                                .findFirst());
    }

    /** A manager outside the cluster that holds no Lease shows only by restoring its hashes. A GitOps tool may undo other changes. */
    private void requireChangesLast() throws InterruptedException {
        Thread.sleep(UNDO_TIME.toMillis());
        new HandBackPlanner(kube, upstream)
                .plan().changes().stream()
                        .filter(change -> change.reason().equals(OperatorHandBackPlanner.LABEL_WITH_HASH))
                        .findFirst()
                        .ifPresent(undone -> {
                            throw new InputException("a jolm manager still runs, and has undone the change to "
                                    + undone.kind() + " " + new ObjectKey(undone.namespace(), undone.name())
                                    + "; stop it, and run this again");
                        });
    }

    private void requireNoOtherUpstream() {
        for (KubeObject running : UpstreamOlmInstallation.on(kube).running()) {
            if (upstream.controllers().stream().noneMatch(wanted -> wanted.key().equals(running.key()))) {
                throw new InputException(
                        "upstream OLM already runs as " + running.describe()
                                + ", and the files would start a second one; pass the files that installed it, or scale it to 0");
            }
        }
    }

    /** The controllers come last, so that they start on a finished cluster. */
    private UpstreamChangePlan installation() {
        UpstreamChangePlan plan = UpstreamChangePlan.empty();
        UpstreamOlmInstallation.on(kube).packageServers().stream()
                .filter(Resource::isDeleting)
                .forEach(csv -> finishDeletion(csv, plan));
        Map<String, List<ApiType>> served = new HashMap<>();
        upstream.objects().stream()
                .sorted(Comparator.comparing(UpstreamOlmDetector::isController))
                .forEach(object -> {
                    ApiType type = served.computeIfAbsent(object.gvk().apiVersion(), kube::discover).stream()
                            .filter(one -> one.matches(object.gvk()))
                            .findFirst()
                            .orElseThrow(() -> new InputException("the cluster does not serve the kind of "
                                    + object.describe() + "; remove it from the files, or install its CRD"));
                    if (type.namespaced() && object.namespace().isEmpty()) {
                        throw new InputException(object.describe() + " has no metadata.namespace; add it in the files");
                    }
                    if (!isKept(type, object)) {
                        plan.add("apply", object, "", client -> client.apply(type, object.json()));
                    }
                });
        return plan;
    }

    /** An unfinished take-over leaves it so. Upstream would finish the deletion later, and have no package server. */
    private static void finishDeletion(Resource packageServer, UpstreamChangePlan plan) {
        List<String> others = new ArrayList<>(packageServer.finalizers());
        others.remove(Labels.CSV_FINALIZER);
        plan.patch(
                ClusterServiceVersion.TYPE,
                packageServer,
                "finish its deletion, so that it can be created again",
                Json.object().set("metadata", Json.object().set("finalizers", Json.tree(others))));
    }

    /** A second OperatorGroup, under any name, would stop every operator in its namespace. */
    private boolean isKept(ApiType type, KubeObject object) {
        if (OperatorGroup.TYPE.matches(object.gvk())) {
            return !kube.list(type, ListOptions.in(object.namespace())).isEmpty();
        }
        return CREATED_ONCE.stream().anyMatch(once -> once.matches(object.gvk()))
                && kube.get(type, object.key()).isPresent();
    }
}
