package dev.jolm.manager.v0.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.engine.diagnosis.MissingPermissionDiagnostics;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.PodFault;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The sandbox has no kubelet, so the tests write what one would, and a log comes as a termination message. */
@ExtendWith(ManagerExtension.class)
class DiagnosisIT {
    private static final Set<String> DIAGNOSTIC = Set.of("pods", "replicasets", "subjectaccessreviews");

    @Test
    void aDeniedWatchIsNamedOnceAndClearsWhenItIsGranted(Tenant tenant) {
        TestBundle bundle = install(tenant, PodFault.UNREADY);
        KubeObject pod = pod(tenant, bundle);
        String log = Stream.of(
                        "watch resource \"widgets\" in API group \"example.com\"",
                        "get resource \"configmaps\" in API group \"\"")
                .map(request ->
                        "password=hunter2 User \"system:serviceaccount:%s:%s\" cannot %s in the namespace \"%1$s\""
                                .formatted(tenant.namespace(), bundle.packageName(), request))
                .collect(joining("\n"));
        JsonNode run = Json.object()
                .put("exitCode", 1)
                .put("message", log)
                .put("startedAt", "2026-01-01T00:00:00Z")
                .put("finishedAt", "2026-01-01T00:01:00Z");
        report(
                pod,
                "restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: %s}"
                        .formatted(run));

        SubscriptionSteps.awaitCondition(
                tenant,
                bundle,
                "Ready",
                "False/MissingPermission",
                "is not allowed to watch widgets.example.com in namespace " + tenant.namespace(),
                "spec.install.spec.permissions");
        ManagerExtension.settle();
        KubeObject said = tenant.get(ClusterServiceVersion.TYPE, bundle.name());
        assertThat(said.text("/status/message")).doesNotContain("hunter2", "configmaps", pod.name());

        report(
                pod,
                "restartCount: 3, ready: true, state: {running: {startedAt: '%s'}}, lastState: {terminated: %s}"
                        .formatted(KubeTimeFormat.format(Instant.now()), run));
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());
        ManagerExtension.settle();
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);
        report(pod, "restartCount: 3, state: {terminated: %s}".formatted(run));
        ManagerExtension.settle();
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(tenant.get(ClusterServiceVersion.TYPE, bundle.name()).json().path("status"))
                .isEqualTo(said.json().path("status"));

        MissingPermissionDiagnostics.grants(List.of(new RbacDenial(
                        new ObjectKey(tenant.namespace(), bundle.packageName()),
                        "watch",
                        "example.com",
                        "widgets",
                        "",
                        tenant.namespace())))
                .forEach(tenant::apply);
        SubscriptionSteps.awaitCondition(
                tenant, bundle, "Ready", "False/CrashLoop", "a permission that has since been granted");
        report(
                pod,
                "restartCount: 4, ready: true, state: {running: {startedAt: '%s'}}, lastState: {terminated: %s}"
                        .formatted(KubeTimeFormat.format(Instant.now()), run));
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());
        SubscriptionSteps.awaitReady(tenant, bundle);
    }

    @Test
    void anEventNamesAMissingSecretUntilThePodMovesOn(Tenant tenant) {
        TestBundle bundle = install(tenant, PodFault.UNREADY);
        KubeObject pod = pod(tenant, bundle);
        report(pod, "state: {waiting: {reason: ContainerCreating}}");
        event(tenant, pod, "FailedMount", "MountVolume.SetUp failed for volume \"v\" : secret \"tls\" not found");
        SubscriptionSteps.awaitCondition(
                tenant, bundle, "Ready", "False/MissingSecret", "Secret " + tenant.namespace() + "/tls does not exist");

        event(tenant, pod, "Pulling", "Pulling image");

        SubscriptionSteps.awaitCondition(tenant, bundle, "Ready", "False/Installing");
    }

    @Test
    void aCrashAfterSuccessIsExplainedAndClears(Tenant tenant) {
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("a", "1.0.0");
        TestCatalog.of(tenant, bundle).subscribe(bundle);
        SubscriptionSteps.awaitReady(tenant, bundle);
        ManagerExtension.settle();
        assertThat(audit.requests())
                .noneMatch(request ->
                        request.namespace().equals(tenant.namespace()) && DIAGNOSTIC.contains(request.resource()));

        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.CRASH_LOOPING);
        SubscriptionSteps.awaitCondition(
                tenant, bundle, "Ready", "False/CrashLoop", "container manager keeps exiting with code 1");
        assertThat(audit.requests())
                .anyMatch(request ->
                        request.namespace().equals(tenant.namespace()) && DIAGNOSTIC.contains(request.resource()));

        assertThat(DeploymentProblemAnnotation.of(ClusterServiceVersion.of(
                        tenant.get(ClusterServiceVersion.TYPE, bundle.name()).json())))
                .map(found -> found.problem().remedy())
                .hasValueSatisfying(remedy -> assertThat(remedy).contains("jolm why"));

        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());
        SubscriptionSteps.awaitReady(tenant, bundle);
        await().untilAsserted(() -> assertThat(
                        tenant.get(ClusterServiceVersion.TYPE, bundle.name()).annotations())
                .doesNotContainKey(DeploymentProblemAnnotation.ANNOTATION));
    }

    private static TestBundle install(Tenant tenant, PodFault fault) {
        TestBundle bundle = tenant.ownNamespaceGroup().bundle("a", "1.0.0");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), fault);
        TestCatalog.of(tenant, bundle).subscribe(bundle);
        return bundle;
    }

    private static KubeObject pod(Tenant tenant, TestBundle bundle) {
        KubeObject deployment = tenant.get(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        ObjectNode pod = BuiltInTypes.POD
                .newObject(tenant.namespace(), "pod-x7k2p")
                .set("spec", deployment.json().at("/spec/template/spec"));
        pod.withObject("/metadata/labels").put("app", bundle.packageName());
        return tenant.apply(OwnerReference.plain(deployment).addTo(pod));
    }

    private static void report(KubeObject pod, String container) {
        ManagerExtension.kube()
                .editStatus(
                        BuiltInTypes.POD,
                        pod.key(),
                        any -> Yaml.object(
                                "{phase: Running, qosClass: BestEffort, containerStatuses: [{name: manager, image: x, imageID: '', %s}]}"
                                        .formatted(container)));
    }

    private static void event(Tenant tenant, KubeObject pod, String reason, String message) {
        ObjectNode event = BuiltInTypes.EVENT
                .newObject(tenant.namespace(), reason.toLowerCase(Locale.ROOT))
                .put("reason", reason)
                .put("message", message);
        tenant.apply(event.<ObjectNode>set("involvedObject", Json.tree(ObjectReference.to(pod))));
    }
}
