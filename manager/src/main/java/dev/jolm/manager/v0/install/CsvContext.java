package dev.jolm.manager.v0.install;

import dev.jolm.api.KubeObject;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvLineage;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.ClusterContext;
import java.util.List;
import java.util.stream.Stream;

/** A CSV in its cluster, with the permissions that its objects are written with. */
public record CsvContext(
        ClusterContext cluster,
        OwnedObjectIndex ownedObjects,
        ClusterServiceVersion csv,
        CsvLineage lineage,
        ObjectWriter writer) {
    public static CsvContext of(ClusterContext cluster, OwnedObjectIndex ownedObjects, ClusterServiceVersion csv) {
        var lineage = new CsvLineage(
                csv,
                cluster.olm.originals(csv.namespace()),
                one -> ownedObjects.of(one.key(), List.of(cluster.builtIn.deployments)).stream()
                        .anyMatch(deployment -> deployment.owners().contains(OwnerReference.plain(one))));
        return new CsvContext(cluster, ownedObjects, csv, lineage, cluster.writer());
    }

    public CsvContext scopedTo(OperatorGroup group) {
        return new CsvContext(cluster, ownedObjects, csv, lineage, writer.impersonating(group.serviceAccount()));
    }

    /** This CSV and those that it replaces. */
    public List<ClusterServiceVersion> withEarlier() {
        return Stream.concat(Stream.of(csv), lineage.earlier().stream()).toList();
    }

    public List<KubeObject> own(List<ObjectCache<KubeObject>> kinds) {
        return ownedObjects.of(csv.key(), kinds);
    }

    /** Its webhook configurations and APIServices, and then those of the CSVs that it replaces. */
    public List<KubeObject> callers() {
        return withEarlier().stream()
                .flatMap(one -> ownedObjects.of(one.key(), callerKinds(cluster)).stream())
                .toList();
    }

    /** The kinds through which the API server sends requests to an operator, but for CRDs. */
    public static List<ObjectCache<KubeObject>> callerKinds(ClusterContext cluster) {
        return List.of(
                cluster.builtIn.validatingWebhooks, cluster.builtIn.mutatingWebhooks, cluster.builtIn.apiServices);
    }
}
