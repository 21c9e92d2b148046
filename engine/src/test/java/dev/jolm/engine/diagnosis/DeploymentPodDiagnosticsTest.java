package dev.jolm.engine.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeploymentPodDiagnosticsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ErrImagePull | rpc error: code = NotFound desc = failed to pull and unpack image "example.invalid/unauthorized:v1": failed to resolve reference "example.invalid/unauthorized:v1": example.invalid/unauthorized:v1: not found | ImagePullFailed | does not exist
            ErrImagePull | failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized | ImagePullFailed | needs credentials, or does not exist
            ErrImagePull | dial tcp: lookup example.invalid on 10.0.0.2:53: no such host | ImagePullFailed | the node cannot reach
            ErrImagePull | tls: failed to verify certificate: x509: certificate signed by unknown authority | ImagePullFailed | the node does not trust
            ErrImagePull | no match for platform in manifest: not found | ImagePullFailed | the node's platform
            ErrImagePull | 429 Too Many Requests | ImagePullFailed | rate limit
            ImagePullBackOff | Back-off pulling image "example.invalid/unauthorized:v1" | ImagePullFailed | cannot be pulled
            InvalidImageName | couldn't parse image name "x": invalid reference format | ImagePullFailed | is not a valid image name
            CreateContainerConfigError | secret "creds" not found | MissingSecret | Secret team/creds does not exist
            CreateContainerConfigError | configmap "settings" not found | MissingConfigMap | ConfigMap team/settings does not exist
            CreateContainerConfigError | couldn't find key k in Secret team/creds | MissingSecret | Secret team/creds has no key k
            CreateContainerConfigError | container has runAsNonRoot and image will run as root (pod: "operator-abc_team(e80a)", container: manager) | ContainerCannotStart | not specify a numeric non-root user
            RunContainerError | runc create failed: unable to start container process: exec: "/manager": stat /manager: no such file or directory | ContainerCannotStart | or is not executable
            CreateContainerError | something new about operator-abc | ContainerCannotStart | cannot start container manager
            """)
    void aWaitingContainer(String reason, String message, PodFailureReason expected, String summary) {
        PodFailure podFailure = new Scene().waiting(reason, message).cause().orElseThrow();

        assertThat(podFailure.reason()).isEqualTo(expected);
        assertThat(podFailure.summary()).endsWith(summary);
        assertThat(podFailure.problem().describe()).doesNotContain("operator-abc");
        assertThat(podFailure.quotes()).containsExactly(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            exceeded quota: compute, requested: requests.memory=64Mi, used: requests.memory=7, limited: requests.memory=1Mi | QuotaExceeded: the pod needs requests.memory=64Mi, which exceeds what remains of ResourceQuota compute (requests.memory=1Mi)
            failed quota: compute: must specify limits.memory for: manager | QuotaExceeded: ResourceQuota compute admits only pods that specify limits.memory for: manager
            violates PodSecurity "restricted:latest": host namespaces (hostNetwork=true) | PodSecurityViolation: namespace team enforces the Pod Security level restricted:latest, which the pod violates: host namespaces (hostNetwork=true)
            no PriorityClass with name high was found | PodRefused: the API server rejects the pod: no PriorityClass with name high was found
            """)
    void aRefusedPod(String refusal, String expected) {
        var scene = new Scene();
        scene.deployment
                .withArray("/status/conditions")
                .addObject()
                .put("type", "ReplicaFailure")
                .put("status", "True")
                .put("message", "pods \"operator-79d4b6b784-mdfz2\" is forbidden: " + refusal);

        assertThat(scene.said()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, preemption: 0/1 nodes are available: 1 Preemption is not helpful for scheduling. | Insufficient cpu | spec.config.resources
            0/12 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 9 Insufficient memory. | Insufficient memory; node(s) had untolerated taint {node-role.kubernetes.io/control-plane: } | spec.config.tolerations
            0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector. preemption: x | node(s) didn't match Pod's node affinity/selector | spec.config.nodeSelector
            no nodes available to schedule pods | no nodes available to schedule pods | add a suitable node
            """)
    void anUnschedulablePod(String message, String obstacles, String remedy) {
        var scene = new Scene();
        scene.pod
                .withArray("/status/conditions")
                .addObject()
                .put("type", "PodScheduled")
                .put("reason", "Unschedulable")
                .put("message", message);

        assertThat(scene.said()).isEqualTo("Unschedulable: no node can run the pod: " + obstacles);
        assertThat(scene.cause().orElseThrow().remedy()).contains(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FailedMount | MountVolume.SetUp failed for volume "v" : secret "tls" not found | MissingSecret: Secret team/tls does not exist
            FailedMount | MountVolume.SetUp failed for volume "v" : configmap references non-existent config key: k | MissingConfigMap: ConfigMap team/settings has no key k
            FailedMount | timed out waiting for the condition | PodSetupFailed: the node cannot set up the pod's volumes
            FailedCreatePodSandBox | no IP addresses available | PodSetupFailed: the node cannot set up the pod's network and sandbox
            """)
    void aPodThatCannotBeSetUp(String reason, String message, String expected) {
        Scene scene = new Scene().waiting("ContainerCreating", "");
        assertThat(scene.said()).isEmpty();
        assertThat(scene.event("11:59:00", reason, message).said()).isEqualTo(expected);
        assertThat(scene.event("11:59:10", "Pulling", "").said()).isEmpty();
    }

    @Test
    void aVolumeThatHasBeenMountedSinceIsNotNamed() {
        Scene scene = new Scene()
                .waiting("ContainerCreating", "")
                .event("11:50:00", "FailedMount", "secret \"a\" not found")
                .event("11:59:00", "FailedMount", "secret \"b\" not found");

        assertThat(scene.said()).contains("team/b");
    }

    @Test
    void aPullSaysTheSameWhileItBacksOff() {
        String error = "example.invalid/unauthorized:v1: not found";

        assertThat(new Scene()
                        .waiting("ImagePullBackOff", "Back-off pulling image")
                        .event("11:59:00", "Failed", error)
                        .event("11:59:05", "Failed", "Error: ImagePullBackOff")
                        .said())
                .isEqualTo(new Scene().waiting("ErrImagePull", error).said());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                Scene.CRASHED,
                "{restartCount: 4, state: {terminated: %s}}",
                "{restartCount: 5, ready: true, state: {running: {startedAt: '2026-01-01T11:59:58Z'}}, lastState: {terminated: %s}}"
            })
    void aLoopSaysTheSameInEachOfItsStates(String status) {
        Scene exits = new Scene().container(status.formatted("{exitCode: 3, message: secret text, " + Scene.RUN + "}"));
        Scene killed = new Scene().container(status.formatted("{exitCode: 137, reason: OOMKilled, " + Scene.RUN + "}"));

        assertThat(exits.said()).isEqualTo("CrashLoop: container manager keeps exiting with code 3");
        assertThat(exits.cause().orElseThrow().problem().describe()).doesNotContain("secret text");
        assertThat(exits.available().cause().orElseThrow().quotes()).containsExactly("secret text");
        assertThat(killed.said())
                .isEqualTo("OutOfMemory: container manager was killed for exceeding its memory limit of 16Mi");
    }

    @Test
    void aLoopIsOverOnceTheContainerOutlivesItsLastRun() {
        Scene scene = new Scene()
                .available()
                .container(
                        "{restartCount: 5, ready: true, state: {running: {startedAt: '2026-01-01T11:59:58Z'}}, lastState: {terminated: {"
                                + Scene.RUN + "}}}");

        scene.now = scene.workload().nextChange(scene.now).orElseThrow();

        assertThat(scene.now).isEqualTo("2026-01-01T12:00:14Z");
        assertThat(scene.cause()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{restartCount: 0, state: {terminated: {exitCode: 1}}}",
                "{restartCount: 2, ready: true, state: {terminated: {exitCode: 0}}}",
                "{started: false, state: {running: {startedAt: '2026-01-01T11:00:00Z'}}}"
            })
    void oneExitOrAFinishedInitOrASlowStartIsNoCause(String status) {
        assertThat(new Scene().container(status).cause()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Get "http://10.244.0.5:8081/readyz": dial tcp 10.244.0.5:8081: connect: connection refused | cannot connect (connection refused)
            HTTP probe failed with statuscode: 503 | gets HTTP 503
            context deadline exceeded | times out
            whatever the command printed | fails
            """)
    void aReadinessProbeCountsOnceItsTimeIsUsedUp(String failure, String outcome) {
        Scene scene = new Scene()
                .container("state: {running: {startedAt: '2026-01-01T11:59:50Z'}}")
                .event("11:59:59", "Unhealthy", "Readiness probe failed: " + failure);
        assertThat(scene.cause()).isEmpty();

        scene.now = scene.workload().nextChange(scene.now).orElseThrow();

        assertThat(scene.now).isEqualTo("2026-01-01T12:00:25Z");
        assertThat(scene.said())
                .isEqualTo("ProbeFailed: container manager is not ready because its readiness probe on port 8081 "
                        + outcome);
    }

    @ParameterizedTest
    @CsvSource({"137, 11:00:00, ProbeFailed", "1, 11:59:03, ProbeFailed", "1, 11:00:00, CrashLoop"})
    void aKillByTheLivenessProbeIsToldFromACrash(int exit, String killedAt, PodFailureReason expected) {
        Scene scene = new Scene()
                .container(Scene.CRASHED.formatted("{exitCode: " + exit + ", " + Scene.RUN + "}"))
                .event(killedAt, "Killing", "Container manager failed liveness probe, will be restarted");

        assertThat(scene.cause()).map(PodFailure::reason).hasValue(expected);
    }

    @Test
    void anInitContainerComesFirst() {
        Scene scene = new Scene().waiting("PodInitializing", "");
        scene.pod.withArray("/spec/initContainers").addObject().put("name", "migrate");
        scene.pod
                .withArray("/status/initContainerStatuses")
                .add(Yaml.object(Scene.CRASHED.formatted("{exitCode: 2}")).put("name", "migrate"));

        assertThat(scene.said()).isEqualTo("CrashLoop: container migrate keeps exiting with code 2");
    }

    @ParameterizedTest
    @CsvSource({"d, 2, 1", "d, 1, 0", "other, 2, 0"})
    void onlyPodsOfTheCurrentTemplateCount(String owner, int revision, int pods) {
        var scene = new Scene();
        scene.deployment.withObject("/metadata/annotations").put("deployment.kubernetes.io/revision", "2");
        scene.pod.withObject("/metadata/ownerReferences/0").put("uid", "r");
        var set = new KubeObject(Yaml.object(
                "metadata: {uid: r, ownerReferences: [{uid: %s}], annotations: {deployment.kubernetes.io/revision: '%d'}}"
                        .formatted(owner, revision)));

        assertThat(DeploymentPodDiagnostics.of(
                                new KubeObject(scene.deployment), List.of(set), List.of(new KubeObject(scene.pod)))
                        .pods())
                .hasSize(pods);
    }
}
