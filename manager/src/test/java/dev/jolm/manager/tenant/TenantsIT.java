package dev.jolm.manager.tenant;

import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class TenantsIT {
    private static final CatalogSourceRestrictions SCOPED =
            new CatalogSourceRestrictions(TenantCatalogMode.scoped, AllowedRegistries.ANY, false, "");

    /** The account administers its namespace, and nothing else. */
    private static final String ACCOUNT = """
            {apiVersion: v1, kind: ServiceAccount, metadata: {name: installer}}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: installer}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
            subjects: [{kind: ServiceAccount, name: installer, namespace: $NS}]
            """;

    @Test
    void aTenantsCatalogInstallsOnlyWhatTheAccountMayAndOnlyWhileThereIsOne(Tenant tenant) {
        run(SCOPED);
        TestBundle app = tenant.bundle("app", "1.0.0").owns("Widget");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitCondition(tenant, app, "Ready", "False/ServiceAccountRequired", "set spec.serviceAccountName");

        useAccount(tenant);
        awaitCondition(tenant, app, "Ready", "False/PermissionDenied", app.crdName("Widget"), "/installer");
        assertThat(tenant.find(BuiltInTypes.CRD, app.crdName("Widget"))).isEmpty();

        allowCrds(tenant, "patch");
        awaitCondition(tenant, app, "Ready", "False/PermissionDenied", "cannot create resource");
        allowCrds(tenant, "patch, create");
        awaitReady(tenant, app);
        tenant.get(BuiltInTypes.CLUSTER_ROLE, app.crdName("Widget") + "-v1-edit");

        tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: null, targetNamespaces: null}");
        awaitCondition(tenant, app, "SelfHealingBlocked", "True/ServiceAccountRequired");
        tenant.delete(BuiltInTypes.DEPLOYMENT, app.packageName());
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        ManagerExtension.settle();
        assertThat(tenant.find(BuiltInTypes.DEPLOYMENT, app.packageName())).isEmpty();
        assertThat(tenant.find(BuiltInTypes.SERVICE_ACCOUNT, app.packageName())).isEmpty();
        assertThat(promoted(tenant)).isEmpty();

        tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: installer}");
        await().until(() -> tenant.eventReasons(app.name()).contains("TargetRBACFailed"));
        assertThat(promoted(tenant)).isEmpty();

        tenant.patch(OperatorGroup.TYPE, "group", "spec: {targetNamespaces: [$NS]}");
        tenant.get(BuiltInTypes.DEPLOYMENT, app.packageName());
        awaitReady(tenant, app);
    }

    @Test
    void aTenantsPrunedReleaseIsRepairedFromACopyInItsOwnNamespace(Tenant tenant) {
        run(SCOPED);
        TestBundle app =
                tenant.bundle("app", "1.0.0").ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app);
        useAccount(tenant);
        catalog.subscribe(app);
        awaitReady(tenant, app);
        await().until(() -> tenant.list(BuiltInTypes.CONFIG_MAP).stream()
                .anyMatch(configMap -> configMap.name().startsWith("jolm-bundle-")));

        catalog.publish(tenant.bundle("other", "1.0.0"));
        run(SCOPED);
        tenant.delete(BuiltInTypes.CONFIG_MAP, "own");

        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "own").name()).isEqualTo("own");
    }

    @Test
    void aGlobalCatalogInstallsAsEverButNotWithATenantsDependency(Tenant tenant, Tenant other) {
        run(SCOPED);
        TestBundle plain = tenant.bundle("plain", "1.0.0").owns("Gadget");
        TestBundle db = tenant.bundle("db", "1.0.0");
        TestBundle app = tenant.bundle("app", "1.0.0").requiresPackage(db, ">=1.0.0");
        TestCatalog global =
                new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace()).publish(plain, app);
        TestCatalog.of(tenant.ownNamespaceGroup(), db);
        global.subscribe(app);
        useAccount(other.ownNamespaceGroup());
        global.subscribe(other, plain, "{}");

        awaitReady(other, plain);
        other.get(BuiltInTypes.CLUSTER_ROLE, plain.crdName("Gadget") + "-v1-edit");
        awaitCondition(tenant, app, "Ready", "False/ServiceAccountRequired", db.name());
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }

    @Test
    void aCsvGainsNothingByClaimingAnOriginOrAnApi(Tenant tenant, Tenant neighbour) {
        try (LocalRegistry registry = LocalRegistry.start()) {
            run(SCOPED);
            TestBundle app = tenant.bundle("app", "1.0.0")
                    .owns("Gizmo")
                    .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: loot}}");
            TestImage image = TestImage.bundle(app.manifests().objects());
            String name = registry.push("app:1", image);
            new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace())
                    .publish(tenant.bundle("other", "1.0.0"));
            useAccount(tenant.ownNamespaceGroup());
            tenant.applyByHand(app);
            tenant.awaitCsv(app.name(), CsvPhase.Succeeded);
            ManagerExtension.settle();
            assertThat(tenant.find(BuiltInTypes.CLUSTER_ROLE, app.crdName("Gizmo") + "-v1-edit"))
                    .isEmpty();

            tenant.delete(BuiltInTypes.CONFIG_MAP, "loot");
            claim(
                    tenant,
                    new BundleRef(
                            neighbour.namespace() + "/catalog", app.packageName(), app.name(), name, image.digest()));
            assertThat(tenant.find(BuiltInTypes.CONFIG_MAP, "loot")).isEmpty();

            tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: null}");
            claim(
                    tenant,
                    new BundleRef("olm/" + tenant.namespace(), app.packageName(), app.name(), name, image.digest()));
            assertThat(tenant.find(BuiltInTypes.CONFIG_MAP, "loot")).isEmpty();

            ManagerExtension.restart();
            tenant.get(BuiltInTypes.CONFIG_MAP, "loot");
        }
    }

    @Test
    void aGlobalCatalogVouchesOnlyForTheDigestThatItsImageHas(Tenant tenant) {
        try (LocalRegistry registry = LocalRegistry.start()) {
            run(SCOPED);
            String configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}";
            TestBundle app = tenant.bundle("app", "1.0.0").ships(configMap.formatted("settings"));
            TestImage other = TestImage.bundle(tenant.bundle("app", "1.0.0")
                    .ships(configMap.formatted("loot"))
                    .manifests()
                    .objects());
            registry.push(app.packageName() + ":other", other);
            String tag = app.packageName() + ":1.0.0";
            registry.push(tag, TestImage.bundle(app.manifests().objects()));
            String catalog = ImageCatalogs.catalog(release -> registry.address() + "/" + tag, app);
            var global = new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace());
            tenant.afterwards(() -> ManagerExtension.kube().delete(CatalogSource.TYPE, global));
            ObjectNode source = CatalogSource.TYPE.newObject(global.namespace(), global.name());
            source.putObject("spec")
                    .put("sourceType", "grpc")
                    .put("image", registry.push("catalog:1", TestImage.catalog(catalog)));
            tenant.ownNamespaceGroup().apply(source);
            TestCatalog.subscribe(tenant, global, app.packageName(), "{}");
            awaitReady(tenant, app);

            run(SCOPED);
            tenant.delete(BuiltInTypes.CONFIG_MAP, "settings");
            tenant.get(BuiltInTypes.CONFIG_MAP, "settings");

            claim(
                    tenant,
                    new BundleRef(
                            global.toString(),
                            app.packageName(),
                            app.name(),
                            registry.address() + "/" + tag,
                            other.digest()));
            assertThat(tenant.find(BuiltInTypes.CONFIG_MAP, "loot")).isEmpty();
            awaitCondition(tenant, app, "SelfHealingBlocked", "True/ServiceAccountRequired");
        }
    }

    @Test
    void aTenantsCatalogPodIsMadeByTheAccount(Tenant tenant) {
        run(SCOPED);
        tenant.ownNamespaceGroup().apply("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: CatalogSource
                metadata: {name: catalog, annotations: {jolm.dev/run-as-pod: "true"}}
                spec: {sourceType: grpc, image: registry.invalid/catalog}
                """);
        awaitStatus(tenant, "catalog", "can only be created with a ServiceAccount");

        tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: default}");
        awaitStatus(
                tenant,
                "catalog",
                "PodRefused",
                "cannot create resource",
                "grant that permission to the ServiceAccount");
        assertThat(tenant.list(BuiltInTypes.POD)).isEmpty();

        useAccount(tenant);
        await().until(() -> tenant.list(BuiltInTypes.POD).size() == 1);
    }

    @Test
    void imagesComeOnlyFromAllowedRegistries(Tenant tenant) {
        try (LocalRegistry registry = LocalRegistry.start()) {
            String allowed = registry.address() + "/" + tenant.namespace();
            run(new CatalogSourceRestrictions(
                    TenantCatalogMode.authorized,
                    AllowedRegistries.parse(List.of(allowed)),
                    false,
                    "registry.invalid/jolm"));
            TestBundle app = tenant.bundle("app", "1.0.0");
            ImageCatalogs.subscribe(tenant, app, "{image: '" + ImageCatalogs.publish(registry, tenant, app) + "'}");
            source(tenant, "other", "{image: '" + allowed + "-other'}");
            tenant.patch(CatalogSource.TYPE, "other", "metadata: {annotations: {jolm.dev/run-as-pod: 'true'}}");

            awaitCondition(tenant, app, "BundleUnpackFailed", app.packageName() + "@", "--allowed-registries");
            awaitStatus(tenant, "other", "SpecInvalidError", "--allowed-registries");
            assertThat(tenant.list(BuiltInTypes.POD)).isEmpty();
        }
    }

    @Test
    void inAClusterOnlyAGlobalCatalogMayBeOnLoopback(Tenant tenant) {
        run(new CatalogSourceRestrictions(
                TenantCatalogMode.authorized, AllowedRegistries.ANY, true, "registry.invalid/jolm"));
        new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace())
                .publish(tenant.bundle("app", "1.0.0"));
        String address = ManagerExtension.kube()
                .get(CatalogSource.TYPE, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace()))
                .orElseThrow()
                .text("/spec/address");
        source(tenant, "server", "{address: '" + address.replace("127.0.0.1", "localhost") + "'}");
        source(tenant, "image", "{image: '" + address + "/catalog'}");

        awaitStatus(tenant, "server", "TRANSIENT_FAILURE", "the manager's own loopback");
        awaitStatus(tenant, "image", "TRANSIENT_FAILURE", "the manager's own loopback");
        // Only the image is left to a node, which has a loopback of its own.
        await().untilAsserted(() -> assertThat(tenant.list(BuiltInTypes.POD))
                .extracting(pod -> pod.text("/spec/containers/0/image"))
                .containsExactly(address + "/catalog:latest"));
        // The next manager would pull it.
        tenant.delete(CatalogSource.TYPE, "image");
    }

    private static void run(CatalogSourceRestrictions policy) {
        ManagerExtension.restart(ManagerExtension.settings().withCatalogPolicy(policy));
    }

    private static void useAccount(Tenant tenant) {
        tenant.apply(ACCOUNT);
        tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: installer}");
    }

    private static void allowCrds(Tenant tenant, String verbs) {
        tenant.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: $NS-crds}
                rules:
                  - apiGroups: [apiextensions.k8s.io]
                    resources: [customresourcedefinitions]
                    resourceNames: [widgets.$NS.example.com]
                    verbs: [%s]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: $NS-crds}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS-crds}
                subjects: [{kind: ServiceAccount, name: installer, namespace: $NS}]
                """.formatted(verbs));
    }

    private static void claim(Tenant tenant, BundleRef origin) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put(BundleRef.ANNOTATION, Json.tree(origin).toString());
        tenant.patch(ClusterServiceVersion.TYPE, origin.name(), patch.toString());
        ManagerExtension.settle();
    }

    private static List<KubeObject> promoted(Tenant tenant) {
        return ManagerExtension.kube()
                .list(
                        BuiltInTypes.CLUSTER_ROLE_BINDING,
                        ListOptions.ALL.labelled(Labels.OWNER_NAMESPACE + "=" + tenant.namespace()));
    }
}
