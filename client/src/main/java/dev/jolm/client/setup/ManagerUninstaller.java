package dev.jolm.client.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.group.ApproverAdmissionPolicy;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Removes jolm from a cluster and leaves operators running. It is safe to interrupt and run again. */
public final class ManagerUninstaller {
    private final KubeClient kube;
    private final SetupProgressListener setupListener;
    private final boolean dryRun;
    private final SetupObjectWriter changes;
    private final Duration timeout;

    public ManagerUninstaller(KubeClient kube, SetupProgressListener setupListener, boolean dryRun, Duration timeout) {
        this.kube = kube;
        this.setupListener = setupListener;
        this.dryRun = dryRun;
        this.changes = new SetupObjectWriter(kube, setupListener, dryRun);
        this.timeout = timeout;
    }

    /** Removes the manager, and lets operators be deleted without any OLM. */
    public void stopManager(String namespace) throws InterruptedException, TimeoutException {
        removeManager(namespace);
        new TeardownFinalizerRemover(kube, changes, setupListener).releaseOperators();
    }

    /** Stops the manager, and deletes the objects that would block requests or be misleading without it. */
    public void removeManager(String namespace) throws InterruptedException, TimeoutException {
        // First, because an unavailable APIService blocks the deletion of every namespace.
        changes.deleteIfOwn(SetupManifests.packageApi(namespace));
        changes.deleteIfOwn(SetupManifests.deployment(namespace));
        if (!dryRun) {
            var pods = new ManagerPodDiagnostics(kube, namespace, setupListener);
            new SetupWaiter(timeout, setupListener)
                    .until(
                            "jolm's pods to terminate",
                            () -> pods.running().stream()
                                    .findFirst()
                                    .map(pod ->
                                            "pod " + pod.name() + " is still on node " + pod.text("/spec/nodeName")));
        }
        delete(BuiltInTypes.LEASE, new ObjectKey(namespace, Labels.MANAGER_NAME));
        delete(BuiltInTypes.SECRET, new ObjectKey(namespace, "jolm-packages-tls"));
        for (String policy : List.of(
                ConditionOverrideAdmissionPolicy.NAME,
                ApproverAdmissionPolicy.NAME,
                TrustedInstallerAdmissionPolicies.NAME,
                TrustedInstallerAdmissionPolicies.CONFIG_MAPS)) {
            delete(ConditionOverrideAdmissionPolicy.BINDING, ObjectKey.cluster(policy));
            delete(ConditionOverrideAdmissionPolicy.POLICY, ObjectKey.cluster(policy));
        }
        delete(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster(TrustedInstallerAdmissionPolicies.ROLE));
        kube
                .list(
                        BuiltInTypes.POD,
                        ListOptions.ALL.labelled("olm.catalogSource").onlyMetadata())
                .stream()
                .filter(pod -> pod.annotation(Labels.JOLM_PREFIX + "pod-hash").isPresent() && !pod.isDeleting())
                .forEach(pod -> changes.delete(BuiltInTypes.POD, pod));
    }

    /** Deletes the manager's ClusterRoleBinding last, because a later run uses it to find jolm's namespace. */
    public void removeAccess(String namespace) {
        changes.deleteIfOwn(BuiltInTypes.CONFIG_MAP.newObject(namespace, ManagerDeploymentConverter.CA_NAME));
        List<ObjectNode> access = new ArrayList<>(SetupManifests.access(namespace));
        Collections.reverse(access);
        access.forEach(changes::deleteIfOwn);
    }

    private void delete(ApiType type, ObjectKey key) {
        kube.get(type, key).ifPresent(found -> changes.delete(type, found));
    }
}
