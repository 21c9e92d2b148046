package dev.jolm.manager.csv;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Bindings;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.diagnosis.Diagnoses;
import dev.jolm.manager.group.Members;
import dev.jolm.manager.install.CsvContext;
import dev.jolm.manager.install.OwnedObjectIndex;
import dev.jolm.manager.install.UpstreamAdoption;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.upgrade.RollbackMarks;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.render.DeploymentOverrides;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Installs, repairs, replaces and removes operators. It alone writes the status of original CSVs. */
public final class CsvReconciler implements Reconciler {
    private static final int WORKERS = 4;
    private static final int LOCKS = 64;

    private final Cluster cluster;
    private final Members members;
    private final Consumer<Key> releaseBundleObjects;
    private final Diagnoses diagnoses;
    private final OwnedObjectIndex ownedObjects;
    private final Bindings bindings;
    private final ClusterProxy proxy;
    private final Function<String, List<KubeObject>> crdsOfGroup;
    private final List<Object> locks = Stream.generate(Object::new).limit(LOCKS).toList();

    /** @param releaseBundleObjects hands the objects that a deleted CSV shares with others to those others */
    public CsvReconciler(Cluster cluster, Members members, Consumer<Key> releaseBundleObjects, Diagnoses diagnoses) {
        this.diagnoses = diagnoses;
        this.cluster = cluster;
        this.members = members;
        this.releaseBundleObjects = releaseBundleObjects;
        this.ownedObjects = new OwnedObjectIndex(cluster.rbac, cluster.builtIn);
        this.bindings = cluster.rbac.bindings;
        this.proxy = new ClusterProxy(cluster.builtIn, cluster.kube());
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
        concerns.watchRights(triggers, bindings);
        members.watch(triggers);
        diagnoses.onChange(
                deployment -> concerns.owners(deployment).forEach(csv -> triggers.wake(csv, deployment.describe())));
    }

    /** The CSVs of a namespace hand objects to each other, so they take turns. */
    @Override
    public Next reconcile(Key key) {
        synchronized (locks.get(Math.floorMod(key.namespace().hashCode(), LOCKS))) {
            ClusterServiceVersion csv = cluster.olm.csvs.get(key).orElse(null);
            if (csv == null) {
                Cleanup.afterLoss(cluster, ownedObjects, key, releaseBundleObjects);
            } else if (csv.isDeleting()) {
                return finish(csv);
            } else if (!csv.hasReason(CsvReason.Copied)
                    && !isLeaving(csv.namespace())
                    && !UpstreamAdoption.isSuperseded(cluster.builtIn, csv)) {
                return RollbackMarks.withdrawnFor(csv, cluster.olm.originals(csv.namespace()))
                        .map(kept -> withdraw(csv, kept))
                        .orElseGet(() -> advance(csv));
            }
            return Next.ON_CHANGE;
        }
    }

    /** It stays until the other has taken its Deployments back, which would else be collected with their pods. */
    private Next withdraw(ClusterServiceVersion csv, ClusterServiceVersion kept) {
        if (Stream.of(CsvPhase.Installing, CsvPhase.Succeeded, CsvPhase.Failed).anyMatch(kept::isIn)) {
            cluster.writer().delete(csv);
        }
        return Next.ON_CHANGE;
    }

    private Next advance(ClusterServiceVersion found) {
        if (found.isCopy()) {
            // It has no copy's label or reason, so someone saved it from another namespace and applied it here.
            cluster.writer()
                    .annotate(
                            found,
                            Map.of(),
                            List.of(Labels.OPERATOR_GROUP, Labels.OPERATOR_NAMESPACE, Labels.TARGET_NAMESPACES));
            return Next.ON_CHANGE;
        }
        Membership membership = members.check(found);
        ClusterServiceVersion csv = CsvMetadata.update(cluster.olm, cluster.writer(), found, membership);
        if (csv.generation() != found.generation()) {
            // It was edited or deleted meanwhile, which has queued it again.
            return Next.ON_CHANGE;
        }
        var overrides = new DeploymentOverrides(CsvMetadata.config(csv), proxy.status());
        return new Reconciliation(
                        CsvContext.of(cluster, ownedObjects, csv),
                        membership,
                        members,
                        new CachedSurroundings(
                                cluster.rbac, cluster.builtIn, cluster.caches, bindings, crdsOfGroup, csv),
                        overrides,
                        diagnoses)
                .run();
    }

    private Next finish(ClusterServiceVersion csv) {
        return csv.finalizers().contains(Labels.CSV_FINALIZER)
                ? Cleanup.finish(CsvContext.of(cluster, ownedObjects, csv), releaseBundleObjects)
                : Next.ON_CHANGE;
    }

    private boolean isLeaving(String namespace) {
        return cluster.builtIn
                .namespaces
                .get(Key.cluster(namespace))
                .filter(Resource::isDeleting)
                .isPresent();
    }

    @Override
    public void close() {
        proxy.close();
    }
}
