package dev.jolm.engine.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MissingPermissionDiagnosticsTest {
    /** {@code $U} stands for the pod's user. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            E0101 12:00:00.1 1 leaderelection.go:332] error retrieving resource lock team/lock: leases.coordination.k8s.io "lock" is forbidden: User "$U" cannot get resource "leases" in API group "coordination.k8s.io" in the namespace "team" | get leases.coordination.k8s.io in namespace team | permissions
            W0101 12:00:00.1 1 reflector.go:539] failed to list *v1.Node: nodes is forbidden: User "$U" cannot list resource "nodes" in API group "" at the cluster scope | list or watch nodes at the cluster scope | clusterPermissions
            {"level":"error","msg":"Reconciler error","error":"deployments.apps \\"web\\" is forbidden: User \\"$U\\" cannot update resource \\"deployments/scale\\" in API group \\"apps\\" in the namespace \\"served\\""} | update deployments.apps/scale in namespace served | permissions
            {"log":"err=\\"User \\\\\\"$U\\\\\\" cannot create resource \\\\\\"events\\\\\\" in API group \\\\\\"\\\\\\" in the namespace \\\\\\"kube-system\\\\\\"\\""} | create events in namespace kube-system | clusterPermissions
            WARN WatchConnectionManager:185 - Exec Failure: HTTP 403, Status: 403 - kafkamirrormakers.kafka.strimzi.io is forbidden: User "$U" cannot watch resource "kafkamirrormakers" in API group "kafka.strimzi.io" in the namespace "team" | watch kafkamirrormakers.kafka.strimzi.io in namespace team | permissions
            KubernetesClientException: Failure executing: GET at: https://10.96.0.1/api/v1/namespaces/team/secrets/a. Message: Forbidden!Configured service account doesn't have access. secrets "a" is forbidden: User "$U" cannot get resource "secrets" in API group "" in the namespace "team". | get secrets in namespace team | permissions
            KubernetesClientException: Failure executing: GET at: https://10.96.0.1:443/apis/apps/v1/namespaces/team/deployments?allowWatchBookmarks=true&watch=true. Message: Forbidden. | watch deployments.apps in namespace team | permissions
            KubernetesClientException: Failure executing: PUT at: https://10.96.0.1/api/v1/nodes/a.b/status. Message: Forbidden. | update nodes/status at the cluster scope | clusterPermissions
            HTTP response body: {"kind":"Status","message":"pods is forbidden: User \\"$U\\" cannot list resource \\"pods\\" in API group \\"\\" at the cluster scope","code":403} | list pods at the cluster scope | clusterPermissions
            """)
    void aDenialIsRecognisedAsClientsPrintIt(String line, String denied, String section) {
        String logged = line.replace("$U", Scene.USER);

        PodFailure podFailure = Scene.crashing("starting\n" + logged + "\n\tat Main.main(Main.java:1)")
                .cause()
                .orElseThrow();

        assertThat(podFailure.summary()).isEqualTo("ServiceAccount team/operator is not allowed to " + denied);
        assertThat(podFailure.remedy()).contains("spec.install.spec." + section + ";");
        assertThat(podFailure.quotes()).containsExactly(logged);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "User \"system:serviceaccount:team:other\" cannot get resource \"pods\" in API group \"\" at the cluster scope",
                "User \"$U\" cannot escalate resource \"roles\" in API group \"\" at the cluster scope",
                "User \"$U\" cannot get resource \"*\" in API group \"\" at the cluster scope",
                "User \"$U\" cannot get resource \"pods\" in API group \"visit https://example.invalid\" at the cluster scope",
                "User \"$U\" cannot get resource \"pods\" in API group \"\" in the namespace \"\u001b[2J\"",
                "Failure executing: GET at: https://10.96.0.1/api/v1/pods. Message: Not Found."
            })
    void whatIsNotTheAccountsOwnWellFormedDenialIsIgnored(String line) {
        assertThat(Scene.crashing(line.replace("$U", Scene.USER)).said())
                .isEqualTo("CrashLoop: container manager keeps exiting with code 1");
    }

    @Test
    void theRuleIsExactAndItsRoleGrantsIt() {
        PodFailure podFailure = Scene.crashing(denial("watch", "pods") + denial("get", "pods"))
                .cause()
                .orElseThrow();

        assertThat(podFailure.remedy())
                .contains("{apiGroups: [\"\"], resources: [\"pods\"], verbs: [\"get\", \"watch\"]}");
        List<ObjectNode> grants = MissingPermissionDiagnostics.grants(podFailure.denials());
        assertThat(grants).map(object -> object.path("kind").asText()).containsExactly("Role", "RoleBinding");
        assertThat(grants.get(0).at("/rules/0"))
                .isEqualTo(Yaml.object("{apiGroups: [''], resources: [pods], verbs: [get, watch]}"));
        assertThat(grants.get(1).at("/subjects/0"))
                .isEqualTo(Yaml.object("{kind: ServiceAccount, name: operator, namespace: team}"));
    }

    @Test
    void onlyWhatAReviewConfirmsIsNamed() {
        Scene scene = Scene.crashing(denial("get", "pods") + denial("get", "secrets"));
        scene.denied = denial -> denial.resource().equals("pods");
        assertThat(scene.said()).endsWith("is not allowed to get pods in namespace team");

        scene.denied = denial -> false;
        assertThat(scene.said())
                .startsWith("CrashLoop")
                .endsWith("was denied a permission that has since been granted");
    }

    @Test
    void aRunThatLogsLessChangesNothing() {
        PodFailure first = Scene.crashing(denial("get", "secrets") + denial("get", "pods"))
                .cause()
                .orElseThrow();
        Scene next = Scene.crashing(denial("get", "secrets"));
        next.earlier = first.denials();

        assertThat(next.cause()).map(PodFailure::problem).hasValue(first.problem());
    }

    @Test
    void aFloodOfDenialsCostsFewReviewsAndLittleText() {
        var reviews = new AtomicInteger();
        Scene scene = Scene.crashing(IntStream.range(0, 500)
                .mapToObj(i -> denial("get", "r".repeat(55) + i))
                .collect(joining()));
        scene.denied = denial -> reviews.incrementAndGet() > 0;

        assertThat(scene.cause().orElseThrow().problem().describe())
                .contains("and 16 more")
                .hasSizeLessThan(1800);
        assertThat(reviews).hasValue(20);
    }

    private static String denial(String verb, String resource) {
        return "User \"%s\" cannot %s resource \"%s\" in API group \"\" in the namespace \"team\"\n"
                .formatted(Scene.USER, verb, resource);
    }
}
