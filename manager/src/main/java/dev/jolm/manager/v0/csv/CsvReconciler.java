package dev.jolm.manager.v0.csv;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.ClusterContext;
import dev.jolm.manager.cluster.RoleBindingIndex;
import dev.jolm.manager.v0.diagnosis.PodFailureCache;
import dev.jolm.manager.v0.group.MembershipResolver;
import dev.jolm.manager.v0.install.CsvContext;
import dev.jolm.manager.v0.install.OwnedObjectIndex;
import dev.jolm.manager.v0.install.UpstreamAdoption;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Installs, repairs, replaces and removes operators. It alone writes the status of original CSVs. */
public final class CsvReconciler implements Reconciler {
    private static final int WORKERS = 4;
    private static final int LOCKS = 64;

    private final ClusterContext cluster;
    private final MembershipResolver members;
    private final Consumer<ObjectKey> releaseBundleObjects;
    private final PodFailureCache failureCache;
    private final OwnedObjectIndex ownedObjects;
    private final RoleBindingIndex bindingIndex;
    private final ClusterProxySettings proxy;
    private final Function<String, List<KubeObject>> crdsOfGroup;
    private final List<Object> locks = Stream.generate(Object::new).limit(LOCKS).toList();

    /** @param releaseBundleObjects hands the objects that a deleted CSV shares with others to those others */
    public CsvReconciler(
            ClusterContext cluster,
            MembershipResolver members,
            Consumer<ObjectKey> releaseBundleObjects,
            PodFailureCache failureCache) {
        this.failureCache = failureCache;
        this.cluster = cluster;
        this.members = members;
        this.releaseBundleObjects = releaseBundleObjects;
        this.ownedObjects = new OwnedObjectIndex(cluster.rbac, cluster.builtIn);
        this.bindingIndex = cluster.rbac.bindings;
        this.proxy = new ClusterProxySettings(cluster.builtIn, cluster.kube());
        this.crdsOfGroup = cluster.builtIn.crds.index(crd -> List.of(Crd.of(crd).group()));
    }

    @Override
    public String name() {
        return "csv";
    }

    @Override
    public int workers() {
        return WORKERS;
    }

    @Override
    public boolean advancesInstalls() {
        return true;
    }

    @Override
    public void watch(Triggers triggers) {
        var concerns = new CsvTriggers(cluster.olm, cluster.rbac, cluster.builtIn);
        concerns.watchCsvs(triggers);
        concerns.watchObjects(triggers, ownedObjects, proxy);
        concerns.watchRights(triggers, bindingIndex);
        members.watch(triggers);
        failureCache.onChange(
                deployment -> concerns.owners(deployment).forEach(csv -> triggers.wake(csv, deployment.describe())));
    }

    /** The CSVs of a namespace hand objects to each other, so they take turns. */
    @Override
    public Requeue reconcile(ObjectKey key) {
        synchronized (locks.get(Math.floorMod(key.namespace().hashCode(), LOCKS))) {
            ClusterServiceVersion csv = cluster.olm.csvs.get(key).orElse(null);
            if (csv == null) {
                CsvCleanup.afterLoss(cluster, ownedObjects, key, releaseBundleObjects);
            } else if (csv.isDeleting()) {
                return finish(csv);
            } else if (!csv.hasReason(CsvReason.Copied)
                    && !isLeaving(csv.namespace())
                    && !UpstreamAdoption.isSuperseded(cluster.builtIn, csv)) {
                return RollbackAnnotations.withdrawnFor(csv, cluster.olm.originals(csv.namespace()))
                        .map(kept -> withdraw(csv, kept))
                        .orElseGet(() -> advance(csv));
            }
            return Requeue.ON_CHANGE;
        }
    }

    /** It stays until the other has taken its Deployments back, which would else be collected with their pods. */
    private Requeue withdraw(ClusterServiceVersion csv, ClusterServiceVersion kept) {
        if (Stream.of(CsvPhase.Installing, CsvPhase.Succeeded, CsvPhase.Failed).anyMatch(kept::isIn)) {
            cluster.writer().delete(csv);
        }
        return Requeue.ON_CHANGE;
    }

    private Requeue advance(ClusterServiceVersion found) {
        if (found.isCopy()) {
            // It has no copy's label or reason, so someone saved it from another namespace and applied it here.
            cluster.writer()
                    .annotate(
                            found,
                            Map.of(),
                            List.of(Labels.OPERATOR_GROUP, Labels.OPERATOR_NAMESPACE, Labels.TARGET_NAMESPACES));
            return Requeue.ON_CHANGE;
        }
        OperatorGroupMembership membership = members.check(found);
        ClusterServiceVersion csv = CsvMetadataSync.update(cluster.olm, cluster.writer(), found, membership);
        if (csv.generation() != found.generation()) {
            // It was edited or deleted meanwhile, which has queued it again.
            return Requeue.ON_CHANGE;
        }
        var overrides = new DeploymentOverrides(CsvMetadataSync.config(csv), proxy.status());
        return new CsvSync(
                        CsvContext.of(cluster, ownedObjects, csv),
                        membership,
                        members,
                        new CachedClusterView(
                                cluster.rbac, cluster.builtIn, cluster.caches, bindingIndex, crdsOfGroup, csv),
                        overrides,
                        failureCache)
                .run();
    }

    private Requeue finish(ClusterServiceVersion csv) {
        return csv.finalizers().contains(Labels.CSV_FINALIZER)
                ? CsvCleanup.finish(CsvContext.of(cluster, ownedObjects, csv), releaseBundleObjects)
                : Requeue.ON_CHANGE;
    }

    private boolean isLeaving(String namespace) {
        return cluster.builtIn
                .namespaces
                .get(ObjectKey.cluster(namespace))
                .filter(Resource::isDeleting)
                .isPresent();
    }

    @Override
    public void close() {
        proxy.close();
    }
}
