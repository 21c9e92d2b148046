package dev.jolm.manager.csv;

import dev.jolm.kube.Selection;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.install.Holdings;
import dev.jolm.manager.install.Release;
import dev.jolm.manager.webhook.CrdConversions;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.api.ClusterServiceVersion;
import java.util.List;
import java.util.Optional;

/** Removes what Kubernetes' garbage collector cannot, since a namespaced CSV cannot own it. */
final class Cleanup {
    private Cleanup() {}

    /** For a CSV that may not run. Its callers go first, so that none is left pointing at no pods. */
    static void stop(Release release) {
        removeCallers(release);
        release.own(List.of(release.cluster().deployments)).forEach(release.writer()::delete);
    }

    static void finish(Release release) {
        Cluster cluster = release.cluster();
        ClusterServiceVersion csv = release.csv();
        removeCallers(release);
        release.own(List.of(cluster.clusterRoleBindings, cluster.clusterRoles, cluster.roleBindings)).stream()
                .filter(object -> !object.namespace().equals(csv.namespace())
                        && Labels.owner(object, ClusterServiceVersion.TYPE)
                                .equals(Optional.of(Labels.ownerKey(csv.key()))))
                .forEach(release.writer()::delete);
        release.writer()
                .replaceMetadataList(
                        csv,
                        "finalizers",
                        csv.finalizers().stream()
                                .filter(name -> !name.equals(Labels.CSV_FINALIZER))
                                .toList());
    }

    /** For a CSV that went without its finalizer: a webhook or an APIService with no server harms the whole cluster. */
    static void afterLoss(Cluster cluster, Holdings holdings, Key csv) {
        List<KubeObject> orphans = holdings.of(csv, Release.callerKinds(cluster));
        if (!orphans.isEmpty() && !exists(cluster, csv)) {
            orphans.forEach(cluster.writer()::delete);
        }
    }

    /** Asks the server, since the watch of CSVs may lag behind that of their objects. */
    private static boolean exists(Cluster cluster, Key csv) {
        return csv.namespace().isEmpty()
                || cluster
                        .kube()
                        .list(
                                ClusterServiceVersion.TYPE,
                                Selection.in(csv.namespace())
                                        .labelled("!" + Labels.COPIED_FROM)
                                        .onlyMetadata())
                        .stream()
                        .anyMatch(found -> Labels.ownerKey(found.key()).equals(Labels.ownerKey(csv)));
    }

    private static void removeCallers(Release release) {
        CrdConversions.release(release);
        release.own(Release.callerKinds(release.cluster())).forEach(release.writer()::delete);
    }
}
