package dev.jolm.manager;

import dev.jolm.kube.control.Reconciler;
import dev.jolm.manager.bundle.BundleImages;
import dev.jolm.manager.bundle.BundleObjectInstaller;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.DriftRepairReconciler;
import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.manager.catalog.CatalogReconciler;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.catalog.Pulls;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.condition.ConditionReconciler;
import dev.jolm.manager.condition.OverrideGuard;
import dev.jolm.manager.copy.Copies;
import dev.jolm.manager.crd.CrdPrompter;
import dev.jolm.manager.crd.CrdStorageReconciler;
import dev.jolm.manager.csv.CsvReconciler;
import dev.jolm.manager.diagnosis.Diagnoses;
import dev.jolm.manager.diagnosis.DiagnosisReconciler;
import dev.jolm.manager.group.GroupReconciler;
import dev.jolm.manager.group.Members;
import dev.jolm.manager.group.NamespaceLabeller;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.manager.operator.ComponentLabeller;
import dev.jolm.manager.operator.OperatorReconciler;
import dev.jolm.manager.operator.SubscriptionLabeller;
import dev.jolm.manager.packages.PackageApi;
import dev.jolm.manager.plan.PlanReconciler;
import dev.jolm.manager.plan.Preflight;
import dev.jolm.manager.pod.Nodes;
import dev.jolm.manager.preview.PreviewService;
import dev.jolm.manager.preview.PreviewSubresource;
import dev.jolm.manager.rbac.ApiRolesReconciler;
import dev.jolm.manager.rbac.GroupRolesReconciler;
import dev.jolm.manager.rbac.NamespaceOwnerReconciler;
import dev.jolm.manager.rbac.TargetRbacReconciler;
import dev.jolm.manager.subscription.SubscriptionReconciler;
import dev.jolm.manager.tenant.ConfigMapGuard;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.manager.tenant.TrustRoleReconciler;
import dev.jolm.manager.uninstall.OnDeleteReconciler;
import dev.jolm.manager.upstream.BundleAdoption;
import dev.jolm.manager.upstream.PlanAdoption;
import dev.jolm.manager.upstream.UpstreamBundles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Wires the reconcilers together, and the package API that shares their catalogs. */
record Reconcilers(List<Reconciler> all, Optional<PackageApi> packageApi) {
    static Reconcilers create(Cluster cluster, ManagerSettings settings, Metrics metrics) {
        List<Reconciler> all = new ArrayList<>();
        var catalogs = new Catalogs();
        var pulls = new Pulls(cluster, settings.namespace(), settings.catalogPolicy(), settings.registries());
        var tenancy = new Tenancy(cluster, catalogs, pulls, settings.namespace(), settings.catalogPolicy());
        var configMapGuard = new ConfigMapGuard(cluster, tenancy);
        var nodes = new Nodes(cluster, tenancy);
        var store = new BundleStore(cluster, catalogs, tenancy, new BundleImages(cluster, pulls, nodes));
        var objects = new BundleObjectInstaller(cluster, tenancy);
        var upkeep = new DriftReports();
        var upstreams = new UpstreamBundles(cluster, catalogs, store);
        var adoption = new BundleAdoption(upstreams, upkeep);
        var members = new Members(cluster, tenancy);
        all.add(new CatalogReconciler(
                cluster,
                catalogs,
                tenancy,
                configMapGuard,
                pulls,
                nodes,
                settings.registries().cacheDir().resolve("spools"),
                metrics));
        var subscriptions = new SubscriptionReconciler(
                cluster, catalogs, store, upkeep, new PlanAdoption(upstreams, adoption), metrics, settings.namespace());
        var preflight = new Preflight(cluster, objects, members);
        all.add(subscriptions);
        all.add(new PlanReconciler(cluster, store, objects, preflight, metrics));
        all.add(new CrdPrompter(cluster));
        all.add(new CrdStorageReconciler(cluster));
        all.add(new DriftRepairReconciler(cluster, store, objects, upkeep));

        all.add(new GroupReconciler(cluster, members));
        all.add(adoption);
        all.add(new NamespaceLabeller(cluster));
        all.add(configMapGuard);
        all.add(new TrustRoleReconciler(cluster));
        all.add(new NamespaceOwnerReconciler(cluster));
        all.add(new TargetRbacReconciler(cluster, members, tenancy));
        var diagnoses = new Diagnoses();
        all.add(new DiagnosisReconciler(cluster, diagnoses));
        all.add(new CsvReconciler(cluster, members, objects::release, diagnoses));
        all.add(new ApiRolesReconciler(cluster, tenancy));
        all.add(new GroupRolesReconciler(cluster));
        all.addAll(Copies.reconcilers(cluster, settings.fullCopies(), settings.protectedCopyNamespaces()));
        all.add(new ConditionReconciler(cluster));
        all.add(new OverrideGuard(cluster));
        all.add(new OperatorReconciler(cluster));
        all.add(new SubscriptionLabeller(cluster));
        all.add(new ComponentLabeller(cluster));
        all.add(new OnDeleteReconciler(cluster));

        var previews = new PreviewSubresource(new PreviewService(
                cluster,
                store,
                objects,
                subscriptions.courses(),
                preflight,
                members.rbac(),
                settings.protectedCopyNamespaces()));
        Optional<PackageApi> packageApi = Optional.ofNullable(settings.packageApi())
                .map(served -> new PackageApi(
                        cluster,
                        served,
                        settings.namespace(),
                        settings.registries().cacheDir().resolve("spools"),
                        catalogs,
                        store,
                        List.of(previews)));
        packageApi.ifPresent(api -> all.addAll(api.reconcilers()));
        return new Reconcilers(all, packageApi);
    }
}
