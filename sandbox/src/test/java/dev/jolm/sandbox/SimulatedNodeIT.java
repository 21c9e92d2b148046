package dev.jolm.sandbox;

import static dev.jolm.sandbox.Fixtures.deployment;
import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(SandboxExtension.class)
class SimulatedNodeIT {
    private final KubeClient kube;
    private final SimulatedNode node;
    private final String namespace;

    SimulatedNodeIT(Sandbox sandbox) {
        kube = sandbox.kube();
        node = sandbox.node();
        namespace = Fixtures.namespace(kube);
    }

    @Test
    void followsEachChangeOfADeployment() {
        for (int replicas : List.of(2, 0, 3)) {
            kube.apply(BuiltInTypes.DEPLOYMENT, deployment(namespace, replicas));

            KubeObject seen = observed();
            assertThat(seen.isTrue("Available")).isTrue();
            assertThat(List.of("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"))
                    .allMatch(field -> seen.json().path("status").path(field).asInt() == replicas);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "UNREADY, ReplicaSetUpdated",
        "CRASH_LOOPING, ReplicaSetUpdated",
        "PAST_DEADLINE, ProgressDeadlineExceeded"
    })
    void holdsADeploymentThatDoesNotExistYet(PodFault fault, String progress) {
        node.hold(namespace, "web", fault);
        kube.apply(BuiltInTypes.DEPLOYMENT, deployment(namespace, 1));

        KubeObject held = observed();
        assertThat(held.isTrue("Available")).isFalse();
        assertThat(held.text("/status/unavailableReplicas")).isEqualTo("1");
        assertThat(held.rawCondition("Progressing").path("reason").asText()).isEqualTo(progress);

        node.release(namespace, "web");
        assertThat(observed().isTrue("Available")).isTrue();
    }

    @Test
    void showsACrashLoopInAPodUntilReleased() {
        kube.apply(BuiltInTypes.DEPLOYMENT, deployment(namespace, 1));
        assertThat(observed().isTrue("Available")).isTrue();

        node.hold(namespace, "web", PodFault.CRASH_LOOPING);
        assertThat(observed().isTrue("Available")).isFalse();
        eventually()
                .untilAsserted(() -> assertThat(pods())
                        .extracting(pod -> pod.text("/status/containerStatuses/0/state/waiting/reason"))
                        .containsExactly("CrashLoopBackOff"));

        node.release(namespace, "web");
        assertThat(pods()).isEmpty();
    }

    @Test
    void findsNothingToChangeInAStatusThatItWrote() {
        kube.apply(BuiltInTypes.DEPLOYMENT, deployment(namespace, 1));
        KubeObject seen = observed();

        assertThat(Json.canonical(SimulatedWorkloadStatus.status(seen, null, Instant.MAX)))
                .isEqualTo(Json.canonical(seen.json().path("status")));
    }

    private List<KubeObject> pods() {
        return kube.list(BuiltInTypes.POD, ListOptions.in(namespace).labelled("app=web"));
    }

    private KubeObject observed() {
        return eventually()
                .until(
                        () -> kube.get(BuiltInTypes.DEPLOYMENT, new ObjectKey(namespace, "web"))
                                .orElseThrow(),
                        deployment -> deployment
                                        .json()
                                        .at("/status/observedGeneration")
                                        .asLong()
                                == deployment.generation());
    }
}
