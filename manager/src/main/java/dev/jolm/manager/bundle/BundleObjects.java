package dev.jolm.manager.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdGate;
import dev.jolm.manager.install.Adoption;
import dev.jolm.manager.install.Applier;
import dev.jolm.manager.install.Holdings;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.plan.BundleKind;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Sharing;
import dev.jolm.planner.plan.ShippedData;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes and releases the objects of bundles. Installs in different namespaces may share one, so each has a lock. CRDs go through the {@link CrdGate}. */
public final class BundleObjects {
    private static final int LOCKS = 4096;

    private final Cluster cluster;
    private final Tenancy tenancy;
    private final CrdGate crds;

    // Always taken in this order.
    private final Striped<Lock> csvLocks = Striped.lazyWeakLock(LOCKS);
    private final Striped<Lock> objectLocks = Striped.lazyWeakLock(LOCKS);

    public BundleObjects(Cluster cluster, Tenancy tenancy) {
        this.cluster = cluster;
        this.tenancy = tenancy;
        this.crds = new CrdGate(cluster);
    }

    public CrdGate crds() {
        return crds;
    }

    public Tenancy tenancy() {
        return tenancy;
    }

    /** CRDs are beyond a group's account, unless they are a tenant's. */
    public Writer writerFor(Writer scoped, Part part, ClusterServiceVersion csv) {
        return part.isCrd() && !tenancy.confines(csv) ? scoped.unscoped() : scoped;
    }

    /** A CRD counts from when it is established, which discovery shows a moment later. */
    public boolean isServed(Part part) {
        return cluster.crds
                .get(Key.cluster(part.type().plural() + "." + part.gvk().group()))
                .map(crd -> crd.isTrue("Established")
                        && !crd.isDeleting()
                        && Crd.of(crd).serves(part.gvk().version()))
                .orElseGet(() -> cluster.apis().find(part.gvk()).isPresent());
    }

    /** What installing an object would do. The CSV need not exist yet. */
    public Placement foresee(Part part, ClusterServiceVersion csv) {
        return place(part, csv, Sharing::onInstall);
    }

    /** Installs an object, with the given component labels, unless the result is a conflict. */
    public Placement install(Writer writer, Part part, ClusterServiceVersion csv, Map<String, String> labels) {
        return write(writer, part, csv, labels, () -> foresee(part, csv));
    }

    /**
     * Restores an object of an installed CSV. Once a successor has come, only a missing one.
     *
     * @return what stands in the way
     */
    List<Finding> restore(Writer writer, Part part, ClusterServiceVersion csv, boolean superseded) {
        if (part.isCrd()) {
            return crds.restore(writerFor(writer, part, csv), part, csv, ComponentLabel.on(csv), superseded);
        }
        Placement placement = write(
                writer,
                part,
                csv,
                ComponentLabel.on(csv),
                () -> place(part, csv, sharing -> superseded ? Sharing.Action.LEAVE : sharing.onUpkeep()));
        return placement.conflict().stream().toList();
    }

    /**
     * Deletes a departing CSV's cluster-scoped objects, but for CRDs and what others still use, and leaves its edited
     * ConfigMaps and Secrets to the release that follows it. The rest are garbage-collected.
     */
    public void release(Key csv) {
        locked(csvLocks.get(csv), () -> {
            if (cluster.csvs.get(csv).stream()
                    .allMatch(found -> BundleRef.of(found).isPresent())) {
                clusterScopedCaches()
                        .forEach(cache -> cache.all().stream()
                                .filter(object -> Ownership.isFromBundle(object)
                                        && Ownership.users(object).contains(csv))
                                .forEach(object -> locked(
                                        objectLocks.get(object.describe()),
                                        () -> cache.get(object.key()).map(live -> release(live, csv)))));
            }
            cluster.csvs.get(csv).ifPresent(this::keepEditedObjects);
            return csv;
        });
    }

    /** Whether a ConfigMap or Secret that no release ships any more stays, since someone has edited it. */
    public boolean isEdited(Resource cached) {
        return editedWhole(cached).isPresent();
    }

    private Optional<KubeObject> editedWhole(Resource cached) {
        return BundleKind.of(cached.gvk())
                .filter(ShippedData::isOfKind)
                .flatMap(kind -> cluster.kube().get(kind.type(), cached.key()))
                .filter(whole -> Ownership.wasShipped(whole) && new ShippedData(whole).isEdited());
    }

    /** Only an uninstall deletes them. A CSV that is deleted while its Subscription stays is installed again. */
    private void keepEditedObjects(ClusterServiceVersion departing) {
        Install leaving = Install.of(departing);
        List<ClusterServiceVersion> staying = cluster.originals(departing.namespace()).stream()
                .filter(other -> !other.isDeleting())
                .toList();
        Optional<ClusterServiceVersion> successor = staying.stream()
                .filter(other -> Install.of(other).supersedes(leaving))
                .findFirst();
        boolean subscribed = cluster.subscriptions.in(departing.namespace()).stream()
                .anyMatch(subscription ->
                        !subscription.isDeleting() && subscription.spec().name().equals(leaving.packageName()));
        if ((successor.isEmpty() && !subscribed) || !cluster.isActive(departing.namespace())) {
            return;
        }
        Stream.of(cluster.configMaps, cluster.secrets)
                .flatMap(cache -> cache.in(departing.namespace()).stream())
                .filter(object -> isOwnedBy(object, departing)
                        && object.annotation(ServerObjects.SERVES).isEmpty()
                        && staying.stream().noneMatch(other -> isOwnedBy(object, other)))
                .flatMap(object -> editedWhole(object).stream())
                .forEach(edited -> cluster.writer()
                        .patch(edited, Ownership.bequeath(edited, departing.key(), successor.orElse(null))));
    }

    /** By UID, as the garbage collector sees it. Annotations may name an earlier CSV of the same name. */
    private static boolean isOwnedBy(Resource object, ClusterServiceVersion csv) {
        return object.owners().stream().anyMatch(owner -> owner.uid().equals(csv.uid()));
    }

    private Resource release(Resource live, Key departing) {
        List<Install> remaining = Holdings.installs(cluster, live, departing);
        if (remaining.isEmpty()) {
            cluster.writer().delete(live);
            return live;
        }
        return cluster.writer().patch(live, Ownership.handOver(live, departing, remaining.get(0)));
    }

    private Stream<Cache<?>> clusterScopedCaches() {
        return Stream.of(BundleKind.values())
                .filter(kind -> kind != BundleKind.CRD && !kind.type().namespaced())
                .filter(kind -> !kind.isAddOn()
                        || cluster.crds
                                .get(Key.cluster(kind.type().plural() + "."
                                        + kind.type().gvk().group()))
                                .isPresent())
                .flatMap(kind -> cluster.apis().find(kind.type().gvk()).stream())
                .map(cluster::watching);
    }

    private Placement write(
            Writer writer,
            Part part,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            Supplier<Placement> decide) {
        return locked(
                csvLocks.get(csv.key()),
                () -> locked(objectLocks.get(part.describe()), () -> {
                    if (!csv.uid().isEmpty()
                            && cluster.csvs
                                    .get(csv.key())
                                    .filter(now -> now.uid().equals(csv.uid()) && !now.isDeleting())
                                    .isEmpty()) {
                        throw ApiException.conflict(csv.describe() + " is being deleted");
                    }
                    Placement placement = decide.get();
                    Resource live = placement.live();
                    if (placement.writes()) {
                        apply(writer, placement, labels);
                    } else if (placement.verdict() == Sharing.Action.JOIN && live != null) {
                        Ownership.join(part, placement.install(), live, true)
                                .ifPresent(patch -> writer.patch(live, patch));
                    }
                    return placement;
                }));
    }

    private void apply(Writer writer, Placement placement, Map<String, String> labels) {
        Resource live = placement.live();
        Optional<Resource> adopted =
                Adoption.takeBundleFields(cluster, writer, placement.part().type(), live);
        Consumer<ObjectNode> extras = object -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (live != null) {
                Ownership.carry(object, live, placement.users());
                if (Placement.mergesContent(placement.part())) {
                    // What was merged in must still be what the object holds.
                    object.withObject("/metadata")
                            .put("resourceVersion", adopted.orElse(live).resourceVersion());
                }
            }
        };
        new Applier(cluster, writer)
                .apply(adopted.map(placement::over).orElse(placement).desired(), extras);
    }

    private Placement place(Part part, ClusterServiceVersion csv, Function<Sharing, Sharing.Verdict> decide) {
        Install install = Install.of(csv);
        Cache<?> cache = cluster.watching(part.type());
        Optional<Resource> cached = cache.get(part.key()).map(Resource.class::cast);
        Resource live = cached.or(() ->
                        cache.holdsAll() ? Optional.empty() : cluster.kube().get(part.type(), part.key()))
                .orElse(null);
        if (live == null) {
            return new Placement(part, install, null, List.of(), Sharing.Action.WRITE);
        }
        List<Install> users = Holdings.installs(cluster, live, csv.key());
        Supplier<Resource> whole = () -> cached.isEmpty()
                ? live
                : cluster.kube()
                        .get(part.type(), part.key())
                        .orElseThrow(() -> ApiException.conflict(part.describe() + " was just deleted"));
        Sharing.Verdict verdict = decide.apply(new Sharing(part, install, live, users, whole));
        boolean merges = verdict == Sharing.Action.WRITE && Placement.mergesContent(part);
        return new Placement(part, install, merges ? whole.get() : live, users, verdict);
    }

    private static <T> T locked(Lock lock, Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
