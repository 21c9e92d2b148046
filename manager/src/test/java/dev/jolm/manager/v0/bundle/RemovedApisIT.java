package dev.jolm.manager.v0.bundle;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class RemovedApisIT {
    private static final String OPT_IN = "metadata: {annotations: {jolm.dev/convert-removed-apis: 'true'}}";

    /** Each field breaks a rule of structural schemas. */
    private static final String OLD_CRD = """
            apiVersion: apiextensions.k8s.io/v1beta1
            kind: CustomResourceDefinition
            metadata: {name: apps.$NS.k8s.io}
            spec:
              group: $NS.k8s.io
              version: v1
              names: {kind: App, plural: apps}
              subresources: {status: {}}
              additionalPrinterColumns: [{name: Size, type: integer, JSONPath: .spec.size}]
              validation:
                openAPIV3Schema:
                  anyOf: [{required: [spec]}]
                  properties:
                    kind: {}
                    metadata: {description: Standard, properties: {name: {maxLength: 20}, labels: {type: object}}}
                    spec:
                      properties:
                        size: {type: integer, minimum: 1}
                        port: {oneOf: [{type: string}, {type: integer}]}
                        free: {type: object, additionalProperties: true}
                        anything: {type: array, uniqueItems: true}
                        either: {type: object, oneOf: [{properties: {a: {type: object}}}]}
                        byName: {type: object, additionalProperties: {type: object, properties: {a: {type: string}}}}
                        ports:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [protocol]
                          items: {type: object, properties: {protocol: {type: string}}}
            """;

    @Test
    void aBundleIsRefusedUntilTheAnnotationComesAndThenKeepsUsersData(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .ships(OLD_CRD)
                .ships(
                        "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: none}, spec: {minAvailable: 1, selector: {}}}")
                .ships(
                        "{apiVersion: extensions/v1beta1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}")
                .ships("{apiVersion: scheduling.k8s.io/v1beta1, kind: PriorityClass, metadata: {name: $NS}, value: 5}")
                .ships(
                        "{apiVersion: rbac.authorization.k8s.io/v1beta1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]}")
                .ships(
                        "{apiVersion: rbac.authorization.k8s.io/v1alpha1, kind: RoleBinding, metadata: {name: reader}, roleRef: {kind: Role, name: reader}, subjects: [{apiVersion: v1, kind: Group, name: team}]}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitCondition(
                tenant,
                app,
                "Ready",
                "False/ApiNotServed",
                "Kubernetes 1.22 removed apiextensions.k8s.io/v1beta1",
                "Kubernetes 1.16 removed extensions/v1beta1",
                RemovedApi.CONVERT);
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
        assertThat(tenant.find(BuiltInTypes.SERVICE_ACCOUNT, app.packageName())).isEmpty();

        tenant.patch(Subscription.TYPE, app.packageName(), OPT_IN);

        awaitReady(tenant, app);
        awaitCondition(
                tenant,
                app,
                "RemovedApisConverted",
                "True/ManifestsConverted",
                "PodDisruptionBudget none",
                ConvertedBundle.CAUTION);
        await().untilAsserted(
                        () -> assertThat(tenant.eventReasons(app.packageName())).contains("RemovedApisConverted"));
        assertThat(tenant.get(BundleObjectKind.DISRUPTION_BUDGET.type(), "none")
                        .json()
                        .path("spec"))
                .isEqualTo(Yaml.object("minAvailable: 1"));
        assertKeepsUsersData(tenant);

        tenant.delete(BuiltInTypes.ROLE, "reader");
        assertThat(tenant.get(BuiltInTypes.ROLE, "reader").text("/rules/0/resources/0"))
                .isEqualTo("pods");
    }

    private static void assertKeepsUsersData(Tenant tenant) {
        String object = "{apiVersion: $NS.k8s.io/v1, kind: App, metadata: {name: mine}, extra: {a: 1}, spec: %s}";
        String spec = """
                {size: 2, port: http, unknown: {deep: [{a: 1}]}, free: {a: {b: 1}}, anything: [1, {a: {b: 1}}], either: {a: {b: 1}},
                 byName: {first: {a: b, unknown: 1}}, ports: [{protocol: TCP, unknown: 1}, {protocol: TCP}]}""";

        KubeObject stored = tenant.apply(object.formatted(spec));

        assertThat(stored.json().path("spec")).isEqualTo(Yaml.object(spec));
        assertThat(stored.text("/extra/a")).isEqualTo("1");
        assertThatThrownBy(() -> tenant.apply(object.formatted("{size: 0}"))).hasMessageContaining("spec.size");
    }

    @Test
    void aCsvWithoutInstallModesOrSelectorNamesTheWayOut(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0").modes().setInDeployment("/selector", "{}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitCondition(tenant, app, "Ready", "False/", "declares no install mode", RemovedApi.CONVERT);

        tenant.patch(Subscription.TYPE, app.packageName(), OPT_IN);

        awaitReady(tenant, app);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, app.packageName()).text("/spec/selector/matchLabels/app"))
                .isEqualTo(app.packageName());
    }

    @Test
    void theAnnotationCoversDependenciesAndTheirUpgradesButNoOtherSubscription(Tenant tenant) {
        TestBundle base = tenant.bundle("base", "1.0.0").modes();
        TestBundle next = tenant.bundle("base", "1.1.0").modes().replaces(base);
        TestBundle app = tenant.bundle("app", "1.0.0").requiresPackage(base, ">=1.0.0");
        TestBundle other = tenant.bundle("other", "1.0.0").modes();
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), base, app, other);
        catalog.subscribe(app);
        catalog.subscribe(other);

        tenant.patch(Subscription.TYPE, app.packageName(), OPT_IN);

        awaitReady(tenant, app);
        tenant.awaitCsv(base.name(), CsvPhase.Succeeded);
        catalog.publish(base, next, app, other);
        tenant.awaitCsv(next.name(), CsvPhase.Succeeded);
        awaitCondition(tenant, other, "Ready", "declares no install mode");
        awaitNoCondition(tenant, app, "RemovedApisConverted");
    }

    @Test
    void jolmsOwnRequestsDrawNoWarning(Tenant tenant) {
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        TestBundle app = tenant.bundle("app", "1.0.0").owns("App");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitReady(tenant, app);
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.Complete);
        ManagerExtension.settle();

        assertThat(tenant.eventReasons(plan.name())).doesNotContain("AppliedWithWarnings");
        assertThat(audit.requests())
                .extracting(ManagerAuditLog.Request::uri)
                .isNotEmpty()
                .noneMatch(uri -> uri.matches("/apis/(?!operators\\.coreos\\.com)[^/]+/v\\d+(alpha|beta).*"));
        List<String> warnings = new ArrayList<>();
        KubeClient rehearsal = ManagerExtension.kube().dryRun().warningsTo(warnings::add);
        for (ApiType type : List.of(
                BuiltInTypes.DEPLOYMENT,
                BuiltInTypes.ROLE,
                BuiltInTypes.ROLE_BINDING,
                BuiltInTypes.SERVICE_ACCOUNT,
                ClusterServiceVersion.TYPE,
                InstallPlan.TYPE)) {
            assertThat(tenant.list(type))
                    .as(type.kind())
                    .isNotEmpty()
                    .allSatisfy(written -> rehearsal.create(type, renamed(written.json())));
        }
        OlmCrds.all().forEach(crd -> rehearsal.apply(BuiltInTypes.CRD, crd));
        assertThat(warnings).isEmpty();
    }

    /** Most warnings come only when an object is created. */
    private static ObjectNode renamed(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        copy.withObject("/metadata")
                .retain("namespace", "labels", "annotations", "finalizers")
                .put("name", "again");
        return copy;
    }
}
