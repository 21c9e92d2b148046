package dev.jolm.manager.v0.bundle;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class BundleObjectsIT {
    private static final String READER =
            "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-reader}, rules: [{nonResourceURLs: [%s], verbs: [get]}]}";
    private static final String BINDING = """
            {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: $NS-binding},
             roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}, subjects: [{kind: ServiceAccount, name: a, namespace: $NS}]}""";
    private static final String SETTINGS =
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: %s}}";

    @Test
    void whatABundleShipsGoesWithItButItsCrdsStay(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .owns("App")
                .ships(READER.formatted("/metrics"))
                .ships(BINDING.formatted("$NS-reader"))
                .ships(SETTINGS.formatted("info"))
                .ships("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: $NS-high}, value: 7}")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: a, rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}]");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        ListOptions owned = ListOptions.ALL.labelled("olm.owner=" + app.name());
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE, owned))
                .hasSize(2);
        ManagerExtension.restart();

        uninstall(tenant, app);

        for (ApiType type : List.of(
                BuiltInTypes.CLUSTER_ROLE, BuiltInTypes.CLUSTER_ROLE_BINDING, BundleObjectKind.PRIORITY_CLASS.type())) {
            assertThat(ManagerExtension.kube().list(type, owned))
                    .as(type.kind())
                    .isEmpty();
        }
        tenant.awaitGone(BuiltInTypes.CONFIG_MAP, "settings");
        tenant.awaitGone(BuiltInTypes.SERVICE_ACCOUNT, "a");
        assertThat(tenant.find(BuiltInTypes.CRD, app.crdName("App"))).isPresent();
    }

    @Test
    void anObjectIsRecreatedOnlyForAnImmutableField(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .ships(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: {minAvailable: 1}}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        ApiType budgets = BundleObjectKind.DISRUPTION_BUDGET.type();

        String uid = tenant.patch(budgets, "budget", "spec: {minAvailable: null, maxUnavailable: 2}")
                .uid();

        awaitCondition(tenant, app, "SelfHealingBlocked", "True/ObjectRefused", "cannot be both set");
        assertThat(tenant.get(budgets, "budget").uid()).isEqualTo(uid);
    }

    @Test
    void anEqualObjectIsSharedAndGoesWithTheLastOfItsUsers(Tenant first, Tenant second) {
        TestBundle a = first.bundle("a", "1.0.0").ships(READER.formatted("/metrics"));
        TestBundle b = first.bundle("b", "1.0.0").ships(READER.formatted("/metrics"));
        TestBundle other = first.bundle("other", "1.0.0").ships(READER.formatted("/healthz"));
        TestCatalog.of(first.ownNamespaceGroup(), a).subscribe(a);
        awaitReady(first, a);
        TestCatalog catalog = TestCatalog.of(second.ownNamespaceGroup(), b, other);
        catalog.subscribe(b);
        awaitReady(second, b);
        catalog.subscribe(other);
        awaitCondition(second, other, "Ready", "False/ObjectConflict", a.name(), b.name());
        String uid = first.get(BuiltInTypes.CLUSTER_ROLE, "$NS-reader").uid();

        uninstall(first, a);
        assertThat(first.get(BuiltInTypes.CLUSTER_ROLE, "$NS-reader").uid()).isEqualTo(uid);

        uninstall(second, b);
        awaitReady(second, other);
        assertThat(first.get(BuiltInTypes.CLUSTER_ROLE, "$NS-reader").text("/rules/0/nonResourceURLs/0"))
                .isEqualTo("/healthz");
    }

    @Test
    void anUpgradeKeepsWhatBothReleasesShipAndDropsTheRest(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .ships(READER.formatted("/metrics"))
                .ships(BINDING.formatted("$NS-reader"))
                .ships(SETTINGS.formatted("info"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .ships(BINDING.formatted("view"))
                .ships(SETTINGS.formatted("debug"));
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        String account =
                tenant.get(BuiltInTypes.SERVICE_ACCOUNT, v1.packageName()).uid();
        tenant.patch(BuiltInTypes.CONFIG_MAP, "settings", "data: {mine: kept}");

        catalog.publish(v1, v2);

        awaitReady(tenant, v2);
        tenant.awaitGone(BuiltInTypes.CLUSTER_ROLE, "$NS-reader");
        assertThat(tenant.get(BuiltInTypes.CLUSTER_ROLE_BINDING, "$NS-binding").text("/roleRef/name"))
                .isEqualTo("view");
        assertThat(Json.textMap(
                        tenant.get(BuiltInTypes.CONFIG_MAP, "settings").json().path("data")))
                .isEqualTo(Map.of("level", "debug", "mine", "kept"));
        assertThat(tenant.get(BuiltInTypes.SERVICE_ACCOUNT, v1.packageName()).uid())
                .isEqualTo(account);
    }

    @Test
    void aConfigMapThatWasThereBeforeOutlivesTheOperator(Tenant tenant) {
        tenant.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mine: kept}}");
        TestBundle app = tenant.bundle("app", "1.0.0").ships(SETTINGS.formatted("info"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);

        uninstall(tenant, app);

        tenant.awaitGone(BuiltInTypes.SERVICE_ACCOUNT, app.packageName());
        KubeObject settings = tenant.get(BuiltInTypes.CONFIG_MAP, "settings");
        assertThat(settings.owners()).isEmpty();
        assertThat(Json.textMap(settings.json().path("data"))).isEqualTo(Map.of("level", "info", "mine", "kept"));
    }

    @Test
    void deletedAndChangedObjectsComeBackAndAdditionsAndDataAreKept(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .owns("App")
                .ships(READER.formatted("/metrics"))
                .ships(SETTINGS.formatted("info"))
                .ships(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: {maxUnavailable: 1}}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        ApiType budgets = BundleObjectKind.DISRUPTION_BUDGET.type();

        tenant.patch(BuiltInTypes.CONFIG_MAP, "settings", "data: {level: debug}");
        tenant.patch(
                BuiltInTypes.CLUSTER_ROLE,
                "$NS-reader",
                "{metadata: {labels: {team: a}}, rules: [{nonResourceURLs: ['*'], verbs: [get]}]}");
        tenant.patch(budgets, "budget", "spec: {maxUnavailable: 3}");
        KubeObject role = tenant.eventually(
                BuiltInTypes.CLUSTER_ROLE,
                "$NS-reader",
                found -> assertThat(found.text("/rules/0/nonResourceURLs/0")).isEqualTo("/metrics"));
        tenant.eventually(
                budgets,
                "budget",
                found -> assertThat(found.text("/spec/maxUnavailable")).isEqualTo("1"));
        assertThat(role.label("team")).contains("a");
        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "settings").text("/data/level"))
                .isEqualTo("debug");

        String permissions = ManagerExtension.kube()
                .list(BuiltInTypes.ROLE, ListOptions.in(tenant.namespace()).labelled("olm.owner=" + app.name()))
                .get(0)
                .name();
        Map.of(
                        BuiltInTypes.CONFIG_MAP,
                        "settings",
                        BuiltInTypes.SERVICE_ACCOUNT,
                        app.packageName(),
                        BuiltInTypes.ROLE,
                        permissions,
                        BuiltInTypes.ROLE_BINDING,
                        permissions,
                        BuiltInTypes.CRD,
                        app.crdName("App"),
                        budgets,
                        "budget")
                .forEach((type, name) -> {
                    String uid = tenant.get(type, name).uid();
                    tenant.delete(type, name);
                    tenant.eventually(
                            type, name, found -> assertThat(found.uid()).isNotEqualTo(uid));
                });
        awaitReady(tenant, app);
    }

    @Test
    void anObjectThatSomeoneKeepsChangingIsNotFoughtOver(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0").ships(READER.formatted("/metrics"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);

        await().untilAsserted(() -> {
            tenant.patch(BuiltInTypes.CLUSTER_ROLE, "$NS-reader", "rules: [{nonResourceURLs: [/mine], verbs: [get]}]");
            assertThat(tenant.get(Subscription.TYPE, app.packageName())
                            .rawCondition("SelfHealingBlocked")
                            .toString())
                    .contains("keeps being changed");
        });
    }

    @Test
    void twoPackagesThatShipOneConfigMapKeepEachOthersKeys(Tenant tenant) {
        TestBundle a = tenant.bundle("a", "1.0.0").ships(SETTINGS.formatted("info"));
        TestBundle b = tenant.bundle("b", "1.0.0")
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), a, b);
        catalog.subscribe(a);
        awaitReady(tenant, a);

        catalog.subscribe(b);

        awaitReady(tenant, b);
        assertThat(Json.textMap(
                        tenant.get(BuiltInTypes.CONFIG_MAP, "settings").json().path("data")))
                .isEqualTo(Map.of("level", "info", "colour", "red"));
    }
}
