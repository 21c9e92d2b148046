package dev.jolm.manager.tenant;

import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.Manager;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.registry.oci.AllowedRegistries;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a user who has every permission in one namespace, and none outside it, can make the manager do by default. */
@ExtendWith(ManagerExtension.class)
class TrustIT {
    private static final String ROLE = "jolm-trusted-installer";
    private static final ObjectKey POLICY = ObjectKey.cluster("trusted-installers.jolm.dev");

    @Test
    void aCatalogSourceNeedsTheRoleThatTheDenialNames(Tenant tenant) {
        KubeClient owner = owner(tenant);
        ObjectNode source = source(tenant, "mine", "{sourceType: configmap}");
        String binding = """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: %s
                metadata: {name: $NS-trusted}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: jolm-trusted-installer}
                subjects: [{kind: ServiceAccount, name: owner, namespace: $NS}]
                """;

        tenant.apply(binding.formatted("RoleBinding"));
        assertThatThrownBy(() -> owner.create(CatalogSource.TYPE, source))
                .hasMessageContainingAll(ROLE, "ClusterRoleBinding", tenant.namespace() + ":owner", "mine.scoped");

        tenant.apply(binding.formatted("ClusterRoleBinding"));
        await().ignoreException(ApiException.class).untilAsserted(() -> owner.create(CatalogSource.TYPE, source));
    }

    @Test
    void anAdministratorsObjectsTakeOnlyHarmlessWritesFromOthers(Tenant tenant) {
        KubeClient owner = owner(tenant);
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(tenant, app, "{installPlanApproval: Manual}");
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval);
        var catalog = new ObjectKey(tenant.namespace(), "catalog");
        var csv = new ObjectKey(tenant.namespace(), app.name());

        assertDenied(() ->
                owner.replaceStatus(InstallPlan.TYPE, plan, Yaml.object("{phase: Installing, catalogSources: []}")));
        owner.patch(InstallPlan.TYPE, plan.key(), Yaml.object("spec: {approved: true}"));
        Subscription subscription = awaitReady(tenant, app);
        assertDenied(() -> owner.replaceStatus(
                Subscription.TYPE, subscription, Yaml.object("{lastUpdated: '2026-01-01T00:00:00Z'}")));

        for (String patch : List.of(
                "spec: {address: '127.0.0.1:1'}",
                "metadata: {annotations: {olm.catalogImageTemplate: '127.0.0.1:1/catalog'}}",
                "metadata: {annotations: {jolm.dev/run-as-pod: 'true'}}")) {
            assertDenied(() -> owner.patch(CatalogSource.TYPE, catalog, Yaml.object(patch)));
        }
        for (String patch : List.of(
                "spec: {install: {spec: {permissions: []}}}",
                "metadata: {annotations: {jolm.dev/bundle: '{}'}}",
                "metadata: {annotations: {jolm.dev/bundle: null}}",
                "metadata: {labels: {olm.copiedFrom: elsewhere}}")) {
            assertDenied(() -> owner.patch(ClusterServiceVersion.TYPE, csv, Yaml.object(patch)));
        }
        assertDenied(() -> owner.replaceStatus(
                ClusterServiceVersion.TYPE, tenant.get(ClusterServiceVersion.TYPE, app.name()), Json.object()));
        assertDenied(() ->
                owner.replaceStatus(CatalogSource.TYPE, tenant.get(CatalogSource.TYPE, "catalog"), Json.object()));
        ObjectNode byHand = tenant.bundle("other", "1.0.0").manifests().csv().json();
        byHand.withObject("/metadata").put("namespace", tenant.namespace());
        assertDenied(() -> owner.create(ClusterServiceVersion.TYPE, byHand));

        String harmless = "metadata: {labels: {team: a}, annotations: {refreshed: now}, finalizers: [example.com/a]}";
        owner.patch(CatalogSource.TYPE, catalog, Yaml.object(harmless));
        owner.delete(CatalogSource.TYPE, catalog);
        owner.patch(CatalogSource.TYPE, catalog, Yaml.object("metadata: {finalizers: null}"));
        owner.patch(ClusterServiceVersion.TYPE, csv, Yaml.object("metadata: {labels: {team: a}}"));
        owner.delete(ClusterServiceVersion.TYPE, csv);
        tenant.awaitGone(CatalogSource.TYPE, "catalog");
        tenant.awaitGone(ClusterServiceVersion.TYPE, app.name());
    }

    @Test
    void anOperatorGroupNeedsTrustOnlyForWhatCanStopOthersOperators(Tenant tenant) {
        KubeClient owner = owner(tenant);
        var key = new ObjectKey(tenant.namespace(), "group");
        ObjectNode group = OperatorGroup.TYPE.newObject(key.namespace(), key.name());
        String turnOn = "spec: {staticProvidedAPIs: true}";

        assertDenied(() -> owner.create(OperatorGroup.TYPE, group.deepCopy().setAll(Yaml.object(turnOn))));
        owner.create(OperatorGroup.TYPE, group);
        owner.patch(OperatorGroup.TYPE, key, Yaml.object("spec: {targetNamespaces: [" + key.namespace() + "]}"));
        assertDenied(() -> owner.patch(OperatorGroup.TYPE, key, Yaml.object(turnOn)));
        ManagerExtension.settle();
        assertDenied(() -> owner.replaceStatus(
                OperatorGroup.TYPE,
                tenant.get(OperatorGroup.TYPE, key.name()),
                Yaml.object("{lastUpdated: '2020-01-01T00:00:00Z'}")));

        tenant.patch(OperatorGroup.TYPE, key.name(), turnOn);
        for (String patch : List.of(
                "spec: {targetNamespaces: null}",
                "spec: {staticProvidedAPIs: false}",
                "metadata: {annotations: {olm.providedAPIs: Widget.v1.example.com}}")) {
            assertDenied(() -> owner.patch(OperatorGroup.TYPE, key, Yaml.object(patch)));
        }
        owner.patch(OperatorGroup.TYPE, key, Yaml.object("metadata: {labels: {team: a}}"));
    }

    @Test
    void theConfigMapOfAnAdministratorsCatalogIsGuardedWithIt(Tenant tenant, Tenant neighbour) {
        KubeClient owner = owner(tenant);
        ObjectNode content = BuiltInTypes.CONFIG_MAP.newObject(tenant.namespace(), "content");
        var key = new ObjectKey(tenant.namespace(), "content");
        ObjectNode edit = Yaml.object("data: {packages: '[]'}");
        tenant.apply(source(tenant, "catalog", "{sourceType: configmap, configMap: content}"));
        owner.create(CatalogSource.TYPE, source(tenant, "own.scoped", "{sourceType: configmap, configMap: own}"));
        awaitStatus(tenant, "catalog", "does not exist");

        assertDenied(() -> owner.create(BuiltInTypes.CONFIG_MAP, content));
        tenant.apply(content);
        assertDenied(() -> owner.patch(BuiltInTypes.CONFIG_MAP, key, edit));

        owner.patch(BuiltInTypes.CONFIG_MAP, key, Yaml.object("metadata: {labels: {team: a}}"));
        owner.create(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(tenant.namespace(), "own"));
        owner(neighbour)
                .create(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(neighbour.namespace(), "content"));
        tenant.delete(CatalogSource.TYPE, "catalog");
        await().ignoreException(ApiException.class)
                .untilAsserted(() -> owner.patch(BuiltInTypes.CONFIG_MAP, key, edit));
    }

    @Test
    void aScopedCatalogNeedsNoTrustAndInstallsOnlyWhatTheServiceAccountMay(Tenant tenant) {
        try (LocalRegistry registry = LocalRegistry.start()) {
            KubeClient owner = owner(tenant.ownNamespaceGroup());
            var catalog = new ObjectKey(tenant.namespace(), "mine.scoped");
            TestBundle v1 = tenant.bundle("app", "1.0.0");
            TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).owns("Widget");
            String image = ImageCatalogs.publish(registry, tenant, v1);
            owner.create(
                    CatalogSource.TYPE, source(tenant, catalog.name(), "{sourceType: grpc, image: '" + image + "'}"));
            TestCatalog.subscribe(tenant, catalog, v1.packageName(), "{}");
            awaitCondition(tenant, v1, "Ready", "False/ServiceAccountRequired");

            tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: owner}");
            // A rollback would install this image as one of whichever catalog the Subscription names by then.
            assertThat(ReleaseHistory.of(awaitReady(tenant, v1)).releases())
                    .map(ReleaseHistoryEntry::image)
                    .containsExactly("");
            // The manager wrote the CSV as this very ServiceAccount, which still may not do so itself.
            assertDenied(() -> owner.patch(
                    ClusterServiceVersion.TYPE,
                    new ObjectKey(tenant.namespace(), v1.name()),
                    Yaml.object("metadata: {annotations: {jolm.dev/bundle: null}}")));

            ImageCatalogs.publish(registry, tenant, v1, v2);
            owner.patch(CatalogSource.TYPE, catalog, Yaml.object("spec: {displayName: Mine}"));
            awaitPlan(tenant, v2, InstallPlanPhase.Failed);
            assertThat(tenant.find(BuiltInTypes.CRD, v2.crdName("Widget"))).isEmpty();

            owner.delete(CatalogSource.TYPE, catalog);
            tenant.patch(OperatorGroup.TYPE, "group", "spec: {targetNamespaces: null}");
            await().until(() -> tenant.eventReasons(v1.name()).contains("TargetRBACFailed"));
            tenant.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: null}");
            ManagerExtension.settle();
            assertThat(ManagerExtension.kube()
                            .list(
                                    BuiltInTypes.CLUSTER_ROLE_BINDING,
                                    ListOptions.ALL.labelled(Labels.OWNER_NAMESPACE + "=" + tenant.namespace())))
                    .isEmpty();
        }
    }

    @Test
    void thePolicyComesBackAndIsThenLeftAlone(Tenant tenant) {
        KubeClient owner = owner(tenant);
        KubeObject policy = tenant.get(ConditionOverrideAdmissionPolicy.POLICY, POLICY.name());
        KubeObject binding = tenant.get(ConditionOverrideAdmissionPolicy.BINDING, POLICY.name());

        tenant.patch(
                ConditionOverrideAdmissionPolicy.POLICY,
                POLICY.name(),
                "spec: {matchConditions: [{name: never, expression: 'false'}]}");
        tenant.patch(
                ConditionOverrideAdmissionPolicy.BINDING,
                POLICY.name(),
                "spec: {matchResources: {objectSelector: {matchLabels: {a: b}}}}");
        awaitRestored(tenant, policy, binding);
        tenant.delete(ConditionOverrideAdmissionPolicy.POLICY, POLICY.name());
        tenant.delete(ConditionOverrideAdmissionPolicy.BINDING, POLICY.name());
        tenant.delete(BuiltInTypes.CLUSTER_ROLE, ROLE);
        awaitRestored(tenant, policy, binding);
        tenant.get(BuiltInTypes.CLUSTER_ROLE, ROLE);
        await().untilAsserted(() -> assertDenied(
                () -> owner.dryRun().create(CatalogSource.TYPE, source(tenant, "mine", "{sourceType: configmap}"))));

        ManagerExtension.settle();
        var audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(audit.writes().toString()).doesNotContain("admissionpolic", ROLE);
    }

    @Test
    void theOtherModesLeaveTenantsCatalogsToRbac(Tenant tenant) {
        KubeClient owner = owner(tenant).dryRun();
        ObjectNode source = source(tenant, "mine", "{sourceType: configmap}");
        ObjectNode csv = tenant.bundle("app", "1.0.0").manifests().csv().json();
        csv.withObject("/metadata").put("namespace", tenant.namespace());

        run(TenantCatalogMode.scoped);
        owner.create(CatalogSource.TYPE, source);
        assertDenied(() -> owner.create(ClusterServiceVersion.TYPE, csv));

        run(TenantCatalogMode.trusted);
        await().ignoreException(ApiException.class).untilAsserted(() -> owner.create(ClusterServiceVersion.TYPE, csv));

        ManagerExtension.restart();
        assertDenied(() -> owner.create(CatalogSource.TYPE, source));
    }

    @Test
    void aManagerThatCannotKeepThePolicyWritesNothingAndSaysWhy(Tenant tenant) {
        String permissions = """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: $NS-manager}
                rules:
                  - {apiGroups: ['*'], resources: ['*'], verbs: [get, list, watch]}
                  - {apiGroups: [%s], resources: ['*'], verbs: ['*']}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: $NS-manager}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS-manager}
                subjects: [{kind: ServiceAccount, name: manager, namespace: $NS}]
                """;
        ManagerExtension.stop();
        tenant.apply(permissions.formatted("operators.coreos.com, jolm.dev"));
        tenant.delete(ConditionOverrideAdmissionPolicy.BINDING, POLICY.name());
        tenant.ownNamespaceGroup();

        try (Manager manager = Manager.start(
                ManagerExtension.kube().as(new ObjectKey(tenant.namespace(), "manager")),
                ManagerExtension.settings())) {
            await().untilAsserted(() -> assertThat(readiness(manager))
                    .startsWith("503")
                    .contains(POLICY.name() + " cannot be reconciled", "validatingadmissionpolicybindings"));
            assertThat(manager.isLeading()).isFalse();
            assertThat(tenant.get(OperatorGroup.TYPE, "group").json().has("status"))
                    .isFalse();

            tenant.apply(permissions.formatted("'*'"));
            await().untilAsserted(() -> assertThat(readiness(manager)).startsWith("200"));
            tenant.eventually(
                    OperatorGroup.TYPE,
                    "group",
                    group -> assertThat(group.json().has("status")).isTrue());
        }
    }

    private static String readiness(Manager manager) throws IOException, InterruptedException {
        URI address = URI.create(
                "http://127.0.0.1:" + manager.healthAddress().orElseThrow().getPort() + "/readyz");
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    private static void run(TenantCatalogMode mode) {
        ManagerExtension.restart(ManagerExtension.settings()
                .withCatalogPolicy(new CatalogSourceRestrictions(mode, AllowedRegistries.ANY, false, "")));
    }

    private static void awaitRestored(Tenant tenant, KubeObject policy, KubeObject binding) {
        tenant.eventually(
                ConditionOverrideAdmissionPolicy.POLICY,
                POLICY.name(),
                live -> assertThat(live.json().get("spec"))
                        .isEqualTo(policy.json().get("spec")));
        tenant.eventually(
                ConditionOverrideAdmissionPolicy.BINDING,
                POLICY.name(),
                live -> assertThat(live.json().get("spec"))
                        .isEqualTo(binding.json().get("spec")));
    }

    private static void assertDenied(ThrowingCallable write) {
        assertThatThrownBy(write)
                .hasMessageContaining(ROLE)
                .matches(denial -> ((ApiException) denial).isForbidden(), "is forbidden");
    }

    private static ObjectNode source(Tenant tenant, String name, String spec) {
        return CatalogSource.TYPE.newObject(tenant.namespace(), name).set("spec", Yaml.object(spec));
    }

    /** The ServiceAccount {@code owner}, with every permission in the namespace. */
    private static KubeClient owner(Tenant tenant) {
        tenant.apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: owner}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: owner}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, name: owner, namespace: $NS}]
                """);
        KubeClient owner = ManagerExtension.kube().as(new ObjectKey(tenant.namespace(), "owner"));
        await().ignoreException(ApiException.class)
                .untilAsserted(() -> owner.list(BuiltInTypes.SECRET, ListOptions.in(tenant.namespace())));
        return owner;
    }
}
