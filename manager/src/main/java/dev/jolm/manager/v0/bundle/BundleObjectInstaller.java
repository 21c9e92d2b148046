package dev.jolm.manager.v0.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.ConfigMapSecretMerger;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.OwnershipPolicy;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.manager.v0.crd.GuardedCrdWriter;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.ObjectApplier;
import dev.jolm.manager.v0.install.UpstreamObjectAdopter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Applies and removes the objects that bundles ship. Installs in different namespaces can share an object, so each
 * object has a lock. CRDs go through the {@link GuardedCrdWriter}.
 */
public final class BundleObjectInstaller {

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final GuardedCrdWriter crds;

    // To avoid deadlock, always take the CSV lock before the object lock.
    private final KeyedLocks<ObjectKey> csvLocks = new KeyedLocks<>();
    private final KeyedLocks<String> objectLocks = new KeyedLocks<>();

    public BundleObjectInstaller(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            TenantCatalogAuthorizer tenantAuthorizer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.tenantAuthorizer = tenantAuthorizer;
        this.crds = new GuardedCrdWriter(olm, builtIn, kube);
    }

    public GuardedCrdWriter crds() {
        return crds;
    }

    public TenantCatalogAuthorizer tenancy() {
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
    public BundleObjectApplyDecision decideInstall(BundleObject bundleObject, ClusterServiceVersion csv) {
        return decide(bundleObject, csv, OwnershipPolicy::onInstall);
    }

    /** Installs an object with the given component labels, unless there is a conflict. */
    public BundleObjectApplyDecision install(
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
    List<InstallPlanProblem> restore(
            ObjectWriter scopedWriter, BundleObject bundleObject, ClusterServiceVersion csv, boolean superseded) {
        if (bundleObject.isCrd()) {
            return crds.restore(
                    writerFor(scopedWriter, bundleObject, csv),
                    bundleObject,
                    csv,
                    OperatorComponentLabel.on(csv),
                    superseded);
        }
        BundleObjectApplyDecision decision = write(
                scopedWriter,
                bundleObject,
                csv,
                OperatorComponentLabel.on(csv),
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
                                .filter(object -> SharedOwnershipMetadata.isFromBundle(object)
                                        && SharedOwnershipMetadata.users(object).contains(csv))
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
                .filter(full -> SharedOwnershipMetadata.wasShipped(full) && new ConfigMapSecretMerger(full).isEdited());
    }

    /**
     * Edited objects are deleted only on uninstall. A CSV that is deleted while its Subscription remains is
     * reinstalled.
     */
    private void keepEditedObjects(ClusterServiceVersion deletedCsv) {
        OwningRelease deletedInstall = OwningRelease.of(deletedCsv);
        List<ClusterServiceVersion> staying = olm.originals(deletedCsv.namespace()).stream()
                .filter(other -> !other.isDeleting())
                .toList();
        Optional<ClusterServiceVersion> successor = staying.stream()
                .filter(other -> OwningRelease.of(other).supersedes(deletedInstall))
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
                        && object.annotation(WebhookDeploymentObjectRenderer.SERVES)
                                .isEmpty()
                        && staying.stream().noneMatch(other -> isOwnedBy(object, other)))
                .flatMap(object -> readIfEdited(object).stream())
                .forEach(edited -> writer.patch(
                        edited,
                        SharedOwnershipMetadata.transferToSuccessor(edited, deletedCsv.key(), successor.orElse(null))));
    }

    /** Compares UIDs, as the garbage collector does. Annotations can refer to an earlier CSV with the same name. */
    private static boolean isOwnedBy(Resource object, ClusterServiceVersion csv) {
        return object.owners().stream().anyMatch(owner -> owner.uid().equals(csv.uid()));
    }

    private Resource release(Resource live, ObjectKey deletedCsv) {
        List<OwningRelease> remaining = CsvOwnedObjectIndex.installs(olm, live, deletedCsv);
        if (remaining.isEmpty()) {
            writer.delete(live);
            return live;
        }
        return writer.patch(live, SharedOwnershipMetadata.transferToUser(live, deletedCsv, remaining.get(0)));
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

    private BundleObjectApplyDecision write(
            ObjectWriter scopedWriter,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            Supplier<BundleObjectApplyDecision> decider) {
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
                    BundleObjectApplyDecision decision = decider.get();
                    Resource live = decision.live();
                    if (decision.writes()) {
                        apply(scopedWriter, decision, labels);
                    } else if (decision.verdict() == OwnershipPolicy.Action.JOIN && live != null) {
                        SharedOwnershipMetadata.join(bundleObject, decision.install(), live, true)
                                .ifPresent(patch -> scopedWriter.patch(live, patch));
                    }
                    return decision;
                }));
    }

    private void apply(ObjectWriter scopedWriter, BundleObjectApplyDecision decision, Map<String, String> labels) {
        Resource live = decision.live();
        Optional<Resource> adopted = UpstreamObjectAdopter.takeBundleFields(
                kube, scopedWriter, decision.bundleObject().type(), live);
        Consumer<ObjectNode> extras = object -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (live != null) {
                SharedOwnershipMetadata.keepUsers(object, live, decision.users());
                if (BundleObjectApplyDecision.mergesContent(decision.bundleObject())) {
                    // Fail with a conflict if the object has changed since its content was merged.
                    object.withObject("/metadata")
                            .put("resourceVersion", adopted.orElse(live).resourceVersion());
                }
            }
        };
        new ObjectApplier(scopedWriter)
                .apply(adopted.map(decision::over).orElse(decision).desired(), extras);
    }

    private BundleObjectApplyDecision decide(
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Function<OwnershipPolicy, OwnershipPolicy.Verdict> decider) {
        OwningRelease install = OwningRelease.of(csv);
        ObjectCache<?> cache = cacheRegistry.watching(bundleObject.type());
        Optional<Resource> cached = cache.get(bundleObject.key()).map(Resource.class::cast);
        Resource live = cached.or(
                        () -> cache.holdsAll() ? Optional.empty() : kube.get(bundleObject.type(), bundleObject.key()))
                .orElse(null);
        if (live == null) {
            return new BundleObjectApplyDecision(bundleObject, install, null, List.of(), OwnershipPolicy.Action.WRITE);
        }
        List<OwningRelease> users = CsvOwnedObjectIndex.installs(olm, live, csv.key());
        Supplier<Resource> full = () -> cached.isEmpty()
                ? live
                : kube.get(bundleObject.type(), bundleObject.key())
                        .orElseThrow(() -> ApiException.conflict(bundleObject.describe() + " was just deleted"));
        OwnershipPolicy.Verdict verdict = decider.apply(new OwnershipPolicy(bundleObject, install, live, users, full));
        boolean merges =
                verdict == OwnershipPolicy.Action.WRITE && BundleObjectApplyDecision.mergesContent(bundleObject);
        return new BundleObjectApplyDecision(bundleObject, install, merges ? full.get() : live, users, verdict);
    }
}
