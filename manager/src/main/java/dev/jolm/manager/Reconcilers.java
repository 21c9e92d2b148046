package dev.jolm.manager;

import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.BundleImages;
import dev.jolm.manager.bundle.BundleObjectInstaller;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.DriftRepairReconciler;
import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.manager.catalog.CatalogReconciler;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.catalog.Pulls;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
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
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Wires the reconcilers together, and the package API that shares their catalogs. */
record Reconcilers(List<Reconciler> all, Optional<PackageApi> packageApi) {
    static Reconcilers create(Cluster cluster, ManagerSettings settings, Metrics metrics) {
        OlmCaches olm = cluster.olm;
        RbacCaches rbac = cluster.rbac;
        BuiltInCaches builtIn = cluster.builtIn;
        Caches caches = cluster.caches;
        Kube kube = cluster.kube();
        Writer writer = cluster.writer();
        Events events = cluster.events();
        Leadership leadership = cluster.leadership();
        Clock clock = cluster.clock;

        List<Reconciler> all = new ArrayList<>();
        var catalogs = new Catalogs();
        var pulls = new Pulls(olm, kube, settings.namespace(), settings.catalogPolicy(), settings.registries());
        var tenancy = new Tenancy(olm, kube, writer, catalogs, pulls, settings.namespace(), settings.catalogPolicy());
        var configMapGuard = new ConfigMapGuard(olm, caches, kube, tenancy);
        var nodes = new Nodes(builtIn, caches, kube, writer, leadership, clock, tenancy);
        var store = new BundleStore(olm, kube, catalogs, tenancy, new BundleImages(olm, pulls, nodes));
        var objects = new BundleObjectInstaller(olm, builtIn, caches, kube, writer, tenancy);
        var upkeep = new DriftReports();
        var upstreams = new UpstreamBundles(olm, kube, catalogs, store);
        var adoption = new BundleAdoption(olm, kube, writer, clock, upstreams, upkeep);
        var members = new Members(olm, rbac, builtIn, caches, writer, tenancy);
        all.add(new CatalogReconciler(
                olm,
                builtIn,
                caches,
                kube,
                writer,
                events,
                leadership,
                clock,
                catalogs,
                tenancy,
                configMapGuard,
                pulls,
                nodes,
                settings.registries().cacheDir().resolve("spools"),
                metrics));
        var subscriptions = new SubscriptionReconciler(
                cluster,
                catalogs,
                store,
                upkeep,
                new PlanAdoption(olm, writer, events, clock, upstreams, adoption),
                metrics,
                settings.namespace());
        var preflight = new Preflight(cluster, objects, members);
        all.add(subscriptions);
        all.add(new PlanReconciler(cluster, store, objects, preflight, metrics));
        all.add(new CrdPrompter(builtIn, writer, clock));
        all.add(new CrdStorageReconciler(olm, builtIn, kube, writer, events, clock));
        all.add(new DriftRepairReconciler(olm, rbac, builtIn, caches, writer, store, objects, upkeep));

        all.add(new GroupReconciler(olm, rbac, builtIn, writer, clock, members));
        all.add(adoption);
        all.add(new NamespaceLabeller(olm, builtIn, writer));
        all.add(configMapGuard);
        all.add(new TrustRoleReconciler(rbac, writer));
        all.add(new NamespaceOwnerReconciler(olm, rbac, builtIn, kube, writer));
        all.add(new TargetRbacReconciler(olm, writer, events, members, tenancy));
        var diagnoses = new Diagnoses();
        all.add(new DiagnosisReconciler(rbac, builtIn, kube, clock, diagnoses));
        all.add(new CsvReconciler(cluster, members, objects::release, diagnoses));
        all.add(new ApiRolesReconciler(olm, rbac, caches, writer, tenancy));
        all.add(new GroupRolesReconciler(olm, rbac, writer));
        all.addAll(Copies.reconcilers(
                olm, builtIn, kube, writer, events, clock, settings.fullCopies(), settings.protectedCopyNamespaces()));
        all.add(new ConditionReconciler(olm, rbac, builtIn, caches, writer, events));
        all.add(new OverrideGuard(olm, builtIn, caches, writer));
        all.add(new OperatorReconciler(olm, rbac, builtIn, caches, kube, writer));
        all.add(new SubscriptionLabeller(olm, writer));
        all.add(new ComponentLabeller(olm, rbac, builtIn, writer));
        all.add(new OnDeleteReconciler(olm, writer, events));

        var previews = new PreviewSubresource(new PreviewService(
                olm,
                rbac,
                builtIn,
                caches,
                kube,
                writer,
                clock,
                store,
                objects,
                subscriptions.courses(),
                preflight,
                members.rbac(),
                settings.protectedCopyNamespaces()));
        Optional<PackageApi> packageApi = Optional.ofNullable(settings.packageApi())
                .map(served -> new PackageApi(
                        olm,
                        builtIn,
                        kube,
                        writer,
                        leadership,
                        clock,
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
