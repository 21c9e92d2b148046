package dev.jolm.cli.why;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.luben.zstd.ZstdInputStream;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Restores what upstream OLM left on a real cluster, statuses included. */
@Tag("reference")
@ExtendWith(SandboxExtension.class)
class UpstreamStateIT {
    private static final List<ApiType> CHAIN = List.of(
            CatalogSource.TYPE,
            OperatorGroup.TYPE,
            Subscription.TYPE,
            InstallPlan.TYPE,
            ClusterServiceVersion.TYPE,
            Types.DEPLOYMENT);

    @Test
    void threeOperatorsRunAndOneAwaitsApproval() throws IOException {
        var place = new Place();
        for (KubeObject object : recorded()) {
            CHAIN.stream().filter(type -> type.matches(object.gvk())).forEach(type -> restore(place, type, object));
        }

        await().untilAsserted(() -> assertThat(place.why("-A").out())
                .contains(
                        "team/etcd is healthy",
                        "operators/rabbitmq-messaging-topology-operator is healthy",
                        "operators/rabbitmq-cluster-operator-stable-yardstick-olm is healthy",
                        "careful/flux-operator is not healthy",
                        "Cause: RequiresApproval"));
    }

    private static void restore(Place place, ApiType type, KubeObject object) {
        place.kube.apply(Types.NAMESPACE, Types.NAMESPACE.newObject("", object.namespace()));
        object.json().withObject("/metadata").retain("name", "namespace", "labels", "annotations");
        if (type.equals(Types.DEPLOYMENT)) {
            object.json().remove("status");
        }
        place.put(type, object.json());
    }

    private static List<KubeObject> recorded() throws IOException {
        Path file = Path.of(
                requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"),
                "reference",
                "upstream-state.jsonl.zst");
        try (InputStream in = new ZstdInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> new KubeObject((ObjectNode) Json.parse(line)))
                    .toList();
        }
    }
}
