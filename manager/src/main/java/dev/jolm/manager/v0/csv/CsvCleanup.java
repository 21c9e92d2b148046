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
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher.Removal;
import dev.jolm.manager.v0.install.CsvContext;
import dev.jolm.manager.v0.install.OwnedObjectIndex;
import dev.jolm.manager.v0.webhook.ConversionWebhooks;
import java.time.Clock;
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

    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final OwnedObjectIndex ownedObjects;
    private final Consumer<ObjectKey> releaseBundleObjects;

    CsvCleanup(
            RbacCaches rbac,
            BuiltInCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            OwnedObjectIndex ownedObjects,
            Consumer<ObjectKey> releaseBundleObjects) {
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.ownedObjects = ownedObjects;
        this.releaseBundleObjects = releaseBundleObjects;
    }

    /** For a CSV that may not run. Its callers go first, so that none is left pointing at no pods. */
    static void stop(CsvContext context) {
        if (ConversionWebhooks.release(context) != Removal.MIGRATING) {
            removeCallers(context);
            context.own(List.of(context.builtIn().deployments)).forEach(context.writer()::delete);
        }
    }

    /** The finalizer keeps the operator's pods for as long as its conversion webhook is needed to migrate objects. */
    Requeue finish(CsvContext context) {
        ClusterServiceVersion csv = context.csv();
        Removal conversion = ConversionWebhooks.release(context);
        if (conversion == Removal.MIGRATING || (conversion == Removal.BLOCKED && isInGrace(csv))) {
            return Requeue.after(RECHECK);
        }
        if (conversion != Removal.DONE) {
            eventRecorder.warning(
                    csv,
                    "ConversionWebhookKept",
                    "objects of its CRDs were not migrated to the storage version, so requests that need conversion"
                            + " fail until the operator is installed again; see the CRDs' annotations "
                            + Crd.STORAGE_PROBLEM + ", " + Crd.MIGRATION_SKIPPED + " and "
                            + UpgradePolicy.MIGRATE_STORAGE);
        }
        releaseBundleObjects.accept(csv.key());
        removeCallers(context);
        rbacElsewhere(csv.key()).forEach(context.writer()::delete);
        context.writer()
                .replaceMetadataList(
                        csv,
                        "finalizers",
                        csv.finalizers().stream()
                                .filter(name -> !name.equals(Labels.CSV_FINALIZER))
                                .toList());
        return Requeue.ON_CHANGE;
    }

    private boolean isInGrace(ClusterServiceVersion csv) {
        return builtIn.isActive(csv.namespace())
                && KubeTime.parse(csv.text("/metadata/deletionTimestamp"))
                        .filter(since -> clock.instant().isBefore(since.plus(MIGRATION_GRACE)))
                        .isPresent();
    }

    private Stream<KubeObject> rbacElsewhere(ObjectKey csv) {
        return ownedObjects.of(csv, List.of(rbac.clusterRoleBindings, rbac.clusterRoles, rbac.roleBindings)).stream()
                .filter(object -> !object.namespace().equals(csv.namespace())
                        && Labels.owner(object, ClusterServiceVersion.TYPE).equals(Optional.of(Labels.ownerKey(csv))));
    }

    /**
     * For a CSV that went without its finalizer. A webhook or an APIService with no server harms the whole cluster, and a
     * binding gives its permissions to whoever next creates a ServiceAccount of that name.
     */
    void afterLoss(ObjectKey csv) {
        List<KubeObject> callers = ownedObjects.of(csv, CsvContext.callerKinds(builtIn));
        List<KubeObject> rbacObjects = rbacElsewhere(csv).toList();
        List<KubeObject> forServing = rbacObjects.stream()
                .filter(object -> object.annotation(WebhookServerObjects.SERVES).isPresent())
                .toList();
        boolean orphans = !callers.isEmpty()
                || !forServing.isEmpty()
                || rbacObjects.stream().anyMatch(ObjectOwnership::isFromBundle);
        if (orphans && !exists(csv)) {
            Stream.concat(callers.stream(), forServing.stream()).forEach(writer::delete);
            releaseBundleObjects.accept(csv);
        }
    }

    /** Asks the server, since the watch of CSVs may lag behind that of their objects. */
    private boolean exists(ObjectKey csv) {
        return csv.namespace().isEmpty()
                || kube
                        .list(
                                ClusterServiceVersion.TYPE,
                                ListOptions.in(csv.namespace())
                                        .labelled("!" + Labels.COPIED_FROM)
                                        .onlyMetadata())
                        .stream()
                        .anyMatch(found -> Labels.ownerKey(found.key()).equals(Labels.ownerKey(csv)));
    }

    private static void removeCallers(CsvContext context) {
        context.own(CsvContext.callerKinds(context.builtIn())).forEach(context.writer()::delete);
    }
}
