package dev.jolm.manager.v0.csv;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher.Removal;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import dev.jolm.manager.v0.webhook.ConversionWebhookInstaller;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Deletes the objects that a namespaced CSV cannot own, and that the garbage collector therefore leaves behind. */
final class CsvResourceCleaner {
    /** How long a deleted CSV waits for a failing storage migration, in case its conversion webhook recovers. */
    private static final Duration MIGRATION_GRACE = Duration.ofMinutes(1);

    private static final Duration RECHECK = Duration.ofSeconds(2);

    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final CsvOwnedObjectIndex ownedObjects;
    private final Consumer<ObjectKey> releaseBundleObjects;

    CsvResourceCleaner(
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            CsvOwnedObjectIndex ownedObjects,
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

    /**
     * Stops an operator that is not allowed to run. Webhooks and APIServices are deleted first, so that none points at
     * missing pods.
     */
    static void stop(CsvReconcileContext context) {
        if (ConversionWebhookInstaller.release(context) != Removal.MIGRATING) {
            IndependentWriteRunner.run(
                    () -> deleteWebhooksAndApiServices(context),
                    () -> IndependentWriteRunner.forEach(
                            context.owned(List.of(context.builtIn().deployments)), context.writer()::delete));
        }
    }

    /**
     * Cleans up and removes the finalizer, which keeps the operator's pods while their conversion webhook is needed for
     * a migration.
     */
    Requeue finalizeDeletion(CsvReconcileContext context) {
        ClusterServiceVersion csv = context.csv();
        Removal conversion = ConversionWebhookInstaller.release(context);
        if (conversion == Removal.MIGRATING || (conversion == Removal.BLOCKED && isInGrace(csv))) {
            return Requeue.after(RECHECK);
        }
        if (conversion != Removal.DONE) {
            eventRecorder.warning(
                    csv,
                    "ConversionWebhookKept",
                    "the objects of this CSV's CRDs were not migrated to the storage version, so requests that need conversion"
                            + " fail until the operator is reinstalled; see the CRD annotations "
                            + Crd.STORAGE_PROBLEM + ", " + Crd.MIGRATION_SKIPPED + " and "
                            + UpgradeAnnotations.MIGRATE_STORAGE);
        }
        IndependentWriteRunner.run(
                () -> releaseBundleObjects.accept(csv.key()),
                () -> deleteWebhooksAndApiServices(context),
                () -> IndependentWriteRunner.forEach(
                        rbacOutsideNamespace(csv.key()).toList(), context.writer()::delete));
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
                && KubeTimeFormat.parse(csv.text("/metadata/deletionTimestamp"))
                        .filter(since -> clock.instant().isBefore(since.plus(MIGRATION_GRACE)))
                        .isPresent();
    }

    private Stream<KubeObject> rbacOutsideNamespace(ObjectKey csv) {
        return ownedObjects.of(csv, List.of(rbac.clusterRoleBindings, rbac.clusterRoles, rbac.roleBindings)).stream()
                .filter(object -> !object.namespace().equals(csv.namespace())
                        && Labels.owner(object, ClusterServiceVersion.TYPE).equals(Optional.of(Labels.ownerKey(csv))));
    }

    /**
     * Cleans up after a CSV that was deleted without its finalizer. A webhook or APIService with no backend affects the
     * whole cluster, and a leftover binding grants its permissions to the next ServiceAccount of that name.
     */
    void removeOrphans(ObjectKey csv) {
        List<KubeObject> webhooksAndApiServices =
                ownedObjects.of(csv, CsvReconcileContext.webhookAndApiServiceCaches(builtIn));
        List<KubeObject> rbacObjects = rbacOutsideNamespace(csv).toList();
        List<KubeObject> forServing = rbacObjects.stream()
                .filter(object -> object.annotation(WebhookDeploymentObjectRenderer.SERVES)
                        .isPresent())
                .toList();
        boolean orphans = !webhooksAndApiServices.isEmpty()
                || !forServing.isEmpty()
                || rbacObjects.stream().anyMatch(SharedOwnershipMetadata::isFromBundle);
        if (orphans && !exists(csv)) {
            IndependentWriteRunner.run(
                    () -> IndependentWriteRunner.forEach(webhooksAndApiServices, writer::delete),
                    () -> IndependentWriteRunner.forEach(forServing, writer::delete),
                    () -> releaseBundleObjects.accept(csv));
        }
    }

    /** Reads from the API server, because the CSV cache can lag behind the caches of the CSV's objects. */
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

    private static void deleteWebhooksAndApiServices(CsvReconcileContext context) {
        IndependentWriteRunner.forEach(
                context.owned(CsvReconcileContext.webhookAndApiServiceCaches(context.builtIn())),
                context.writer()::delete);
    }
}
