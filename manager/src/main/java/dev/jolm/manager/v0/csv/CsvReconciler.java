package dev.jolm.manager.v0.csv;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.v0.diagnosis.PodFailureCache;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import dev.jolm.manager.v0.install.UpstreamObjectAdopter;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Installs, repairs, replaces and removes operators. It is the only writer of the status of original CSVs. */
public final class CsvReconciler implements Reconciler {
    private static final int WORKERS = 4;

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final OperatorGroupMembershipResolver members;
    private final CsvResourceCleaner cleanup;
    private final PodFailureCache failureCache;
    private final CsvOwnedObjectIndex ownedObjects;

    private final OpenShiftProxyWatcher proxy;
    private final ImageRewrites clusterRewrites;
    private final Function<String, List<KubeObject>> crdsOfGroup;

    /** @param releaseBundleObjects transfers a deleted CSV's shared objects to the CSVs that still use them */
    public CsvReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            OperatorGroupMembershipResolver members,
            Consumer<ObjectKey> releaseBundleObjects,
            PodFailureCache failureCache,
            ImageRewrites clusterRewrites) {
        this.clusterRewrites = clusterRewrites;
        this.failureCache = failureCache;
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.members = members;

        this.ownedObjects = new CsvOwnedObjectIndex(rbac, builtIn);
        this.cleanup = new CsvResourceCleaner(
                rbac, builtIn, kube, writer, eventRecorder, clock, ownedObjects, releaseBundleObjects);
        this.proxy = new OpenShiftProxyWatcher(builtIn, kube);
        this.crdsOfGroup = builtIn.crds.index(crd -> List.of(Crd.of(crd).group()));
    }

    @Override
    public String name() {
        return "csv";
    }

    /** The CSVs of a namespace transfer objects to each other, so they are reconciled one at a time. */
    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(WORKERS, 1);
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.HIGH;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        var csvTriggers = new CsvWatchEventMapper(olm, rbac, builtIn);
        csvTriggers.watchCsvs(triggers);
        csvTriggers.watchObjects(triggers, ownedObjects, proxy);
        csvTriggers.watchRbac(triggers, rbac.bindings);
        members.watch(triggers);
        failureCache.onChange(
                deployment -> csvTriggers.owners(deployment).forEach(csv -> triggers.wake(csv, deployment.describe())));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        ClusterServiceVersion csv = olm.csvs.get(key).orElse(null);
        if (csv == null) {
            cleanup.removeOrphans(key);
        } else if (csv.isDeleting()) {
            return finalizeDeletion(csv);
        } else if (!csv.hasReason(CsvReason.Copied)
                && !isTerminating(csv.namespace())
                && !UpstreamObjectAdopter.isSuperseded(builtIn, csv)) {
            return RollbackAnnotations.withdrawnFor(csv, olm.originals(csv.namespace()))
                    .map(kept -> withdraw(csv, kept))
                    .orElseGet(() -> advance(csv));
        }
        return Requeue.ON_CHANGE;
    }

    /**
     * Deletes a rolled-back CSV once the kept CSV owns its Deployments again. Any earlier, they would be
     * garbage-collected with their pods.
     */
    private Requeue withdraw(ClusterServiceVersion csv, ClusterServiceVersion kept) {
        if (Stream.of(CsvPhase.Installing, CsvPhase.Succeeded, CsvPhase.Failed).anyMatch(kept::isIn)) {
            writer.delete(csv);
        }
        return Requeue.ON_CHANGE;
    }

    private Requeue advance(ClusterServiceVersion found) {
        if (found.isCopy()) {
            // It has neither the label nor the reason of a copy, so a user exported it from another namespace and
            // applied it here.
            writer.annotate(
                    found,
                    Map.of(),
                    List.of(Labels.OPERATOR_GROUP, Labels.OPERATOR_NAMESPACE, Labels.TARGET_NAMESPACES));
            return Requeue.ON_CHANGE;
        }
        OperatorGroupMembership membership = members.check(found);
        ClusterServiceVersion csv;
        try {
            csv = CsvObjectMetaUpdater.update(olm, writer, found, membership);
        } catch (ApiException e) {
            if (e.isContested()) {
                // The operator is still repaired while another client keeps changing its CSV's metadata.
                sync(CsvObjectMetaUpdater.withAnnotations(olm, found, membership), membership);
            }
            throw e;
        }
        // If the CSV was edited or deleted in the meantime, that has already requeued it.
        return csv.generation() == found.generation() ? sync(csv, membership) : Requeue.ON_CHANGE;
    }

    private Requeue sync(ClusterServiceVersion csv, OperatorGroupMembership membership) {
        var settings = CsvSettingsDecision.of(
                csv,
                olm.subscriptions.in(csv.namespace()),
                membership,
                new DeploymentSettingsChecker(writer, proxy.status(), clusterRewrites));
        if (!settings.settings().equals(DeploymentSettings.inForceOn(csv))) {
            writer.annotate(csv, settings.settings().beforeApplyingTo(csv), DeploymentSettings.ANNOTATIONS);
        }
        CsvReconcileContext context = contextOf(csv);
        Requeue next = new CsvStateMachineRunner(
                        context,
                        membership,
                        members,
                        new CachedCsvRequirementLookup(
                                rbac, builtIn, cacheRegistry, rbac.bindings, crdsOfGroup, csv, context.lineage()),
                        settings,
                        failureCache,
                        eventRecorder)
                .run();
        // Ready waits for this, so it comes after the status.
        olm.csvs
                .get(csv.key())
                .filter(live -> live.uid().equals(csv.uid()) && !live.isDeleting() && !live.isIn(CsvPhase.Deleting))
                .ifPresent(live -> {
                    Map<String, String> annotations = new HashMap<>(settings.annotations());
                    annotations.putAll(DeploymentSettings.afterApplyingTo(live));
                    writer.annotate(live, annotations, DeploymentSettings.ANNOTATIONS);
                });
        // Nothing signals that the policy or quota that rejected them has changed.
        return settings.rejected() ? Requeue.BACK_OFF : next;
    }

    private Requeue finalizeDeletion(ClusterServiceVersion csv) {
        return csv.finalizers().contains(Labels.CSV_FINALIZER)
                ? cleanup.finalizeDeletion(contextOf(csv))
                : Requeue.ON_CHANGE;
    }

    private CsvReconcileContext contextOf(ClusterServiceVersion csv) {
        var lineage = new CsvReplacementRelations(
                csv,
                olm.originals(csv.namespace()),
                one -> ownedObjects.of(one.key(), List.of(builtIn.deployments)).stream()
                        .anyMatch(deployment -> deployment.owners().contains(OwnerReference.plain(one))));
        return new CsvReconcileContext(
                olm, rbac, builtIn, cacheRegistry, kube, clock, ownedObjects, csv, lineage, writer);
    }

    private boolean isTerminating(String namespace) {
        return builtIn.namespaces
                .get(ObjectKey.cluster(namespace))
                .filter(Resource::isDeleting)
                .isPresent();
    }

    @Override
    public void close() {
        proxy.close();
    }
}
