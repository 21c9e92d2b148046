package dev.jolm.manager.v0.csv;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTime;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.UpgradePolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.plan.ObjectOwnership;
import dev.jolm.engine.render.WebhookServerObjects;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.ClusterContext;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher.Removal;
import dev.jolm.manager.v0.install.CsvContext;
import dev.jolm.manager.v0.install.OwnedObjectIndex;
import dev.jolm.manager.v0.webhook.ConversionWebhooks;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Removes what Kubernetes' garbage collector cannot, since a namespaced CSV cannot own it. */
final class CsvCleanup {
    /** How long a deleted CSV waits for a migration that fails, in case its webhook recovers. */
    private static final Duration MIGRATION_GRACE = Duration.ofMinutes(1);

    private static final Duration RECHECK = Duration.ofSeconds(2);

    private CsvCleanup() {}

    /** For a CSV that may not run. Its callers go first, so that none is left pointing at no pods. */
    static void stop(CsvContext context) {
        if (ConversionWebhooks.release(context) != Removal.MIGRATING) {
            removeCallers(context);
            context.own(List.of(context.cluster().builtIn.deployments)).forEach(context.writer()::delete);
        }
    }

    /** The finalizer keeps the operator's pods for as long as its conversion webhook is needed to migrate objects. */
    static Requeue finish(CsvContext context, Consumer<ObjectKey> releaseBundleObjects) {
        ClusterContext cluster = context.cluster();
        ClusterServiceVersion csv = context.csv();
        Removal conversion = ConversionWebhooks.release(context);
        if (conversion == Removal.MIGRATING || (conversion == Removal.BLOCKED && isInGrace(cluster, csv))) {
            return Requeue.after(RECHECK);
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
        return Requeue.ON_CHANGE;
    }

    private static boolean isInGrace(ClusterContext cluster, ClusterServiceVersion csv) {
        return cluster.builtIn.isActive(csv.namespace())
                && KubeTime.parse(csv.text("/metadata/deletionTimestamp"))
                        .filter(since -> cluster.clock.instant().isBefore(since.plus(MIGRATION_GRACE)))
                        .isPresent();
    }

    private static Stream<KubeObject> rbacElsewhere(
            ClusterContext cluster, OwnedObjectIndex ownedObjects, ObjectKey csv) {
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
    static void afterLoss(
            ClusterContext cluster,
            OwnedObjectIndex ownedObjects,
            ObjectKey csv,
            Consumer<ObjectKey> releaseBundleObjects) {
        List<KubeObject> callers = ownedObjects.of(csv, CsvContext.callerKinds(cluster));
        List<KubeObject> rbac = rbacElsewhere(cluster, ownedObjects, csv).toList();
        List<KubeObject> forServing = rbac.stream()
                .filter(object -> object.annotation(WebhookServerObjects.SERVES).isPresent())
                .toList();
        boolean orphans =
                !callers.isEmpty() || !forServing.isEmpty() || rbac.stream().anyMatch(ObjectOwnership::isFromBundle);
        if (orphans && !exists(cluster, csv)) {
            Stream.concat(callers.stream(), forServing.stream()).forEach(cluster.writer()::delete);
            releaseBundleObjects.accept(csv);
        }
    }

    /** Asks the server, since the watch of CSVs may lag behind that of their objects. */
    private static boolean exists(ClusterContext cluster, ObjectKey csv) {
        return csv.namespace().isEmpty()
                || cluster
                        .kube()
                        .list(
                                ClusterServiceVersion.TYPE,
                                ListOptions.in(csv.namespace())
                                        .labelled("!" + Labels.COPIED_FROM)
                                        .onlyMetadata())
                        .stream()
                        .anyMatch(found -> Labels.ownerKey(found.key()).equals(Labels.ownerKey(csv)));
    }

    private static void removeCallers(CsvContext context) {
        context.own(CsvContext.callerKinds(context.cluster())).forEach(context.writer()::delete);
    }
}
