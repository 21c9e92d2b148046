package dev.jolm.registry.grpc;

import static dev.jolm.registry.grpc.GrpcCatalogServerTest.ANY_PORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.GrpcCatalogClient.Connectivity;
import dev.jolm.testkit.TunnelProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrpcCatalogClientTest {
    final DiskSpool spool = DiskSpool.temporary();
    Catalog catalog;

    @BeforeEach
    void read(@TempDir Path folder) throws IOException {
        catalog = SampleCatalog.load(folder, spool).catalog();
    }

    @AfterEach
    void close() {
        spool.close();
    }

    @Test
    void loadsWhatWasServedWithEachRequirementOnce() {
        try (var server = GrpcCatalogServer.start(catalog, ANY_PORT);
                var client = GrpcCatalogClient.connect(server.address(), () -> {})) {
            CatalogLoadResult loaded = client.load(spool);

            assertThat(loaded.problems()).isEmpty();
            assertThat(loaded.catalog())
                    .usingRecursiveComparison()
                    .ignoringFieldsMatchingRegexes(".*\\.(details|display)")
                    .withEqualsForType(BundleProperty::equals, BundleProperty.class)
                    .isEqualTo(catalog);
            CatalogPackage app = loaded.catalog().packages().get("app");
            assertThat(app.bundles().get("app.v1").details().get().objects())
                    .extracting(ObjectNode::toString)
                    .containsExactly(SampleCatalog.INLINE_CSV, SampleCatalog.INLINE_CONFIG);
            assertThat(app.bundles().get("app.v1").needs())
                    .isEqualTo(new BundleClusterRequirements("1.25.0", Set.of(InstallMode.OwnNamespace)));
            assertThat(app.display().get().description()).isEqualTo("An app");
        }
    }

    @Test
    void saysWhyItIsDownAndComesBackByItself() {
        var server = GrpcCatalogServer.start(catalog, ANY_PORT);
        var changes = new AtomicInteger();
        var client = GrpcCatalogClient.connect(server.address(), changes::incrementAndGet);
        await().until(() -> changes.get() == 1);
        assertThat(client.state()).isEqualTo(new GrpcCatalogClient.State(Connectivity.READY, "", 1));

        server.close();
        await().until(() -> client.state().connectivity() == Connectivity.TRANSIENT_FAILURE
                && client.state().error().contains("refused"));
        assertThat(client.state().error())
                .startsWith("cannot connect to " + server.address() + ": connection refused; check");
        assertThatThrownBy(() -> client.load(spool))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("connection refused");

        try (var again =
                GrpcCatalogServer.start(catalog, new InetSocketAddress(ANY_PORT.getAddress(), server.port()))) {
            await().until(() -> client.state().equals(new GrpcCatalogClient.State(Connectivity.READY, "", 2)));
            assertThat(again.address()).isEqualTo(server.address());
            client.close();
            assertThat(client.state().connectivity()).isEqualTo(Connectivity.SHUTDOWN);
        }
    }

    @Test
    void aTenantsAddressMayNotResolveToThisMachine() {
        try (var server = GrpcCatalogServer.start(catalog, ANY_PORT);
                var client = GrpcCatalogClient.connect(
                        "localhost:" + server.port(), EgressPolicy.NOT_THIS_MACHINE, () -> {})) {
            await().until(() -> client.state().error().contains("the manager's own loopback"));
            assertThat(client.state().connections()).isZero();
        }
    }

    @Test
    void givesUpOnAServerThatSaysNothing() throws IOException {
        try (var mute = new ServerSocket(0, 5, ANY_PORT.getAddress());
                var client = new GrpcCatalogClient(
                        "127.0.0.1:" + mute.getLocalPort(), () -> {}, Map.of(), Duration.ofMillis(100))) {
            await().until(() -> client.state().error().contains("it does not respond"));
            assertThat(client.state().connectivity()).isEqualTo(Connectivity.TRANSIENT_FAILURE);
        }
    }

    @ParameterizedTest
    @CsvSource({"http, CONNECT catalog.invalid:50051", "socks5, SOCKS catalog.invalid:50051"})
    void goesThroughTheProxyThatTheEnvironmentNames(String scheme, String request) throws IOException {
        try (var server = GrpcCatalogServer.start(catalog, ANY_PORT);
                var proxy = new TunnelProxy(server.port());
                var client = new GrpcCatalogClient(
                        "catalog.invalid:50051",
                        () -> {},
                        Map.of("GRPC_PROXY", scheme + "://" + proxy.address()),
                        Duration.ofSeconds(20))) {
            assertThat(client.load(spool).catalog().packages()).containsOnlyKeys("app", "db");
            assertThat(proxy.requests().get(0)).startsWith(request);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "catalog", "http://localhost:50051", "unix:///catalog.sock", "localhost:99999"})
    void refusesWhatIsNoHostAndPort(String address) {
        assertThatThrownBy(() -> GrpcCatalogClient.connect(address, () -> {}))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("use HOST:PORT");
    }
}
