package dev.jolm.manager.csv;

import dev.jolm.kube.Selection;
import dev.jolm.kube.control.Next;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.ConversionSwitch.Removal;
import dev.jolm.manager.install.CsvContext;
import dev.jolm.manager.install.OwnedObjectIndex;
import dev.jolm.manager.webhook.ConversionWebhooks;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.upgrade.UpgradePolicy;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.render.WebhookServerObjects;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Removes what Kubernetes' garbage collector cannot, since a namespaced CSV cannot own it. */
final class Cleanup {
    /** How long a deleted CSV waits for a migration that fails, in case its webhook recovers. */
    private static final Duration MIGRATION_GRACE = Duration.ofMinutes(1);

    private static final Duration RECHECK = Duration.ofSeconds(2);

    private Cleanup() {}

    /** For a CSV that may not run. Its callers go first, so that none is left pointing at no pods. */
    static void stop(CsvContext context) {
        if (ConversionWebhooks.release(context) != Removal.MIGRATING) {
            removeCallers(context);
            context.own(List.of(context.cluster().builtIn.deployments)).forEach(context.writer()::delete);
        }
    }

    /** The finalizer keeps the operator's pods for as long as its conversion webhook is needed to migrate objects. */
    static Next finish(CsvContext context, Consumer<Key> releaseBundleObjects) {
        Cluster cluster = context.cluster();
        ClusterServiceVersion csv = context.csv();
        Removal conversion = ConversionWebhooks.release(context);
        if (conversion == Removal.MIGRATING || (conversion == Removal.BLOCKED && isInGrace(cluster, csv))) {
            return Next.after(RECHECK);
        }
        if (conversion != Removal.DONE) {
            cluster.events()
                    .warning(
                            csv,
                            "ConversionWebhookKept",
                            "objects of its CRDs were not migrated to the storage version, so requests that need conversion"
                                    + " fail until the operator is installed again; see the CRDs' annotations "
                                    + Crd.STORAGE_PROBLEM + ", " + Crd.MIGRATION_SKIPPED + " and "
                                    + UpgradePolicy.MIGRATE_STORAGE);
        }
        releaseBundleObjects.accept(csv.key());
        removeCallers(context);
        rbacElsewhere(cluster, context.ownedObjects(), csv.key()).forEach(context.writer()::delete);
        context.writer()
                .replaceMetadataList(
                        csv,
                        "finalizers",
                        csv.finalizers().stream()
                                .filter(name -> !name.equals(Labels.CSV_FINALIZER))
                                .toList());
        return Next.ON_CHANGE;
    }

    private static boolean isInGrace(Cluster cluster, ClusterServiceVersion csv) {
        return cluster.builtIn.isActive(csv.namespace())
                && Times.parse(csv.text("/metadata/deletionTimestamp"))
                        .filter(since -> cluster.clock.instant().isBefore(since.plus(MIGRATION_GRACE)))
                        .isPresent();
    }

    private static Stream<KubeObject> rbacElsewhere(Cluster cluster, OwnedObjectIndex ownedObjects, Key csv) {
        return ownedObjects
                .of(
                        csv,
                        List.of(cluster.rbac.clusterRoleBindings, cluster.rbac.clusterRoles, cluster.rbac.roleBindings))
                .stream()
                .filter(object -> !object.namespace().equals(csv.namespace())
                        && Labels.owner(object, ClusterServiceVersion.TYPE).equals(Optional.of(Labels.ownerKey(csv))));
    }

    /**
     * For a CSV that went without its finalizer. A webhook or an APIService with no server harms the whole cluster, and a
     * binding gives its permissions to whoever next creates a ServiceAccount of that name.
     */
    static void afterLoss(Cluster cluster, OwnedObjectIndex ownedObjects, Key csv, Consumer<Key> releaseBundleObjects) {
        List<KubeObject> callers = ownedObjects.of(csv, CsvContext.callerKinds(cluster));
        List<KubeObject> rbac = rbacElsewhere(cluster, ownedObjects, csv).toList();
        List<KubeObject> forServing = rbac.stream()
                .filter(object -> object.annotation(WebhookServerObjects.SERVES).isPresent())
                .toList();
        boolean orphans =
                !callers.isEmpty() || !forServing.isEmpty() || rbac.stream().anyMatch(Ownership::isFromBundle);
        if (orphans && !exists(cluster, csv)) {
            Stream.concat(callers.stream(), forServing.stream()).forEach(cluster.writer()::delete);
            releaseBundleObjects.accept(csv);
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

    private static void removeCallers(CsvContext context) {
        context.own(CsvContext.callerKinds(context.cluster())).forEach(context.writer()::delete);
    }
}
