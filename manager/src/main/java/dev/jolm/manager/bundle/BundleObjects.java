package dev.jolm.manager.bundle;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.cluster.Cache;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.cluster.Writer;
import dev.jolm.manager.install.Adoption;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.ServedVersions;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.plan.BundleKind;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Sharing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes and releases the objects of bundles. Installs in different namespaces may share one, so each has a lock. */
public final class BundleObjects {
    private static final int LOCKS = 4096;

    private final Cluster cluster;
    private final Tenancy tenancy;

    // Always taken in this order.
    private final Striped<Lock> csvLocks = Striped.lazyWeakLock(LOCKS);
    private final Striped<Lock> objectLocks = Striped.lazyWeakLock(LOCKS);

    public BundleObjects(Cluster cluster, Tenancy tenancy) {
        this.cluster = cluster;
        this.tenancy = tenancy;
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
                        && ServedVersions.include(crd, part.gvk().version()))
                .orElseGet(() -> cluster.apis().find(part.gvk()).isPresent());
    }

    /** What installing an object would do. The CSV need not exist yet. */
    public Placement foresee(Part part, ClusterServiceVersion csv) {
        Set<String> owned = csv.spec().ownedCrds().stream()
                .filter(crd -> crd.name().equals(part.name()))
                .map(CsvSpec.CrdDescription::version)
                .collect(toSet());
        return place(part, csv, sharing -> sharing.onInstall(owned));
    }

    /** Installs an object, with the given component labels, unless the result is a conflict. */
    public Placement install(Writer writer, Part part, ClusterServiceVersion csv, Map<String, String> labels) {
        return write(writer, part, csv, labels, () -> foresee(part, csv));
    }

    /** Restores an object of an installed CSV. Once a successor has come, only a missing one. */
    Placement restore(Writer writer, Part part, ClusterServiceVersion csv, boolean superseded) {
        return write(
                writer,
                part,
                csv,
                ComponentLabel.on(csv),
                () -> place(part, csv, sharing -> superseded ? Sharing.Action.LEAVE : sharing.onUpkeep()));
    }

    /** Deletes a departing CSV's cluster-scoped objects, but for CRDs and what others still use. The rest are garbage-collected. */
    public void release(ClusterServiceVersion csv) {
        locked(csvLocks.get(csv.key()), () -> {
            BundleRef.of(csv).stream()
                    .flatMap(any -> clusterScopedCaches())
                    .forEach(cache -> cache.all().stream()
                            .filter(object -> Ownership.isFromBundle(object)
                                    && Ownership.users(object).contains(csv.key()))
                            .forEach(object -> locked(
                                    objectLocks.get(object.describe()),
                                    () -> cache.get(object.key()).map(live -> release(live, csv.key())))));
            return csv;
        });
    }

    private Resource release(Resource live, Key departing) {
        List<Install> remaining = users(live, departing);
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
            Writer scoped,
            Part part,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            Supplier<Placement> decide) {
        Writer writer = writerFor(scoped, part, csv);
        Lock objectLock = objectLocks.get(part.describe());
        // The CSV's lock keeps out its release, which leaves CRDs alone.
        return locked(
                part.isCrd() ? objectLock : csvLocks.get(csv.key()),
                () -> locked(objectLock, () -> {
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
                        Ownership.join(part, placement.install(), live).ifPresent(patch -> writer.patch(live, patch));
                    }
                    return placement;
                }));
    }

    private void apply(Writer writer, Placement placement, Map<String, String> labels) {
        Resource live = placement.live();
        Consumer<ObjectNode> extras = object -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (live != null) {
                Ownership.carry(object, live, placement.users());
                keepPullSecrets(object, placement.part());
                keepOthersData(object, placement);
            }
        };
        Adoption.takeBundleFields(cluster, writer, placement.part().type(), live);
        try {
            writer.apply(placement.desired(), extras);
        } catch (ApiException e) {
            if (live == null || !placement.needsRecreating(e)) {
                throw e;
            }
            writer.delete(live);
            writer.apply(placement.desired(), extras);
        }
    }

    /** All installs apply under one field manager, so one would remove the keys that another package ships. */
    private void keepOthersData(ObjectNode object, Placement placement) {
        Part part = placement.part();
        boolean shared = placement.users().stream()
                .anyMatch(user -> !user.packageName().equals(placement.install().packageName()));
        if (shared && (part.bundleKind() == BundleKind.CONFIG_MAP || part.bundleKind() == BundleKind.SECRET)) {
            cluster.kube()
                    .get(part.type(), part.key())
                    .ifPresent(live -> Stream.of("data", "binaryData")
                            .forEach(field -> live.json()
                                    .path(field)
                                    .forEachEntry((key, value) ->
                                            object.withObjectProperty(field).putIfAbsent(key, value))));
        }
    }

    /** The server replaces this list whole, and admins and OpenShift add to it. */
    private void keepPullSecrets(ObjectNode object, Part part) {
        if (part.bundleKind() == BundleKind.SERVICE_ACCOUNT
                && object.get("imagePullSecrets") instanceof ArrayNode shipped) {
            cluster.kube().get(part.type(), part.key()).stream()
                    .flatMap(account -> Json.items(account.json().path("imagePullSecrets")))
                    .filter(secret -> shipped.valueStream().noneMatch(secret::equals))
                    .forEach(shipped::add);
        }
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
        List<Install> users = users(live, csv.key());
        Supplier<Resource> whole = () -> cached.isEmpty()
                ? live
                : cluster.kube()
                        .get(part.type(), part.key())
                        .orElseThrow(() -> ApiException.conflict(part.describe() + " was just deleted"));
        return new Placement(part, install, live, users, decide.apply(new Sharing(part, install, live, users, whole)));
    }

    private List<Install> users(Resource live, Key except) {
        return Ownership.users(live).stream()
                .filter(key -> !key.equals(except))
                .flatMap(key -> cluster.csvs.get(key).stream())
                .filter(csv -> !csv.isCopy() && !csv.isDeleting())
                .map(Install::of)
                .toList();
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
