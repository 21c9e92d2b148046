package dev.jolm.manager.v0.bundle;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.plan.UnservedApiDiagnostics;
import dev.jolm.engine.preview.SignatureCheck;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.install.RejectedWriteExplanation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Restores the objects that a CSV's InstallPlan created, and applies skipped add-ons once their API is served. */
public final class DriftRepairReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final ObjectWriter writer;

    private final BundleStore store;
    private final BundleObjectInstaller objects;
    private final DriftRepairResultStore reports;
    private Consumer<ObjectKey> wake = key -> {};

    public DriftRepairReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            ObjectWriter writer,
            BundleStore store,
            BundleObjectInstaller objects,
            DriftRepairResultStore reports) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.writer = writer;

        this.store = store;
        this.objects = objects;
        this.reports = reports;
    }

    @Override
    public String name() {
        return "upkeep";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(4);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        wake = key -> triggers.wake(key, "a bundle pull");
        triggers.on(
                olm.csvs,
                (before, after) -> !BundleRef.of(before).equals(BundleRef.of(after)) || after.isDeleting(),
                csv -> List.of(
                        csv.key(), new ObjectKey(csv.namespace(), csv.spec().replaces())));
        triggers.on(
                olm.plans,
                (before, after) -> after.isComplete() && !before.isComplete(),
                plan -> plan.spec().clusterServiceVersionNames().stream()
                        .map(name -> new ObjectKey(plan.namespace(), name))
                        .toList());
        triggers.on(
                olm.groups,
                (before, after) -> !before.status().equals(after.status()),
                group -> olm.csvs.keysIn(group.namespace()));
        triggers.on(
                builtIn.crds,
                crd -> BundleObjectKind.of(Crd.of(crd).type("").gvk()).isEmpty()
                        ? List.of()
                        : reports.where(report -> !report.skippedAddOns().isEmpty()));
        List.of(
                        builtIn.crds,
                        rbac.serviceAccounts,
                        builtIn.secrets,
                        builtIn.configMaps,
                        builtIn.services,
                        rbac.roles,
                        rbac.roleBindings,
                        rbac.clusterRoles,
                        rbac.clusterRoleBindings)
                .forEach(cache -> watchObjects(triggers, cache));
        cacheRegistry.onNewCache(cache -> watchObjects(triggers, cache));
        store.onCatalogChange(catalog -> olm.csvs.all().stream()
                .filter(csv -> BundleRef.of(csv)
                        .filter(ref -> ref.catalogKey().equals(catalog)
                                && (ref.image().isEmpty() || objects.tenancy().dependsOnCatalog(ref) || isBlocked(csv)))
                        .isPresent())
                .forEach(csv -> triggers.wake(csv.key(), "CatalogSource " + catalog)));
    }

    /** A change to a field that jolm manages shows in {@code managedFields}, so comparing metadata is enough. */
    private static void watchObjects(ReconcileTriggers triggers, ObjectCache<KubeObject> cache) {
        triggers.on(
                cache,
                (before, after) -> Stream.of("annotations", "ownerReferences", "managedFields")
                        .anyMatch(field -> !before.metadata()
                                .path(field)
                                .equals(after.metadata().path(field))),
                SharedOwnershipMetadata::listedUsers);
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        try (NonBlockingBundleReader bundles = store.readerFor(name(), key, () -> wake.accept(key))) {
            return repair(key, bundles);
        } catch (BundlePendingException e) {
            return Requeue.PENDING;
        }
    }

    private Requeue repair(ObjectKey key, NonBlockingBundleReader bundles) {
        Optional<ClusterServiceVersion> csv = olm.csvs.get(key).filter(found -> !found.isCopy() && !found.isDeleting());
        Optional<BundleRef> ref = csv.flatMap(BundleRef::of);
        if (ref.isEmpty()) {
            reports.remove(key);
            return Requeue.ON_CHANGE;
        }
        if (isLeftToOthers(key, ref.get())
                || !(OperatorGroupLookupResult.of(key.namespace(), olm.groups.in(key.namespace()))
                        instanceof OperatorGroupLookupResult.Usable usable)) {
            return Requeue.ON_CHANGE;
        }
        DriftRepairResultStore.Report report;
        try {
            report = objects.tenancy()
                    .rejection(ref.get(), usable.group())
                    .map(refusal -> obstructed(key, refusal))
                    .orElseGet(() -> restore(
                            csv.get(),
                            bundles.readWithChanges(ref.get()),
                            bundles.signature(ref.get()),
                            usable.group()));
        } catch (BundleUnavailableException e) {
            report = obstructed(key, e.finding());
        }
        reports.put(key, report);
        return report.obstacles().isEmpty() ? Requeue.ON_CHANGE : Requeue.BACK_OFF;
    }

    private DriftRepairResultStore.Report obstructed(ObjectKey csv, InstallPlanProblem finding) {
        Optional<DriftRepairResultStore.Report> last = reports.of(csv);
        return new DriftRepairResultStore.Report(
                List.of(finding),
                last.map(DriftRepairResultStore.Report::storage).orElse(List.of()),
                last.map(DriftRepairResultStore.Report::skippedAddOns).orElse(List.of()),
                last.map(DriftRepairResultStore.Report::converted).orElse(List.of()),
                Optional.empty());
    }

    private boolean isLeftToOthers(ObjectKey csv, BundleRef ref) {
        boolean planned = olm.plans.in(csv.namespace()).stream()
                .anyMatch(plan -> !plan.isComplete()
                        && InstallPlanStepConverter.releases(plan.status()).stream()
                                .anyMatch(release -> release.name().equals(csv.name())));
        return planned
                || store.isCatalogLoading(ref)
                || builtIn.namespaces
                        .get(ObjectKey.cluster(csv.namespace()))
                        .filter(Resource::isDeleting)
                        .isPresent();
    }

    private DriftRepairResultStore.Report restore(
            ClusterServiceVersion csv,
            ConvertedBundle bundle,
            Optional<SignatureCheck> signature,
            OperatorGroup group) {
        boolean superseded = olm.originals(csv.namespace()).stream()
                .anyMatch(other -> !other.isDeleting()
                        && !other.name().equals(csv.name())
                        && other.spec().replaces().equals(csv.name()));
        List<InstallPlanProblem> obstacles = new ArrayList<>();
        List<String> skipped = new ArrayList<>();
        for (BundleObject object :
                RenderedBundle.of(bundle.manifests(), csv.namespace()).bundleObjects()) {
            try {
                if (objects.isServed(object)) {
                    obstacles.addAll(
                            objects.restore(writer.impersonating(group.serviceAccount()), object, csv, superseded));
                } else if (object.bundleKind().isAddOn()) {
                    skipped.add(object.kind() + " " + object.name());
                } else {
                    obstacles.add(UnservedApiDiagnostics.of(object, csv.name()));
                }
            } catch (ApiException e) {
                if (e.isConflict() || e.code() == 0) {
                    throw e;
                }
                obstacles.add(RejectedWriteExplanation.finding(e, object, csv.name(), group));
            }
        }
        return new DriftRepairResultStore.Report(
                InstallPlanProblem.merged(obstacles), storageProblems(csv), skipped, bundle.changes(), signature);
    }

    private List<InstallPlanProblem> storageProblems(ClusterServiceVersion csv) {
        return csv.spec().ownedCrds().stream()
                .map(owned -> ObjectKey.cluster(owned.name()))
                .distinct()
                .flatMap(name -> builtIn.crds.get(name).stream())
                .flatMap(crd -> StorageMigrationProgress.problemOf(crd).stream())
                .toList();
    }

    private boolean isBlocked(ClusterServiceVersion csv) {
        return reports.of(csv.key())
                .filter(report -> !report.obstacles().isEmpty())
                .isPresent();
    }
}
