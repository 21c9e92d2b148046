package dev.jolm.manager.v0.csv;

import static dev.jolm.api.v0.CsvPhase.Failed;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static dev.jolm.manager.v0.csv.CsvLifecycleIT.history;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.PodFault;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class DeploymentIT {
    private static final String APP = "$NS-app";
    private static final String CONTAINER = "/spec/template/spec/containers/0";

    @Test
    void comesBackAndLosesHandEditsButNotAdditions(Tenant tenant) {
        TestBundle bundle = install(tenant, tenant.bundle("app", "1.0.0"));

        tenant.delete(BuiltInTypes.DEPLOYMENT, APP);
        String image = tenant.get(BuiltInTypes.DEPLOYMENT, APP).text(CONTAINER + "/image");
        await().untilAsserted(() -> assertThat(history(tenant.awaitCsv(bundle.name(), Succeeded)))
                .containsSequence("Failed/ComponentUnhealthy", "Pending/NeedsReinstall"));

        tenant.apply(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: $NS-app, labels: {team: a}}, spec: {template: {spec: {containers: [{name: manager, image: edited, env: [{name: DEBUG, value: '1'}]}]}}}}");
        KubeObject healed = tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                APP,
                deployment -> assertThat(deployment.text(CONTAINER + "/image")).isEqualTo(image));
        assertThat(healed.label("team")).contains("a");
        assertThat(variables(healed)).contains("DEBUG");

        tenant.patch(BuiltInTypes.DEPLOYMENT, APP, "{metadata: {labels: null}}");
        assertThat(tenant.eventually(
                                BuiltInTypes.DEPLOYMENT,
                                APP,
                                deployment -> assertThat(deployment.label(Labels.MANAGED))
                                        .isPresent())
                        .uid())
                .isEqualTo(healed.uid());
        tenant.awaitCsv(bundle.name(), Succeeded);
    }

    @Test
    void isMadeAnewOnlyForANewSelector(Tenant tenant) {
        TestBundle v1 = install(tenant, tenant.bundle("app", "1.0.0"));
        String uid = tenant.get(BuiltInTypes.DEPLOYMENT, APP).uid();

        TestBundle v2 = install(
                tenant, tenant.bundle("app", "2.0.0").replaces(v1).setInDeployment("/strategy", "{type: Recreate}"));
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).uid()).isEqualTo(uid);

        TestBundle v3 =
                tenant.bundle("app", "3.0.0").replaces(v2).setInDeployment("/selector/matchLabels", "{name: new}");
        tenant.applyByHand(v3);
        tenant.awaitCsv(v3.name(), Failed, "InstallComponentFailed");
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).uid())
                .as("a release that is invalid itself destroys nothing")
                .isEqualTo(uid);

        install(tenant, v3.setInDeployment("/template/metadata/labels", "{name: new}"));
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).text("/spec/selector/matchLabels/name"))
                .isEqualTo("new");
        tenant.awaitGone(ClusterServiceVersion.TYPE, v2.name());
    }

    @Test
    void someoneElsesIsNotOverwritten(Tenant tenant) {
        KubeObject theirs = tenant.apply(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: $NS-app}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: b}]}}}}");
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("app", "1.0.0");
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Failed, "OwnerConflict")
                        .status()
                        .message())
                .contains(theirs.describe(), "is not owned by a CSV");
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).json().get("spec"))
                .isEqualTo(theirs.json().get("spec"));

        tenant.delete(BuiltInTypes.DEPLOYMENT, APP);

        tenant.awaitCsv(bundle.name(), Succeeded);
    }

    @Test
    void aFixReachesOnePastItsDeadlineAndADroppedOneGoes(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("app", "1.0.0");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.PAST_DEADLINE);
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Failed, "InstallCheckFailed");

        tenant.applyByHand(bundle.setInDeployment("/template/spec/containers", "[{name: manager, image: fixed}]"));
        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                APP,
                deployment -> assertThat(deployment.text(CONTAINER + "/image")).isEqualTo("fixed"));

        install(tenant, bundle.set("/spec/install/spec/deployments/0/name", "renamed"));
        tenant.awaitGone(BuiltInTypes.DEPLOYMENT, APP);
    }

    @Test
    void aPassingErrorIsShownAndFailsNothing(Tenant tenant) {
        TestBundle bundle = install(tenant, tenant.bundle("app", "1.0.0"));
        ManagerExtension.settle();
        tenant.afterwards(() -> tenant.delete(BuiltInTypes.VALIDATING_WEBHOOKS, "$NS"));
        tenant.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: $NS}
                webhooks:
                - name: down.example.com
                  sideEffects: None
                  admissionReviewVersions: [v1]
                  clientConfig: {service: {name: absent, namespace: $NS}}
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
                  rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}]
                """);
        ObjectKey key = tenant.get(BuiltInTypes.DEPLOYMENT, APP).key();
        await().untilAsserted(() -> assertThatThrownBy(
                        () -> ManagerExtension.kube().dryRun().patch(BuiltInTypes.DEPLOYMENT, key, Json.object()))
                .hasMessageContaining("down.example.com"));

        tenant.applyByHand(bundle.setInDeployment("/replicas", "2"));

        assertThat(tenant.awaitCsv(bundle.name(), CsvPhase.InstallReady)
                        .status()
                        .message())
                .contains("cannot write Deployment", "down.example.com", "retrying");
        tenant.delete(BuiltInTypes.VALIDATING_WEBHOOKS, "$NS");
        assertThat(history(tenant.awaitCsv(bundle.name(), Succeeded))).noneMatch(entry -> entry.startsWith("Failed"));
    }

    @Test
    void takesWhatPublishedBundlesGetWrong(Tenant tenant) {
        TestBundle bundle = install(
                tenant,
                tenant.bundle("app", "1.0.0")
                        .setInDeployment("/template/metadata", "{creationTimestamp: null, labels: {app: $NS-app}}")
                        .setInDeployment("/template/spec/containers", """
                - name: manager
                  image: a
                  typo: true
                  resources: {limits: {cpu: 0.5}}
                  env: [{name: A, value: old}, {name: A, value: 8080}, {name: EMPTY, value: ''}]
                  ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]
                """));
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).text(CONTAINER + "/env/0/value"))
                .isEqualTo("8080");

        ManagerExtension.settle();
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        ManagerExtension.settle();

        assertThat(audit.writesIn(tenant.namespace())).isEmpty();
        assertThat(history(tenant.awaitCsv(bundle.name(), Succeeded)))
                .containsOnlyOnce("InstallReady/AllRequirementsMet");
    }

    @Test
    void hasItsConfigFromTheFirstRolloutAndAfterTheSubscriptionGoes(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("app", "1.0.0");
        ManagerExtension.stop();
        KubeObject subscription = tenant.apply(
                "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: app}, spec: {name: $NS-app, source: none, sourceNamespace: $NS, config: {env: [{name: LEVEL, value: debug}]}}}");
        ManagerExtension.kube()
                .replaceStatus(
                        Subscription.TYPE,
                        subscription,
                        Json.object()
                                .put("currentCSV", bundle.name())
                                .put("installedCSV", bundle.name())
                                .put("lastUpdated", KubeTimeFormat.format(Instant.now())));
        tenant.applyByHand(
                bundle.set(
                        "/metadata/annotations",
                        "{operatorframework.io/properties: '{\"properties\":[{\"type\":\"olm.package\",\"value\":{\"packageName\":\"$NS-app\",\"version\":\"1.0.0\"}}]}'}"));
        ManagerExtension.restart();
        tenant.awaitCsv(bundle.name(), Succeeded);
        KubeObject first = tenant.get(BuiltInTypes.DEPLOYMENT, APP);
        assertThat(first.generation()).isOne();
        assertThat(variables(first)).containsExactly("LEVEL", "OPERATOR_CONDITION_NAME");

        tenant.patch(Subscription.TYPE, "app", "{spec: {config: {env: [{name: OTHER}]}}}");
        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                APP,
                deployment -> assertThat(variables(deployment)).containsExactly("OTHER", "OPERATOR_CONDITION_NAME"));

        tenant.delete(Subscription.TYPE, "app");
        ManagerExtension.restart();
        tenant.delete(BuiltInTypes.DEPLOYMENT, APP);
        assertThat(variables(tenant.get(BuiltInTypes.DEPLOYMENT, APP))).contains("OTHER");
    }

    @Test
    void followsOpenShiftsProxy(Tenant tenant) {
        install(tenant, tenant.bundle("app", "1.0.0"));
        tenant.afterwards(() -> tenant.delete(BuiltInTypes.CRD, OpenShiftProxyWatcher.CRD));
        tenant.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: proxies.config.openshift.io}
                spec:
                  group: config.openshift.io
                  scope: Cluster
                  names: {kind: Proxy, plural: proxies}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                ---
                {apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, status: {httpsProxy: 'http://proxy.invalid', noProxy: ''}}
                """);

        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                APP,
                deployment ->
                        assertThat(variables(deployment)).containsExactly("HTTPS_PROXY", "OPERATOR_CONDITION_NAME"));
    }

    @Test
    void upstreamsIsAdoptedWithoutARolloutAndThenUpgradesCleanly(Tenant tenant) {
        TestBundle v1 = install(
                tenant,
                tenant.bundle("app", "1.0.0")
                        .setInDeployment(
                                "/template/spec/containers",
                                "[{name: manager, image: a, env: [{name: OLD, value: a}]}]"));
        CsvStatus status = tenant.awaitCsv(v1.name(), Succeeded).status();
        ManagerExtension.stop();
        tenant.patch(
                BuiltInTypes.DEPLOYMENT,
                APP,
                "{metadata: {annotations: null, labels: {olm.deployment-spec-hash: upstreams}}}");
        JsonNode fields = Json.items(
                        tenant.get(BuiltInTypes.DEPLOYMENT, APP).metadata().path("managedFields"))
                .filter(entry -> entry.path("operation").asText().equals("Apply"))
                .findFirst()
                .orElseThrow();
        KubeObject upstreams = tenant.patch(
                BuiltInTypes.DEPLOYMENT,
                APP,
                "{metadata: {managedFields: [%s]}}"
                        .formatted(((ObjectNode) fields).put("manager", "olm").put("operation", "Update")));

        ManagerExtension.restart();

        KubeObject adopted = tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                APP,
                deployment -> assertThat(deployment.annotations()).isNotEmpty());
        ManagerExtension.settle();
        assertThat(adopted.json().get("spec")).isEqualTo(upstreams.json().get("spec"));
        assertThat(tenant.awaitCsv(v1.name(), Succeeded).status()).isEqualTo(status);
        install(tenant, tenant.bundle("app", "2.0.0").replaces(v1));
        assertThat(variables(tenant.get(BuiltInTypes.DEPLOYMENT, APP))).containsExactly("OPERATOR_CONDITION_NAME");
    }

    static TestBundle install(Tenant tenant, TestBundle bundle) {
        tenant.ownNamespaceGroup().applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);
        return bundle;
    }

    private static List<String> variables(Resource deployment) {
        return deployment.json().at(CONTAINER + "/env").findValuesAsText("name");
    }
}
