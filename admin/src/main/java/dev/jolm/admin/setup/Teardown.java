package dev.jolm.admin.setup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Labels;
import dev.jolm.model.Types;
import dev.jolm.planner.group.OverridePolicy;
import dev.jolm.planner.group.TrustPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** Takes jolm off a cluster, and leaves operators running. It can be cut short anywhere, and run again. */
public final class Teardown {
    private final Kube kube;
    private final Report report;
    private final boolean dryRun;
    private final SetupWriter changes;
    private final Duration timeout;

    public Teardown(Kube kube, Report report, boolean dryRun, Duration timeout) {
        this.kube = kube;
        this.report = report;
        this.dryRun = dryRun;
        this.changes = new SetupWriter(kube, report, dryRun);
        this.timeout = timeout;
    }

    /** Stops the manager, and removes whatever would block or mislead without it. */
    public void stopManager(String namespace) throws InterruptedException, TimeoutException {
        // First, since an APIService with no server keeps every namespace from being deleted.
        changes.deleteIfOwn(Manifests.packageApi(namespace));
        changes.deleteIfOwn(Manifests.deployment(namespace));
        if (!dryRun) {
            var pods = new ManagerPods(kube, namespace, report);
            new SetupWaiter(timeout, report)
                    .until(
                            "jolm's pods to end",
                            () -> pods.running().stream()
                                    .findFirst()
                                    .map(pod ->
                                            "pod " + pod.name() + " is still on node " + pod.text("/spec/nodeName")));
        }
        delete(Types.LEASE, new Key(namespace, Labels.MANAGER_NAME));
        delete(Types.SECRET, new Key(namespace, "jolm-packages-tls"));
        for (String policy : List.of(OverridePolicy.NAME, TrustPolicy.NAME, TrustPolicy.CONFIG_MAPS)) {
            delete(OverridePolicy.BINDING, Key.cluster(policy));
            delete(OverridePolicy.POLICY, Key.cluster(policy));
        }
        delete(Types.CLUSTER_ROLE, Key.cluster(TrustPolicy.ROLE));
        kube.list(Types.POD, Selection.ALL.labelled("olm.catalogSource").onlyMetadata()).stream()
                .filter(pod -> pod.annotation(Labels.JOLM_PREFIX + "pod-hash").isPresent() && !pod.isDeleting())
                .forEach(pod -> changes.delete(Types.POD, pod));
        new OperatorOrphaner(kube, changes, report).releaseOperators();
    }

    /** The manager's binding goes last, since it tells a later run where jolm was. */
    public void removeAccess(String namespace) {
        changes.deleteIfOwn(Types.CONFIG_MAP.newObject(namespace, ManagerDeployment.CA_NAME));
        List<ObjectNode> access = new ArrayList<>(Manifests.access(namespace));
        Collections.reverse(access);
        access.forEach(changes::deleteIfOwn);
    }

    private void delete(ApiType type, Key key) {
        kube.get(type, key).ifPresent(found -> changes.delete(type, found));
    }
}
