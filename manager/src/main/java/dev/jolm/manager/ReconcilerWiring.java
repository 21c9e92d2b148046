package dev.jolm.manager;

import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.packages.PackageApi;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.ContentSignatureVerifier;
import dev.jolm.manager.source.InlineBundleSignatureStore;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.manager.source.bundle.BundleImagePuller;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.InlineBundleArchive;
import dev.jolm.manager.source.bundle.InlineBundleArchiveReconciler;
import dev.jolm.manager.source.catalog.CatalogLoadReconciler;
import dev.jolm.manager.source.catalog.CatalogSourceStatusReconciler;
import dev.jolm.manager.source.pod.NodePullPrerequisites;
import dev.jolm.manager.tenant.CatalogConfigMapPolicyReconciler;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.manager.tenant.TrustedInstallerRoleReconciler;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.bundle.DriftRepairReconciler;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import dev.jolm.manager.v0.copy.CopiedCsvIndex;
import dev.jolm.manager.v0.crd.CrdStorageMigrationReconciler;
import dev.jolm.manager.v0.crd.UnestablishedCrdReconciler;
import dev.jolm.manager.v0.csv.CsvReconciler;
import dev.jolm.manager.v0.diagnosis.PodFailureCache;
import dev.jolm.manager.v0.diagnosis.UnavailableDeploymentReconciler;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.group.OperatorGroupReconciler;
import dev.jolm.manager.v0.group.TargetNamespaceLabelReconciler;
import dev.jolm.manager.v0.install.InvalidBundleStore;
import dev.jolm.manager.v0.operator.ComponentLabelReconciler;
import dev.jolm.manager.v0.operator.FieldGuardPolicyReconciler;
import dev.jolm.manager.v0.operator.OperatorConditionReconciler;
import dev.jolm.manager.v0.operator.OperatorReconciler;
import dev.jolm.manager.v0.operator.SubscriptionComponentLabelReconciler;
import dev.jolm.manager.v0.plan.InstallPlanPreflightChecker;
import dev.jolm.manager.v0.plan.InstallPlanReconciler;
import dev.jolm.manager.v0.preview.PreviewService;
import dev.jolm.manager.v0.preview.PreviewSubresourceHandler;
import dev.jolm.manager.v0.rbac.ImmediateOperatorGroupRolesReconciler;
import dev.jolm.manager.v0.rbac.NamespaceOwnerReferenceRemover;
import dev.jolm.manager.v0.rbac.OperatorGroupRolesReconciler;
import dev.jolm.manager.v0.rbac.ProvidedApiRolesReconciler;
import dev.jolm.manager.v0.rbac.RecreatedClusterRoleRemover;
import dev.jolm.manager.v0.rbac.TargetNamespaceRbacReconciler;
import dev.jolm.manager.v0.subscription.SubscriptionReconciler;
import dev.jolm.manager.v0.subscription.UninstallOnDeleteReconciler;
import dev.jolm.manager.v0.subscription.UserRolesReadinessGate;
import dev.jolm.manager.v0.upstream.UpstreamBundleFinder;
import dev.jolm.manager.v0.upstream.UpstreamCsvAdoptionReconciler;
import dev.jolm.manager.v0.upstream.UpstreamInstallPlanAdopter;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Constructs all reconcilers, and the package API that shares their catalogs. */
record ReconcilerWiring(List<Reconciler> all, Optional<PackageApi> packageApi, BundleStore bundles) {
    static ReconcilerWiring create(
            SharedCachesAndWriters cluster, ManagerSettings settings, MemoryBudget budget, ManagerMetrics metrics) {
        OlmCaches olm = cluster.olm;
        RbacCaches rbac = cluster.rbac;
        KubernetesKindCaches builtIn = cluster.builtIn;
        CacheRegistry cacheRegistry = cluster.cacheRegistry;
        KubeClient kube = cluster.kube;
        ObjectWriter writer = cluster.writer;
        EventRecorder eventRecorder = cluster.eventRecorder;
        Leadership leadership = cluster.leadership;
        Clock clock = cluster.clock;

        List<Reconciler> all = new ArrayList<>();
        var catalogStore = new CatalogStore();
        var imageAccess = new CatalogSourceImageClient(
                olm, kube, settings.namespace(), settings.catalogPolicy(), settings.registries());
        var tenantAuthorizer = new TenantCatalogAuthorizer(
                olm, kube, writer, catalogStore, imageAccess, settings.namespace(), settings.catalogPolicy());
        var inlineSignatures = new InlineBundleSignatureStore(builtIn, settings.namespace());
        var verifier = new ContentSignatureVerifier(
                olm, imageAccess, inlineSignatures, settings.registries().signatures());
        var admissionPolicy = new CatalogConfigMapPolicyReconciler(olm, cacheRegistry, kube, writer, tenantAuthorizer);
        var pullSupport = new NodePullPrerequisites(
                builtIn, cacheRegistry, kube, writer, leadership, clock, tenantAuthorizer, imageAccess);
        var loader = new MemoryBudgetedLoader(budget, settings.registries().cacheDir(), clock);
        var archive = new InlineBundleArchive(kube, settings.namespace(), tenantAuthorizer::isScoped);
        var store = new BundleStore(
                olm,
                kube,
                catalogStore,
                tenantAuthorizer,
                new BundleImagePuller(olm, imageAccess, pullSupport),
                archive,
                loader,
                verifier,
                clock);
        var objects = new BundleObjectInstaller(olm, builtIn, cacheRegistry, kube, writer, tenantAuthorizer);
        var driftReports = new DriftRepairResultStore();
        var upstreamBundles = new UpstreamBundleFinder(olm, kube, catalogStore);
        var adoption =
                new UpstreamCsvAdoptionReconciler(olm, kube, writer, clock, upstreamBundles, store, driftReports);
        var members = new OperatorGroupMembershipResolver(olm, rbac, builtIn, cacheRegistry, writer, tenantAuthorizer);
        var catalogLoader = new CatalogLoadReconciler(
                olm,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                leadership,
                clock,
                catalogStore,
                tenantAuthorizer,
                admissionPolicy,
                imageAccess,
                pullSupport,
                loader,
                verifier,
                settings.registries().cacheDir().resolve("spools"),
                metrics,
                settings.namespace());
        all.add(catalogLoader);
        all.add(new CatalogSourceStatusReconciler(
                olm, cacheRegistry.apis(), writer, eventRecorder, clock, catalogLoader, cluster.delays));
        var invalidBundles = new InvalidBundleStore();
        var subscriptions = new SubscriptionReconciler(
                olm,
                rbac,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                eventRecorder,
                clock,
                catalogStore,
                store,
                driftReports,
                invalidBundles,
                cluster.delays,
                new UpstreamInstallPlanAdopter(olm, writer, eventRecorder, clock, upstreamBundles, adoption),
                new UserRolesReadinessGate(olm, rbac, cacheRegistry, tenantAuthorizer, clock),
                metrics,
                settings.namespace());
        var preflight = new InstallPlanPreflightChecker(
                olm, builtIn, cacheRegistry, kube, writer, objects, members, invalidBundles, settings.imageRewrites());
        all.add(subscriptions);
        all.add(new InstallPlanReconciler(olm, rbac, builtIn, writer, eventRecorder, clock, store, preflight, metrics));
        all.add(new UnestablishedCrdReconciler(builtIn, writer, clock));
        all.add(new CrdStorageMigrationReconciler(olm, builtIn, kube, writer, eventRecorder, clock));
        all.add(new DriftRepairReconciler(olm, rbac, builtIn, cacheRegistry, writer, store, objects, driftReports));
        all.add(new InlineBundleArchiveReconciler(olm, builtIn, writer, store, archive));

        all.add(new OperatorGroupReconciler(olm, rbac, builtIn, writer, clock, members));
        all.add(adoption);
        all.add(new TargetNamespaceLabelReconciler(olm, builtIn, writer));
        all.add(admissionPolicy);
        all.add(new TrustedInstallerRoleReconciler(rbac, writer));
        all.add(new NamespaceOwnerReferenceRemover(olm, rbac, builtIn, kube, writer));
        all.add(new TargetNamespaceRbacReconciler(olm, writer, eventRecorder, members, tenantAuthorizer));
        var failureCache = new PodFailureCache();
        all.add(new UnavailableDeploymentReconciler(rbac, builtIn, kube, clock, failureCache));
        all.add(new CsvReconciler(
                olm,
                rbac,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                eventRecorder,
                clock,
                members,
                objects::release,
                failureCache,
                settings.imageRewrites()));
        all.add(new ProvidedApiRolesReconciler(olm, rbac, cacheRegistry, writer, tenantAuthorizer));
        var groupRoles = new OperatorGroupRolesReconciler(olm, rbac, writer);
        all.add(groupRoles);
        all.add(new ImmediateOperatorGroupRolesReconciler(olm, groupRoles));
        all.add(new RecreatedClusterRoleRemover(rbac, kube, writer));
        all.addAll(CopiedCsvIndex.reconcilers(
                olm,
                builtIn,
                kube,
                writer,
                eventRecorder,
                clock,
                settings.fullCopies(),
                settings.protectedCopyNamespaces()));
        all.add(new OperatorConditionReconciler(olm, rbac, builtIn, cacheRegistry, writer, eventRecorder));
        all.add(new FieldGuardPolicyReconciler(olm, builtIn, cacheRegistry, writer));
        all.add(new OperatorReconciler(olm, rbac, builtIn, cacheRegistry, kube, writer));
        all.add(new SubscriptionComponentLabelReconciler(olm, writer));
        all.add(new ComponentLabelReconciler(olm, rbac, builtIn, writer));
        all.add(new UninstallOnDeleteReconciler(olm, writer, eventRecorder));

        var previews = new PreviewSubresourceHandler(new PreviewService(
                olm,
                rbac,
                builtIn,
                cacheRegistry,
                kube,
                writer,
                clock,
                store,
                objects,
                subscriptions.previewer(),
                preflight,
                members.rbac(),
                settings.protectedCopyNamespaces(),
                settings.imageRewrites()));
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
                        catalogStore,
                        store,
                        loader,
                        List.of(previews),
                        metrics));
        packageApi.ifPresent(api -> all.addAll(api.reconcilers()));
        return new ReconcilerWiring(all, packageApi, store);
    }
}
