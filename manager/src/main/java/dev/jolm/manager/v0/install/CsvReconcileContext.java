package dev.jolm.manager.v0.install;

import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;

/** One reconcile of a CSV: the CSV, the caches that its objects are read from, and the writer for those objects. */
public record CsvReconcileContext(
        OlmCaches olm,
        RbacCaches rbac,
        KubernetesKindCaches builtIn,
        CacheRegistry cacheRegistry,
        KubeClient kube,
        Clock clock,
        CsvOwnedObjectIndex ownedObjects,
        ClusterServiceVersion csv,
        CsvReplacementRelations lineage,
        ObjectWriter writer) {

    /** A context that writes as the OperatorGroup's ServiceAccount, if it has one. */
    public CsvReconcileContext scopedTo(OperatorGroup group) {
        return new CsvReconcileContext(
                olm,
                rbac,
                builtIn,
                cacheRegistry,
                kube,
                clock,
                ownedObjects,
                csv,
                lineage,
                writer.impersonating(group.serviceAccount()));
    }

    /** This CSV and those that it replaces. */
    public List<ClusterServiceVersion> withEarlier() {
        return Stream.concat(Stream.of(csv), lineage.earlier().stream()).toList();
    }

    public List<KubeObject> owned(List<ObjectCache<KubeObject>> kinds) {
        return ownedObjects.of(csv.key(), kinds);
    }

    /** The webhook configurations and APIServices of this CSV, followed by those of the CSVs that it replaces. */
    public List<KubeObject> webhooksAndApiServices() {
        return withEarlier().stream()
                .flatMap(one -> ownedObjects.of(one.key(), webhookAndApiServiceCaches(builtIn)).stream())
                .toList();
    }

    /** The kinds, other than CRDs, that make the API server call an operator. */
    public static List<ObjectCache<KubeObject>> webhookAndApiServiceCaches(KubernetesKindCaches builtIn) {
        return List.of(builtIn.validatingWebhooks, builtIn.mutatingWebhooks, builtIn.apiServices);
    }
}
