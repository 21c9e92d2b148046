package dev.jolm.manager.bundle;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.install.Rejection;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.convert.Conversion;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.UnservedApis;
import dev.jolm.planner.render.BundleKind;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.RenderedBundle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the objects that a CSV's plan made as they should be, and adds its add-ons once their API is served. */
public final class DriftRepairReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Writer writer;

    private final BundleStore store;
    private final BundleObjectInstaller objects;
    private final DriftReports reports;

    public DriftRepairReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            BuiltInCaches builtIn,
            Caches caches,
            Writer writer,
            BundleStore store,
            BundleObjectInstaller objects,
            DriftReports reports) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.caches = caches;
        this.writer = writer;

        this.store = store;
        this.objects = objects;
        this.reports = reports;
    }

    @Override
    public String name() {
        return "upkeep";
    }

    /** Many, since each may wait long for a slow registry. */
    @Override
    public int workers() {
        return 8;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> !BundleRef.of(before).equals(BundleRef.of(after)) || after.isDeleting(),
                csv -> List.of(csv.key(), new Key(csv.namespace(), csv.spec().replaces())));
        triggers.on(
                olm.plans,
                (before, after) -> after.isComplete() && !before.isComplete(),
                plan -> plan.spec().clusterServiceVersionNames().stream()
                        .map(name -> new Key(plan.namespace(), name))
                        .toList());
        triggers.on(
                olm.groups,
                (before, after) -> !before.status().equals(after.status()),
                group -> olm.csvs.keysIn(group.namespace()));
        triggers.on(
                builtIn.crds,
                crd -> BundleKind.of(Crd.of(crd).type("").gvk()).isEmpty()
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
        caches.onNewCache(cache -> watchObjects(triggers, cache));
        store.onCatalogChange(catalog -> olm.csvs.all().stream()
                .filter(csv -> BundleRef.of(csv)
                        .filter(ref -> ref.catalogKey().equals(catalog)
                                && (ref.image().isEmpty() || objects.tenancy().needsWordOn(ref) || isBlocked(csv)))
                        .isPresent())
                .forEach(csv -> triggers.wake(csv.key(), "CatalogSource " + catalog)));
    }

    /** A change to a field of ours shows in the managed fields, so the rest of an object need not be compared. */
    private static void watchObjects(Triggers triggers, Cache<KubeObject> cache) {
        triggers.on(
                cache,
                (before, after) -> Stream.of("annotations", "ownerReferences", "managedFields")
                        .anyMatch(field -> !before.metadata()
                                .path(field)
                                .equals(after.metadata().path(field))),
                Ownership::listedUsers);
    }

    @Override
    public Next reconcile(Key key) {
        Optional<ClusterServiceVersion> csv = olm.csvs.get(key).filter(found -> !found.isCopy() && !found.isDeleting());
        Optional<BundleRef> ref = csv.flatMap(BundleRef::of);
        if (ref.isEmpty()) {
            reports.remove(key);
            return Next.ON_CHANGE;
        }
        if (isLeftToOthers(key, ref.get())
                || !(GroupChoice.of(key.namespace(), olm.groups.in(key.namespace()))
                        instanceof GroupChoice.Usable usable)) {
            return Next.ON_CHANGE;
        }
        DriftReports.Report report;
        try {
            report = objects.tenancy()
                    .refusal(ref.get(), usable.group())
                    .map(refusal -> obstructed(key, refusal))
                    .orElseGet(() -> restore(csv.get(), store.readWithChanges(ref.get()), usable.group()));
        } catch (BundleUnavailable e) {
            report = obstructed(key, e.finding());
        }
        reports.put(key, report);
        return report.obstacles().isEmpty() ? Next.ON_CHANGE : Next.BACK_OFF;
    }

    private DriftReports.Report obstructed(Key csv, Finding finding) {
        Optional<DriftReports.Report> last = reports.of(csv);
        return new DriftReports.Report(
                List.of(finding),
                last.map(DriftReports.Report::storage).orElse(List.of()),
                last.map(DriftReports.Report::skippedAddOns).orElse(List.of()),
                last.map(DriftReports.Report::converted).orElse(List.of()));
    }

    private boolean isLeftToOthers(Key csv, BundleRef ref) {
        boolean planned = olm.plans.in(csv.namespace()).stream()
                .anyMatch(plan -> !plan.isComplete()
                        && Steps.releases(plan.status()).stream()
                                .anyMatch(release -> release.name().equals(csv.name())));
        return planned
                || store.isOnItsWay(ref)
                || builtIn.namespaces
                        .get(Key.cluster(csv.namespace()))
                        .filter(Resource::isDeleting)
                        .isPresent();
    }

    private DriftReports.Report restore(ClusterServiceVersion csv, Conversion bundle, OperatorGroup group) {
        boolean superseded = olm.originals(csv.namespace()).stream()
                .anyMatch(other -> !other.isDeleting()
                        && !other.name().equals(csv.name())
                        && other.spec().replaces().equals(csv.name()));
        List<Finding> obstacles = new ArrayList<>();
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
                    obstacles.add(UnservedApis.of(object, csv.name()));
                }
            } catch (ApiException e) {
                if (e.isConflict() || e.code() == 0) {
                    throw e;
                }
                obstacles.add(Rejection.finding(e, object, csv.name(), group));
            }
        }
        return new DriftReports.Report(Finding.merged(obstacles), storageProblems(csv), skipped, bundle.changes());
    }

    private List<Finding> storageProblems(ClusterServiceVersion csv) {
        return csv.spec().ownedCrds().stream()
                .map(owned -> Key.cluster(owned.name()))
                .distinct()
                .flatMap(name -> builtIn.crds.get(name).stream())
                .flatMap(crd -> StorageMigration.problemOf(crd).stream())
                .toList();
    }

    private boolean isBlocked(ClusterServiceVersion csv) {
        return reports.of(csv.key())
                .filter(report -> !report.obstacles().isEmpty())
                .isPresent();
    }
}
