package dev.jolm.manager.install;

import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.KubeObject;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Lineage;
import java.util.List;
import java.util.stream.Stream;

/** A CSV in its cluster, with the permissions that its objects are written with. */
public record CsvContext(
        Cluster cluster, OwnedObjectIndex ownedObjects, ClusterServiceVersion csv, Lineage lineage, Writer writer) {
    public static CsvContext of(Cluster cluster, OwnedObjectIndex ownedObjects, ClusterServiceVersion csv) {
        var lineage = new Lineage(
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

    public List<KubeObject> own(List<Cache<KubeObject>> kinds) {
        return ownedObjects.of(csv.key(), kinds);
    }

    /** Its webhook configurations and APIServices, and then those of the CSVs that it replaces. */
    public List<KubeObject> callers() {
        return withEarlier().stream()
                .flatMap(one -> ownedObjects.of(one.key(), callerKinds(cluster)).stream())
                .toList();
    }

    /** The kinds through which the API server sends requests to an operator, but for CRDs. */
    public static List<Cache<KubeObject>> callerKinds(Cluster cluster) {
        return List.of(
                cluster.builtIn.validatingWebhooks, cluster.builtIn.mutatingWebhooks, cluster.builtIn.apiServices);
    }
}
