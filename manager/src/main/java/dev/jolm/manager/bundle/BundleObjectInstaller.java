package dev.jolm.manager.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.crd.CrdGate;
import dev.jolm.manager.install.Applier;
import dev.jolm.manager.install.OwnedObjectIndex;
import dev.jolm.manager.install.UpstreamAdoption;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.OwnershipPolicy;
import dev.jolm.planner.plan.ShippedData;
import dev.jolm.planner.render.BundleKind;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.WebhookServerObjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes and releases the objects of bundles. Installs in different namespaces may share one, so each has a lock. CRDs go through the {@link CrdGate}. */
public final class BundleObjectInstaller {
    private static final int LOCKS = 4096;

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Kube kube;
    private final Writer writer;
    private final Tenancy tenancy;
    private final CrdGate crds;

    // Always taken in this order.
    private final Striped<Lock> csvLocks = Striped.lazyWeakLock(LOCKS);
    private final Striped<Lock> objectLocks = Striped.lazyWeakLock(LOCKS);

    public BundleObjectInstaller(
            OlmCaches olm, BuiltInCaches builtIn, Caches caches, Kube kube, Writer writer, Tenancy tenancy) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.caches = caches;
        this.kube = kube;
        this.writer = writer;
        this.tenancy = tenancy;
        this.crds = new CrdGate(olm, builtIn, kube);
    }

    public CrdGate crds() {
        return crds;
    }

    public Tenancy tenancy() {
        return tenancy;
    }

    /** CRDs are beyond a group's account, unless they are a tenant's. */
    public Writer writerFor(Writer scoped, BundleObject bundleObject, ClusterServiceVersion csv) {
        return bundleObject.isCrd() && !tenancy.confines(csv) ? scoped.unscoped() : scoped;
    }

    /** A CRD counts from when it is established, which discovery shows a moment later. */
    public boolean isServed(BundleObject bundleObject) {
        return builtIn.crds
                .get(Key.cluster(
                        bundleObject.type().plural() + "." + bundleObject.gvk().group()))
                .map(crd -> crd.isTrue("Established")
                        && !crd.isDeleting()
                        && Crd.of(crd).serves(bundleObject.gvk().version()))
                .orElseGet(() -> caches.apis().find(bundleObject.gvk()).isPresent());
    }

    /** What installing an object would do. The CSV need not exist yet. */
    public InstallDecision foresee(BundleObject bundleObject, ClusterServiceVersion csv) {
        return place(bundleObject, csv, OwnershipPolicy::onInstall);
    }

    /** Installs an object, with the given component labels, unless the result is a conflict. */
    public InstallDecision install(
            Writer scopedWriter, BundleObject bundleObject, ClusterServiceVersion csv, Map<String, String> labels) {
        return write(scopedWriter, bundleObject, csv, labels, () -> foresee(bundleObject, csv));
    }

    /**
     * Restores an object of an installed CSV. Once a successor has come, only a missing one.
     *
     * @return what stands in the way
     */
    List<Finding> restore(
            Writer scopedWriter, BundleObject bundleObject, ClusterServiceVersion csv, boolean superseded) {
        if (bundleObject.isCrd()) {
            return crds.restore(
                    writerFor(scopedWriter, bundleObject, csv), bundleObject, csv, ComponentLabel.on(csv), superseded);
        }
        InstallDecision decision = write(
                scopedWriter,
                bundleObject,
                csv,
                ComponentLabel.on(csv),
                () -> place(
                        bundleObject,
                        csv,
                        policy -> superseded ? OwnershipPolicy.Action.LEAVE : policy.onDriftRepair()));
        return decision.conflict().stream().toList();
    }

    /**
     * Deletes a departing CSV's cluster-scoped objects, but for CRDs and what others still use, and leaves its edited
     * ConfigMaps and Secrets to the release that follows it. The rest are garbage-collected.
     */
    public void release(Key csv) {
        locked(csvLocks.get(csv), () -> {
            if (olm.csvs.get(csv).stream().allMatch(found -> BundleRef.of(found).isPresent())) {
                clusterScopedCaches()
                        .forEach(cache -> cache.all().stream()
                                .filter(object -> Ownership.isFromBundle(object)
                                        && Ownership.users(object).contains(csv))
                                .forEach(object -> locked(
                                        objectLocks.get(object.describe()),
                                        () -> cache.get(object.key()).map(live -> release(live, csv)))));
            }
            olm.csvs.get(csv).ifPresent(this::keepEditedObjects);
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
                .flatMap(kind -> kube.get(kind.type(), cached.key()))
                .filter(whole -> Ownership.wasShipped(whole) && new ShippedData(whole).isEdited());
    }

    /** Only an uninstall deletes them. A CSV that is deleted while its Subscription stays is installed again. */
    private void keepEditedObjects(ClusterServiceVersion departing) {
        Install leaving = Install.of(departing);
        List<ClusterServiceVersion> staying = olm.originals(departing.namespace()).stream()
                .filter(other -> !other.isDeleting())
                .toList();
        Optional<ClusterServiceVersion> successor = staying.stream()
                .filter(other -> Install.of(other).supersedes(leaving))
                .findFirst();
        boolean subscribed = olm.subscriptions.in(departing.namespace()).stream()
                .anyMatch(subscription ->
                        !subscription.isDeleting() && subscription.spec().name().equals(leaving.packageName()));
        if ((successor.isEmpty() && !subscribed) || !builtIn.isActive(departing.namespace())) {
            return;
        }
        Stream.of(builtIn.configMaps, builtIn.secrets)
                .flatMap(cache -> cache.in(departing.namespace()).stream())
                .filter(object -> isOwnedBy(object, departing)
                        && object.annotation(WebhookServerObjects.SERVES).isEmpty()
                        && staying.stream().noneMatch(other -> isOwnedBy(object, other)))
                .flatMap(object -> editedWhole(object).stream())
                .forEach(edited ->
                        writer.patch(edited, Ownership.bequeath(edited, departing.key(), successor.orElse(null))));
    }

    /** By UID, as the garbage collector sees it. Annotations may name an earlier CSV of the same name. */
    private static boolean isOwnedBy(Resource object, ClusterServiceVersion csv) {
        return object.owners().stream().anyMatch(owner -> owner.uid().equals(csv.uid()));
    }

    private Resource release(Resource live, Key departing) {
        List<Install> remaining = OwnedObjectIndex.installs(olm, live, departing);
        if (remaining.isEmpty()) {
            writer.delete(live);
            return live;
        }
        return writer.patch(live, Ownership.handOver(live, departing, remaining.get(0)));
    }

    private Stream<Cache<?>> clusterScopedCaches() {
        return Stream.of(BundleKind.values())
                .filter(kind -> kind != BundleKind.CRD && !kind.type().namespaced())
                .filter(kind -> !kind.isAddOn()
                        || builtIn.crds
                                .get(Key.cluster(kind.type().plural() + "."
                                        + kind.type().gvk().group()))
                                .isPresent())
                .flatMap(kind -> caches.apis().find(kind.type().gvk()).stream())
                .map(caches::watching);
    }

    private InstallDecision write(
            Writer scopedWriter,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            Supplier<InstallDecision> decide) {
        return locked(
                csvLocks.get(csv.key()),
                () -> locked(objectLocks.get(bundleObject.describe()), () -> {
                    if (!csv.uid().isEmpty()
                            && olm.csvs
                                    .get(csv.key())
                                    .filter(now -> now.uid().equals(csv.uid()) && !now.isDeleting())
                                    .isEmpty()) {
                        throw ApiException.conflict(csv.describe() + " is being deleted");
                    }
                    InstallDecision decision = decide.get();
                    Resource live = decision.live();
                    if (decision.writes()) {
                        apply(scopedWriter, decision, labels);
                    } else if (decision.verdict() == OwnershipPolicy.Action.JOIN && live != null) {
                        Ownership.join(bundleObject, decision.install(), live, true)
                                .ifPresent(patch -> scopedWriter.patch(live, patch));
                    }
                    return decision;
                }));
    }

    private void apply(Writer scopedWriter, InstallDecision decision, Map<String, String> labels) {
        Resource live = decision.live();
        Optional<Resource> adopted = UpstreamAdoption.takeBundleFields(
                kube, scopedWriter, decision.bundleObject().type(), live);
        Consumer<ObjectNode> extras = object -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (live != null) {
                Ownership.carry(object, live, decision.users());
                if (InstallDecision.mergesContent(decision.bundleObject())) {
                    // What was merged in must still be what the object holds.
                    object.withObject("/metadata")
                            .put("resourceVersion", adopted.orElse(live).resourceVersion());
                }
            }
        };
        new Applier(scopedWriter)
                .apply(adopted.map(decision::over).orElse(decision).desired(), extras);
    }

    private InstallDecision place(
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Function<OwnershipPolicy, OwnershipPolicy.Verdict> decide) {
        Install install = Install.of(csv);
        Cache<?> cache = caches.watching(bundleObject.type());
        Optional<Resource> cached = cache.get(bundleObject.key()).map(Resource.class::cast);
        Resource live = cached.or(
                        () -> cache.holdsAll() ? Optional.empty() : kube.get(bundleObject.type(), bundleObject.key()))
                .orElse(null);
        if (live == null) {
            return new InstallDecision(bundleObject, install, null, List.of(), OwnershipPolicy.Action.WRITE);
        }
        List<Install> users = OwnedObjectIndex.installs(olm, live, csv.key());
        Supplier<Resource> whole = () -> cached.isEmpty()
                ? live
                : kube.get(bundleObject.type(), bundleObject.key())
                        .orElseThrow(() -> ApiException.conflict(bundleObject.describe() + " was just deleted"));
        OwnershipPolicy.Verdict verdict = decide.apply(new OwnershipPolicy(bundleObject, install, live, users, whole));
        boolean merges = verdict == OwnershipPolicy.Action.WRITE && InstallDecision.mergesContent(bundleObject);
        return new InstallDecision(bundleObject, install, merges ? whole.get() : live, users, verdict);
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
