package dev.jolm.manager.v0.plan;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class InstallPlanPreflightCheckerIT {
    @Test
    void allFindingsComeAtOnceNothingIsWrittenAndAFixedReleaseInstalls(Tenant tenant) {
        TestBundle broken = tenant.bundle("app", "1.0.0")
                .owns("App")
                .ships("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 99999}]}}")
                .ships("{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: old}}")
                .ships("{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}}")
                .set("/spec/nativeAPIs", "[{group: route.example.com, version: v1, kind: Route}]");
        TestBundle fixed = tenant.bundle("app", "1.0.1").owns("App").replaces(broken);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), broken);
        catalog.subscribe(broken);

        awaitCondition(
                tenant,
                broken,
                "InstallPlanFailed",
                "True/InstallComponentFailed",
                "spec.ports[0].port",
                "Kubernetes 1.25 removed policy/v1beta1",
                "DaemonSet.v1.apps agent",
                "Route.v1.route.example.com");
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
        assertThat(tenant.find(BuiltInTypes.CRD, broken.crdName("App"))).isEmpty();

        catalog.publish(broken, fixed);
        awaitReady(tenant, fixed);
        awaitNoCondition(tenant, fixed, "InstallPlanFailed");
    }

    @Test
    void crdsThatAPolicyDeniesAreReportedWithTheirCauseOnce(Tenant tenant) {
        tenant.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: $NS}
                spec:
                  matchConstraints:
                    resourceRules:
                    - {apiGroups: [apiextensions.k8s.io], apiVersions: [v1], resources: [customresourcedefinitions], operations: [CREATE]}
                  validations: [{expression: "object.spec.group != '$NS.example.com'", message: no new APIs here}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: $NS}
                spec: {policyName: $NS, validationActions: [Deny]}
                """);
        TestBundle app = tenant.bundle("app", "1.0.0").owns("One").owns("Two").owns("Three");
        await().untilAsserted(() -> assertThatThrownBy(() -> ManagerExtension.kube()
                        .dryRun()
                        .create(
                                BuiltInTypes.CRD,
                                app.manifests().others().get(0).json()))
                .hasMessageContaining("no new APIs here"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        Subscription subscription = awaitCondition(tenant, app, "Ready", "False/ObjectRefused");
        List<String> messages = List.of(
                subscription.rawCondition("Ready").path("message").asText(),
                awaitCondition(tenant, app, "InstallPlanFailed", "True")
                        .rawCondition("InstallPlanFailed")
                        .path("message")
                        .asText(),
                awaitPlan(tenant, app, InstallPlanPhase.Failed).status().message());

        assertThat(messages)
                .allSatisfy(message -> assertThat(message)
                        .contains(app.crdName("One"), app.crdName("Two"), app.crdName("Three"))
                        .containsOnlyOnce(app.crdName("One"))
                        .containsOnlyOnce("no new APIs here")
                        .contains("change the policy")
                        .doesNotContain("bundle's author")
                        .containsOnlyOnce("cannot write"));
    }

    @Test
    void crdsOfARemovedApiAreReportedWithTheirCauseOnce(Tenant tenant) {
        String crd =
                "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: %s.$NS.example.com}}";
        TestBundle app =
                tenant.bundle("app", "1.0.0").ships(crd.formatted("ones")).ships(crd.formatted("twos"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        String message = awaitCondition(tenant, app, "Ready", "False/ApiNotServed")
                .rawCondition("Ready")
                .path("message")
                .asText();

        assertThat(message)
                .contains("ones.", "twos.")
                .containsOnlyOnce("Kubernetes 1.22 removed")
                .containsOnlyOnce(RemovedApi.CONVERT);
    }

    @Test
    void aQuantityThatTheServerCannotDecodeFailsThePlan(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .setInDeployment("/template/spec/containers/0/resources", "{limits: {memory: lots}}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitCondition(tenant, app, "Ready", "False/ObjectRefused", "cannot write Deployment", "quantities must match");
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }

    @Test
    void someoneElsesObjectIsNeverOverwritten(Tenant tenant) {
        String role =
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: taken}, rules: [{apiGroups: [''], resources: [pods], verbs: [%s]}]}";
        tenant.apply(role.formatted("list"));
        TestBundle app = tenant.bundle("app", "1.0.0").ships(role.formatted("get"));
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitCondition(tenant, app, "Ready", "False/ObjectConflict", "Role " + tenant.namespace() + "/taken");
        assertThat(tenant.get(BuiltInTypes.ROLE, "taken").text("/rules/0/verbs/0"))
                .isEqualTo("list");

        tenant.delete(BuiltInTypes.ROLE, "taken");
        awaitReady(tenant, app);
    }

    @Test
    void aScopedAccountsMissingRightsAreNamedAndGrantingThemIsEnough(Tenant tenant) {
        tenant.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: installer}}");
        tenant.ownNamespaceGroup().patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: installer}");
        TestBundle app = tenant.bundle("app", "1.0.0").owns("App");
        TestCatalog.of(tenant, app).subscribe(app);

        awaitCondition(
                tenant,
                app,
                "Ready",
                "False/PermissionDenied",
                "cannot create resource \"clusterserviceversions\"",
                "grant that permission to ServiceAccount " + tenant.namespace() + "/installer");
        assertThat(awaitPlan(tenant, app, InstallPlanPhase.Failed)
                        .status()
                        .attenuatedServiceAccountRef()
                        .name())
                .isEqualTo("installer");
        assertThat(tenant.find(BuiltInTypes.CRD, app.crdName("App"))).isEmpty();

        tenant.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: installer},
                 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: installer}, subjects: [{kind: ServiceAccount, name: installer}]}
                ---
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: installer},
                 rules: [{apiGroups: ['', apps, rbac.authorization.k8s.io, operators.coreos.com], resources: ['*'], verbs: [get, create, update, patch, delete]}]}
                """);
        awaitReady(tenant, app);
    }

    @Test
    void anAddOnWaitsForItsApiUnlessTheSubscriptionDemandsIt(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .ships(
                        "{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: metrics}, spec: {a: b}}");
        TestCatalog catalog = TestCatalog.of(tenant, app);
        catalog.subscribe(app);
        tenant.patch(Subscription.TYPE, app.packageName(), "metadata: {annotations: {jolm.dev/missing-apis: fail}}");
        tenant.ownNamespaceGroup();
        awaitCondition(tenant, app, "Ready", "False/ApiNotServed", "Kind=PodMonitor not found on the cluster");

        tenant.patch(Subscription.TYPE, app.packageName(), "metadata: {annotations: {jolm.dev/missing-apis: null}}");
        awaitReady(tenant, app);
        awaitCondition(tenant, app, "AddOnsSkipped", "True/ApiNotServed", "PodMonitor metrics");

        tenant.afterwards(() -> tenant.delete(BuiltInTypes.CRD, "podmonitors.monitoring.coreos.com"));
        tenant.apply("""
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: podmonitors.monitoring.coreos.com},
                 spec: {group: monitoring.coreos.com, scope: Namespaced, names: {kind: PodMonitor, plural: podmonitors},
                        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
                """);
        assertThat(tenant.get(BundleObjectKind.POD_MONITOR.type(), "metrics").text("/spec/a"))
                .isEqualTo("b");
        awaitNoCondition(tenant, app, "AddOnsSkipped");
    }

    @Test
    void descriptorValuesStayIntactAndSamplesAndTyposAreReported(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .owns("Service")
                .set(
                        "/spec/customresourcedefinitions/owned/0/specDescriptors",
                        "[{path: a, value: {b: [1, true]}}, {path: c, value: []}]")
                .set("/metadata/annotations", "{certified: false}")
                .ships("{apiVersion: $NS.example.com/v1, kind: Service, metadata: {name: sample}}")
                .ships(
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: placeholder, creationTimestamp: null}, typo: 1}");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        awaitReady(tenant, app);
        assertThat(tenant.get(ClusterServiceVersion.TYPE, app.name())
                        .json()
                        .at("/spec/customresourcedefinitions/owned/0/specDescriptors"))
                .isEqualTo(Json.parse("[{\"path\":\"a\",\"value\":{\"b\":[1,true]}},{\"path\":\"c\",\"value\":[]}]"));
        assertThat(tenant.find(BuiltInTypes.SERVICE, "sample")).isEmpty();
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.Complete);
        await().untilAsserted(() ->
                assertThat(tenant.eventReasons(plan.name())).contains("ManifestIgnored", "AppliedWithWarnings"));
    }

    @Test
    void anUpgradeWhoseDeploymentOrWebhookWouldBeRefusedLeavesTheOldReleaseRunning(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .setInDeployment("/replicas", "-1")
                .set(
                        "/spec/webhookdefinitions",
                        "[{type: ValidatingAdmissionWebhook, generateName: short, deploymentName: $NS-app, sideEffects: None, admissionReviewVersions: [v1]}]");
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());

        awaitCondition(tenant, v1, "Ready", "False/ObjectRefused", "spec.replicas", "webhooks[0].name");
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name())).isEmpty();
    }

    @Test
    void anApiThatAnOverlappingGroupProvidesHoldsThePlanUntilItIsFree(Tenant first, Tenant second, Tenant shared) {
        TestBundle a = first.bundle("a", "1.0.0").owns("App");
        TestBundle b = first.bundle("b", "1.0.0").owns("App");
        TestCatalog.of(first.group(shared.namespace()), a).subscribe(a);
        awaitReady(first, a);

        TestCatalog.of(second.group(shared.namespace()), b).subscribe(b);
        awaitCondition(second, b, "Ready", "False/GroupRefuses", "InterOperatorGroupOwnerConflict");
        assertThat(second.list(ClusterServiceVersion.TYPE)).isEmpty();

        SubscriptionSteps.uninstall(first, a);
        awaitReady(second, b);
    }

    @Test
    void aStrangersServiceIsNotTakenForAWebhook(Tenant tenant) {
        tenant.apply("{apiVersion: v1, kind: Service, metadata: {name: $NS-app-service}, spec: {ports: [{port: 1}]}}");
        TestBundle app = tenant.bundle("app", "1.0.0")
                .set(
                        "/spec/webhookdefinitions",
                        "[{type: ValidatingAdmissionWebhook, generateName: v.app.example.com, deploymentName: $NS-app, sideEffects: None, admissionReviewVersions: [v1]}]");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitCondition(tenant, app, "Ready", "False/ObjectConflict", "-app-service");

        tenant.delete(BuiltInTypes.SERVICE, "$NS-app-service");

        awaitReady(tenant, app);
    }
}
