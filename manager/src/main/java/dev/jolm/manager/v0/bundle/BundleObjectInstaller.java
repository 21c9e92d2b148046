package dev.jolm.manager.v0.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.group.ComponentLabel;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ConfigMapSecretMerger;
import dev.jolm.engine.plan.ObjectOwnership;
import dev.jolm.engine.plan.OwnershipPolicy;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.plan.ReleaseSharingObject;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.WebhookDeploymentObjects;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.tenant.TenantAuthorizer;
import dev.jolm.manager.v0.crd.CrdGate;
import dev.jolm.manager.v0.install.ObjectApplier;
import dev.jolm.manager.v0.install.OwnedObjectIndex;
import dev.jolm.manager.v0.install.UpstreamObjectAdoption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Applies and removes the objects that bundles ship. Installs in different namespaces can share an object, so each
 * object has a lock. CRDs go through the {@link CrdGate}.
 */
public final class BundleObjectInstaller {

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final TenantAuthorizer tenantAuthorizer;
    private final CrdGate crds;

    // To avoid deadlock, always take the CSV lock before the object lock.
    private final KeyedLocks<ObjectKey> csvLocks = new KeyedLocks<>();
    private final KeyedLocks<String> objectLocks = new KeyedLocks<>();

    public BundleObjectInstaller(
            OlmCaches olm,
            BuiltInCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            TenantAuthorizer tenantAuthorizer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.tenantAuthorizer = tenantAuthorizer;
        this.crds = new CrdGate(olm, builtIn, kube);
    }

    public CrdGate crds() {
        return crds;
    }

    public TenantAuthorizer tenancy() {
        return tenantAuthorizer;
    }

    /**
     * CRDs are written with the manager's permissions, not the OperatorGroup's ServiceAccount, unless they are a
     * tenant's.
     */
    public ObjectWriter writerFor(ObjectWriter scoped, BundleObject bundleObject, ClusterServiceVersion csv) {
        return bundleObject.isCrd() && !tenantAuthorizer.requiresServiceAccount(csv) ? scoped.unscoped() : scoped;
    }

    /**
     * Whether the cluster serves the object's API. A CRD counts once it is established, because discovery lags behind.
     */
    public boolean isServed(BundleObject bundleObject) {
        return builtIn.crds
                .get(ObjectKey.cluster(
                        bundleObject.type().plural() + "." + bundleObject.gvk().group()))
                .map(crd -> crd.isTrue("Established")
                        && !crd.isDeleting()
                        && Crd.of(crd).serves(bundleObject.gvk().version()))
                .orElseGet(() -> cacheRegistry.apis().find(bundleObject.gvk()).isPresent());
    }

    /** Decides what installing an object would do, without writing. The CSV need not exist yet. */
    public BundleObjectDecision decideInstall(BundleObject bundleObject, ClusterServiceVersion csv) {
        return decide(bundleObject, csv, OwnershipPolicy::onInstall);
    }

    /** Installs an object with the given component labels, unless there is a conflict. */
    public BundleObjectDecision install(
            ObjectWriter scopedWriter,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels) {
        return write(scopedWriter, bundleObject, csv, labels, () -> decideInstall(bundleObject, csv));
    }

    /**
     * Restores an object of an installed CSV. If the CSV is superseded, only a missing object is restored.
     *
     * @return why the object cannot be restored
     */
    List<PlanFinding> restore(
            ObjectWriter scopedWriter, BundleObject bundleObject, ClusterServiceVersion csv, boolean superseded) {
        if (bundleObject.isCrd()) {
            return crds.restore(
                    writerFor(scopedWriter, bundleObject, csv), bundleObject, csv, ComponentLabel.on(csv), superseded);
        }
        BundleObjectDecision decision = write(
                scopedWriter,
                bundleObject,
                csv,
                ComponentLabel.on(csv),
                () -> decide(
                        bundleObject,
                        csv,
                        policy -> superseded ? OwnershipPolicy.Action.LEAVE : policy.onDriftRepair()));
        return decision.conflict().stream().toList();
    }

    /**
     * Deletes the cluster-scoped objects of a deleted CSV, except CRDs and objects that other CSVs still use. Transfers
     * its edited ConfigMaps and Secrets to the next release. The garbage collector removes the rest.
     */
    public void release(ObjectKey csv) {
        csvLocks.run(csv, () -> {
            if (olm.csvs.get(csv).stream().allMatch(found -> BundleRef.of(found).isPresent())) {
                clusterScopedCaches()
                        .forEach(cache -> cache.all().stream()
                                .filter(object -> ObjectOwnership.isFromBundle(object)
                                        && ObjectOwnership.users(object).contains(csv))
                                .forEach(object -> objectLocks.with(
                                        object.describe(),
                                        () -> cache.get(object.key()).map(live -> release(live, csv)))));
            }
            olm.csvs.get(csv).ifPresent(this::keepEditedObjects);
        });
    }

    /** Whether a user has edited this ConfigMap or Secret. If so, it is kept even when no release ships it any more. */
    public boolean isEdited(Resource cached) {
        return readIfEdited(cached).isPresent();
    }

    private Optional<KubeObject> readIfEdited(Resource cached) {
        return BundleObjectKind.of(cached.gvk())
                .filter(ConfigMapSecretMerger::isOfKind)
                .flatMap(kind -> kube.get(kind.type(), cached.key()))
                .filter(full -> ObjectOwnership.wasShipped(full) && new ConfigMapSecretMerger(full).isEdited());
    }

    /**
     * Edited objects are deleted only on uninstall. A CSV that is deleted while its Subscription remains is
     * reinstalled.
     */
    private void keepEditedObjects(ClusterServiceVersion deletedCsv) {
        ReleaseSharingObject deletedInstall = ReleaseSharingObject.of(deletedCsv);
        List<ClusterServiceVersion> staying = olm.originals(deletedCsv.namespace()).stream()
                .filter(other -> !other.isDeleting())
                .toList();
        Optional<ClusterServiceVersion> successor = staying.stream()
                .filter(other -> ReleaseSharingObject.of(other).supersedes(deletedInstall))
                .findFirst();
        boolean subscribed = olm.subscriptions.in(deletedCsv.namespace()).stream()
                .anyMatch(subscription ->
                        !subscription.isDeleting() && subscription.spec().name().equals(deletedInstall.packageName()));
        if ((successor.isEmpty() && !subscribed) || !builtIn.isActive(deletedCsv.namespace())) {
            return;
        }
        Stream.of(builtIn.configMaps, builtIn.secrets)
                .flatMap(cache -> cache.in(deletedCsv.namespace()).stream())
                .filter(object -> isOwnedBy(object, deletedCsv)
                        && object.annotation(WebhookDeploymentObjects.SERVES).isEmpty()
                        && staying.stream().noneMatch(other -> isOwnedBy(object, other)))
                .flatMap(object -> readIfEdited(object).stream())
                .forEach(edited -> writer.patch(
                        edited, ObjectOwnership.transferToSuccessor(edited, deletedCsv.key(), successor.orElse(null))));
    }

    /** Compares UIDs, as the garbage collector does. Annotations can refer to an earlier CSV with the same name. */
    private static boolean isOwnedBy(Resource object, ClusterServiceVersion csv) {
        return object.owners().stream().anyMatch(owner -> owner.uid().equals(csv.uid()));
    }

    private Resource release(Resource live, ObjectKey deletedCsv) {
        List<ReleaseSharingObject> remaining = OwnedObjectIndex.installs(olm, live, deletedCsv);
        if (remaining.isEmpty()) {
            writer.delete(live);
            return live;
        }
        return writer.patch(live, ObjectOwnership.transferToUser(live, deletedCsv, remaining.get(0)));
    }

    private Stream<ObjectCache<?>> clusterScopedCaches() {
        return Stream.of(BundleObjectKind.values())
                .filter(kind -> kind != BundleObjectKind.CRD && !kind.type().namespaced())
                .filter(kind -> !kind.isAddOn()
                        || builtIn.crds
                                .get(ObjectKey.cluster(kind.type().plural() + "."
                                        + kind.type().gvk().group()))
                                .isPresent())
                .flatMap(kind -> cacheRegistry.apis().find(kind.type().gvk()).stream())
                .map(cacheRegistry::watching);
    }

    private BundleObjectDecision write(
            ObjectWriter scopedWriter,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            Supplier<BundleObjectDecision> decider) {
        return csvLocks.with(
                csv.key(),
                () -> objectLocks.with(bundleObject.describe(), () -> {
                    if (!csv.uid().isEmpty()
                            && olm.csvs
                                    .get(csv.key())
                                    .filter(now -> now.uid().equals(csv.uid()) && !now.isDeleting())
                                    .isEmpty()) {
                        throw ApiException.conflict(csv.describe() + " is being deleted");
                    }
                    BundleObjectDecision decision = decider.get();
                    Resource live = decision.live();
                    if (decision.writes()) {
                        apply(scopedWriter, decision, labels);
                    } else if (decision.verdict() == OwnershipPolicy.Action.JOIN && live != null) {
                        ObjectOwnership.join(bundleObject, decision.install(), live, true)
                                .ifPresent(patch -> scopedWriter.patch(live, patch));
                    }
                    return decision;
                }));
    }

    private void apply(ObjectWriter scopedWriter, BundleObjectDecision decision, Map<String, String> labels) {
        Resource live = decision.live();
        Optional<Resource> adopted = UpstreamObjectAdoption.takeBundleFields(
                kube, scopedWriter, decision.bundleObject().type(), live);
        Consumer<ObjectNode> extras = object -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (live != null) {
                ObjectOwnership.keepUsers(object, live, decision.users());
                if (BundleObjectDecision.mergesContent(decision.bundleObject())) {
                    // Fail with a conflict if the object has changed since its content was merged.
                    object.withObject("/metadata")
                            .put("resourceVersion", adopted.orElse(live).resourceVersion());
                }
            }
        };
        new ObjectApplier(scopedWriter)
                .apply(adopted.map(decision::over).orElse(decision).desired(), extras);
    }

    private BundleObjectDecision decide(
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Function<OwnershipPolicy, OwnershipPolicy.Verdict> decider) {
        ReleaseSharingObject install = ReleaseSharingObject.of(csv);
        ObjectCache<?> cache = cacheRegistry.watching(bundleObject.type());
        Optional<Resource> cached = cache.get(bundleObject.key()).map(Resource.class::cast);
        Resource live = cached.or(
                        () -> cache.holdsAll() ? Optional.empty() : kube.get(bundleObject.type(), bundleObject.key()))
                .orElse(null);
        if (live == null) {
            return new BundleObjectDecision(bundleObject, install, null, List.of(), OwnershipPolicy.Action.WRITE);
        }
        List<ReleaseSharingObject> users = OwnedObjectIndex.installs(olm, live, csv.key());
        Supplier<Resource> full = () -> cached.isEmpty()
                ? live
                : kube.get(bundleObject.type(), bundleObject.key())
                        .orElseThrow(() -> ApiException.conflict(bundleObject.describe() + " was just deleted"));
        OwnershipPolicy.Verdict verdict = decider.apply(new OwnershipPolicy(bundleObject, install, live, users, full));
        boolean merges = verdict == OwnershipPolicy.Action.WRITE && BundleObjectDecision.mergesContent(bundleObject);
        return new BundleObjectDecision(bundleObject, install, merges ? full.get() : live, users, verdict);
    }
}
