package dev.jolm.manager.v0.csv;

import static dev.jolm.api.v0.CsvPhase.Failed;
import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Pending;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.engine.csv.CsvStateMachine;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.PodFault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class CsvLifecycleIT {
    private static final ApiType CSV = ClusterServiceVersion.TYPE;

    static List<String> history(ClusterServiceVersion csv) {
        return csv.status().conditions().stream()
                .map(entry -> entry.phase() + "/" + entry.reason())
                .toList();
    }

    @Test
    void installsAndRecordsEveryPhase(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("app", "1.0.0").owns("Widget");
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        // Otherwise the node can finish the rollout before the manager first looks, and there is nothing to wait for.
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);

        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Installing, "InstallWaiting");
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());

        ClusterServiceVersion csv = tenant.awaitCsv(bundle.name(), Succeeded, "InstallSucceeded");
        assertThat(history(csv))
                .startsWith("Pending/RequirementsUnknown")
                .endsWith(
                        "InstallReady/AllRequirementsMet",
                        "Installing/InstallSucceeded",
                        "Installing/InstallWaiting",
                        "Succeeded/InstallSucceeded");
        assertThat(csv.finalizers()).containsExactly(Labels.CSV_FINALIZER);
        assertThat(csv.status().requirementStatus())
                .extracting(CsvStatus.Requirement::status)
                .containsExactly("Present", "Present");
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, bundle.packageName())
                        .text("/spec/template/metadata/annotations/olm.targetNamespaces"))
                .isEqualTo(tenant.namespace());
        await().untilAsserted(() -> assertThat(tenant.eventReasons(bundle.name()))
                .containsExactlyElementsOf(csv.status().conditions().stream()
                        .map(CsvStatus.Transition::reason)
                        .toList()));
        ManagerExtension.settle();
        assertThat(audit.requests()).hasSizeLessThan(60);
    }

    @Test
    void waitsForWhatItNeedsAndFailsWhenThatGoes(Tenant tenant) {
        TestBundle provider =
                tenant.ownNamespaceGroup().bundle("provider", "1.0.0").owns("Widget");
        TestBundle bundle = tenant.bundle("app", "1.0.0")
                .requires("Widget")
                .set("/spec/minKubeVersion", "v1.12")
                .set("/spec/nativeAPIs", "[{group: apps, version: v1, kind: Deployment}]");
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Pending, "RequirementsNotMet")
                        .status()
                        .message())
                .contains(bundle.crdName("Widget"));

        provider.manifests().others().forEach(crd -> tenant.apply(crd.json()));
        tenant.awaitCsv(bundle.name(), Succeeded);

        tenant.delete(BuiltInTypes.CRD, bundle.crdName("Widget"));
        assertThat(history(tenant.awaitCsv(bundle.name(), Pending)))
                .endsWith("Failed/RequirementsNotMet", "Pending/RequirementsNotMet");
        assertThat(tenant.find(BuiltInTypes.DEPLOYMENT, bundle.packageName())).isPresent();
    }

    @Test
    void recoversOnceItHasAGroup(Tenant tenant) {
        TestBundle bundle = tenant.bundle("app", "1.0.0");
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Failed, "NoOperatorGroup");

        tenant.ownNamespaceGroup();

        tenant.awaitCsv(bundle.name(), Succeeded);
    }

    @Test
    void aSlowRolloutFailsOnceAndStillSucceeds(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("app", "1.0.0");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Installing, "InstallWaiting");

        // Just short of the limit, so that it is the timer which ends the wait.
        ManagerExtension.advanceClock(CsvStateMachine.INSTALL_TIMEOUT.minusSeconds(4));

        assertThat(tenant.awaitCsv(bundle.name(), Failed, "InstallCheckFailed")
                        .status()
                        .message())
                .startsWith("install timeout: Deployment " + bundle.packageName() + " is not available");
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());
        assertThat(history(tenant.awaitCsv(bundle.name(), Succeeded)))
                .endsWith("Installing/InstallWaiting", "Failed/InstallCheckFailed", "Succeeded/InstallSucceeded");
    }

    @Test
    void malformedCsvsFailAloneAndRest(Tenant tenant) {
        tenant.ownNamespaceGroup();
        Map<TestBundle, String> causes = Map.of(
                tenant.bundle("version", "1.0.0").set("/spec/version", "banana"),
                        "spec.version \"banana\" is not a valid version",
                tenant.bundle("labels", "1.0.0").setInDeployment("/template/metadata/labels", "{a: {b: c}}"),
                        "deployments[0].spec.template.metadata.labels.a must be a string",
                tenant.bundle("dotless", "1.0.0")
                                .set(
                                        "/spec/customresourcedefinitions/owned",
                                        "[{name: widgets, version: v1, kind: Widget}]"),
                        "names the CRD \"widgets\"",
                tenant.bundle("replicas", "1.0.0").setInDeployment("/replicas", "many"), ".spec.replicas",
                tenant.bundle("quantity", "1.0.0")
                                .setInDeployment(
                                        "/template/spec/containers",
                                        "[{name: a, image: b, resources: {limits: {cpu: lots}}}]"),
                        "quantities must match",
                tenant.bundle("selector", "1.0.0").setInDeployment("/selector/matchLabels", "{app: other}"),
                        "`selector` does not match template `labels`");
        TestBundle sound = tenant.bundle("sound", "1.0.0");

        causes.keySet().forEach(tenant::applyByHand);
        tenant.applyByHand(sound);

        tenant.awaitCsv(sound.name(), Succeeded);
        causes.forEach((bundle, cause) -> assertThat(
                        tenant.awaitCsv(bundle.name(), Failed).status().message())
                .contains(cause));
        ManagerExtension.settle();
        ManagerExtension.stop();
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        await().until(() -> audit.writesIn(tenant.namespace()).stream()
                        .filter(write -> write.name().endsWith("selector"))
                        .count()
                >= 3);
        assertThat(audit.writesIn(tenant.namespace()))
                .extracting(ManagerAuditLog.Request::resource)
                .containsOnly("deployments");

        TestBundle mended = tenant.bundle("selector", "1.0.0");
        tenant.applyByHand(mended);
        tenant.awaitCsv(mended.name(), Succeeded);
    }

    @Test
    void installsUnderANameTooLongForALabel(Tenant tenant) {
        String name = "a".repeat(70);
        tenant.ownNamespaceGroup().applyByHand(tenant.bundle("app", "1.0.0").set("/metadata/name", name));
        tenant.awaitCsv(name, Succeeded);

        tenant.delete(BuiltInTypes.DEPLOYMENT, "$NS-app");

        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, "$NS-app").owners())
                .extracting(OwnerReference::name)
                .containsExactly(name);
    }

    @Test
    void installsACsvThatWasSavedFromAnotherNamespace(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup()
                .bundle("app", "1.0.0")
                .set("/metadata/annotations", "{olm.operatorNamespace: elsewhere}");

        tenant.applyByHand(bundle);

        assertThat(tenant.awaitCsv(bundle.name(), Succeeded).annotation(Labels.OPERATOR_NAMESPACE))
                .contains(tenant.namespace());
    }

    @Test
    void theSecondOwnerOfACrdWaitsForTheFirstToGo(Tenant tenant) {
        TestBundle first = tenant.ownNamespaceGroup().bundle("first", "1.0.0").owns("Widget");
        TestBundle second = tenant.bundle("second", "1.0.0").owns("Widget");
        tenant.applyByHand(first);
        tenant.awaitCsv(first.name(), Succeeded);

        tenant.applyByHand(second);
        assertThat(tenant.awaitCsv(second.name(), Failed, "OwnerConflict")
                        .status()
                        .message())
                .contains(first.name());

        tenant.delete(CSV, first.name());
        tenant.awaitCsv(second.name(), Succeeded);
    }

    @Test
    void aScopedInstallGoesOnOnceItsAccountHasTheRights(Tenant tenant) {
        tenant.apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: installer}}
                ---
                {apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: group}, spec: {targetNamespaces: [$NS], serviceAccountName: installer}}
                """);
        TestBundle bundle = tenant.bundle("app", "1.0.0");
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Failed, "InstallComponentFailedNoRetry")
                        .status()
                        .message())
                .contains(
                        "deployments", "grant that permission to ServiceAccount " + tenant.namespace() + "/installer");

        tenant.apply("""
                {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: installer}, rules: [{apiGroups: [apps], resources: [deployments], verbs: [create, patch]}]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: installer}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: installer}
                subjects: [{kind: ServiceAccount, name: installer}]
                """);

        assertThat(history(tenant.awaitCsv(bundle.name(), Succeeded)))
                .contains("Pending/DetectedClusterChange")
                .containsOnlyOnce("Failed/InstallComponentFailedNoRetry");
    }

    @Test
    void itsClusterRolesAreGoneBeforeItIs(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup()
                .bundle("app", "1.0.0")
                .owns("Widget")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [nodes], verbs: [list]}]}]");
        ListOptions owned = ListOptions.ALL.labelled(Labels.OWNER + "=" + bundle.name());
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE, owned))
                .hasSize(1);

        tenant.delete(CSV, bundle.name());

        tenant.awaitGone(CSV, bundle.name());
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE, owned))
                .isEmpty();
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE_BINDING, owned))
                .isEmpty();
        tenant.awaitGone(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        assertThat(tenant.find(BuiltInTypes.CRD, bundle.crdName("Widget"))).isPresent();
    }
}
