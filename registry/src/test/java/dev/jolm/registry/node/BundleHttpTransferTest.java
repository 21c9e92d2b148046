package dev.jolm.registry.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.registry.BackgroundTask;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TricklingServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BundleHttpTransferTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @Test
    void givesTheManifestsOnlyForItsToken() throws IOException {
        BundleManifests manifests =
                BundleManifests.of(List.of(Yaml.object("{kind: ClusterServiceVersion, metadata: {name: a.v1}}")), "a");
        try (var pod = BundleHttpTransfer.serve(() -> manifests, "right", ANY_PORT)) {
            assertThat(BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "right")
                            .objects())
                    .isEqualTo(manifests.objects());
            assertThatThrownBy(() -> BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "wrong"))
                    .hasMessageContaining("401");
        }
    }

    @Test
    void givesUpOnAPodThatTrickles() throws IOException {
        try (var pod = TricklingServer.inBody()) {
            var rate = new MinimumTransferRate(1024, Duration.ofSeconds(1));
            assertThatThrownBy(() -> BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "token", rate))
                    .isInstanceOf(RegistryException.class)
                    .hasMessageContaining("it sent less than 1 KiB in 1 s; check");
            pod.awaitDisconnect();
        }
    }

    @Test
    void anInterruptClosesTheConnection() throws IOException {
        try (var pod = TricklingServer.inBody();
                var fetch = new BackgroundTask(
                        () -> BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "token"))) {
            pod.awaitRequest();
            assertThat(fetch.interrupt()).isInstanceOf(CancellationException.class);
            pod.awaitDisconnect();
        }
    }

    @Test
    void passesOnWhatIsWrongWithTheBundle() throws IOException {
        try (var pod = BundleHttpTransfer.serve(() -> BundleManifests.of(List.of(), "the image"), "token", ANY_PORT)) {
            assertThatThrownBy(() -> BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "token"))
                    .hasMessageStartingWith("the image has 0 ClusterServiceVersions");
        }
    }

    @Test
    void refusesABundlePastTheLimits() throws IOException {
        ObjectNode csv = Yaml.object("{kind: ClusterServiceVersion, metadata: {name: a.v1}}");
        IntStream.range(0, 500_000).forEach(csv.putArray("filler")::add);
        try (var pod = BundleHttpTransfer.serve(() -> BundleManifests.of(List.of(csv), "a"), "token", ANY_PORT)) {
            assertThatThrownBy(() -> BundleHttpTransfer.fetch(pod.address(), EgressPolicy.ANYWHERE, "token"))
                    .isInstanceOf(RegistryException.class)
                    .hasMessageContaining("a bundle may contain at most 500000 values");
        }
    }
}
