package dev.jolm.registry.oci;

import static dev.jolm.registry.oci.Samples.csvName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.LocalRegistry.Guard;
import dev.jolm.testkit.TunnelProxy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Pulls from and pushes to real registries with TLS and a password. */
class GuardedRegistryIT {
    static LocalRegistry registry;
    static String image;
    static RegistryCredentials right;

    @TempDir
    Path cache;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start(Guard.TLS, Guard.LOGIN);
        image = registry.push("private:1", Samples.bundle("secret"));
        right = Samples.login(registry.address(), LocalRegistry.PASSWORD);
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void trustsOnlyAKnownAuthorityOrANamedHost() {
        assertThatThrownBy(() -> csvName(images(List.of(), List.of(), Map.of()), image, right))
                .hasMessageContainingAll("is not trusted", "--registry-ca");
        assertThat(csvName(images(List.of(registry.address()), List.of(), Map.of()), image, right))
                .isEqualTo("secret");
    }

    @Test
    void trustsTheOperatingSystemsAuthorities(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("0badca11.0"), "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
        Files.copy(registry.caFile(), folder.resolve("5ed36f99.0"));

        for (Map<String, String> environment : List.of(
                Map.of("SSL_CERT_FILE", registry.caFile().toString()),
                Map.of("SSL_CERT_DIR", folder.resolve("absent") + ":" + folder))) {
            assertThat(image)
                    .endsWith(images(List.of(), List.of(), environment).digest(ImageReference.parse(image), right));
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs a second loopback address")
    void triesEveryAddressOfANameAndVerifiesTheName() throws IOException {
        try (var notListening = new Socket()) {
            notListening.bind(new InetSocketAddress("127.0.0.2", registry.port()));
            var client = new RegistryHttpClient(
                    new RegistrySettings(cache, 0, List.of(), List.of(registry.caFile()), List.of(), Map.of()),
                    Samples.QUICK,
                    EgressPolicy.ANYWHERE,
                    host -> List.of(notListening.getLocalAddress(), InetAddress.getLoopbackAddress()));

            assertThat(client.exchange(ping(LocalRegistry.PROXIED_NAME)).status())
                    .isEqualTo(401);
            assertThatThrownBy(() -> client.exchange(ping("other.invalid")))
                    .isInstanceOf(SSLPeerUnverifiedException.class);
        }
    }

    private static RegistryRequest ping(String host) {
        return RegistryRequest.of("GET", URI.create("https://" + host + ":" + registry.port() + "/v2/"));
    }

    @Test
    void saysThatAProxyRefusesItsPassword() throws IOException {
        try (var proxy = new TunnelProxy(registry.port())) {
            proxy.refuseLogins();
            ImageClient imageClient =
                    images(List.of(), List.of(), Map.of("HTTPS_PROXY", "bob:wrong@" + proxy.address()));

            assertThatThrownBy(() -> csvName(imageClient, LocalRegistry.PROXIED_NAME + "/private:1"))
                    .hasMessageContainingAll("407", "the proxy's user and password");
        }
    }

    @Test
    void saysWhichCredentialsWereRefused() {
        assertThatThrownBy(() -> csvName(trusting(), image))
                .hasMessageContainingAll("401 (UNAUTHORIZED: authentication required)", "provide credentials");
        assertThatThrownBy(() -> csvName(trusting(), image, Samples.login(registry.address(), "wrong")))
                .hasMessageContaining("the credentials from Secret olm/pull")
                .hasMessageNotContaining("wrong");
    }

    @Test
    void triesEachLoginThatFits() {
        RegistryCredentials both =
                RegistryCredentials.merge(List.of(Samples.login(registry.address(), "stale"), right));
        assertThat(csvName(trusting(), image, both)).isEqualTo("secret");
        assertThatThrownBy(() -> csvName(trusting(), registry.address() + "/private:absent", both))
                .hasMessageContaining("404");
    }

    @Test
    void givesCachedContentOnlyToCredentialsThatCouldPullIt() {
        try (var plain = LocalRegistry.start(Guard.LOGIN)) {
            String pinned = plain.push("private:1", Samples.bundle("secret"));
            RegistryCredentials owner = Samples.login(plain.address(), LocalRegistry.PASSWORD);
            RegistryCredentials stranger = Samples.login(plain.address(), "guess");
            csvName(trusting(), pinned, owner);
            assertThatThrownBy(() -> csvName(trusting(), pinned, stranger)).hasMessageContaining("401");
            assertThatThrownBy(() -> csvName(trusting(), pinned)).hasMessageContaining("401");

            plain.stop();
            assertThat(csvName(trusting(), pinned, RegistryCredentials.merge(List.of(stranger, owner))))
                    .isEqualTo("secret");
            assertThatThrownBy(() -> csvName(trusting(), pinned, stranger))
                    .hasMessageContaining("no response from " + plain.address() + ": connection refused");
        }
    }

    @Test
    void tunnelsThroughAProxyWithItsPassword() throws IOException {
        try (var proxy = new TunnelProxy(registry.port())) {
            ImageClient imageClient = images(
                    List.of(),
                    List.of(registry.caFile()),
                    Map.of("https_proxy", "http://bob:p%40ss@" + proxy.address()));
            assertThat(csvName(
                            imageClient,
                            LocalRegistry.PROXIED_NAME + "/private:1",
                            Samples.login(LocalRegistry.PROXIED_NAME, LocalRegistry.PASSWORD)))
                    .isEqualTo("secret");
            assertThat(proxy.requests())
                    .isNotEmpty()
                    .allSatisfy(request -> assertThat(request)
                            .startsWith("CONNECT registry.invalid:443")
                            .contains(RegistryLogin.basicAuthorization("bob", "p@ss")));
        }
    }

    @Test
    void speaksPlainHttpBeyondLoopbackOnlyToAHostNamedAsInsecure() throws IOException {
        try (var plain = LocalRegistry.start();
                var tunnel = new TunnelProxy(plain.port());
                var front = FaultInjectingRegistryProxy.before(plain)) {
            plain.push("open:1", Samples.bundle("open"));
            Map<String, String> proxies = Map.of("HTTPS_PROXY", tunnel.address(), "HTTP_PROXY", front.address());
            String remote = LocalRegistry.PROXIED_NAME + ":5000/open:1";

            assertThatThrownBy(() -> csvName(images(List.of(), List.of(), proxies), remote))
                    .hasMessageContaining("--insecure-registry registry.invalid:5000");
            assertThat(front.calls()).isEmpty();
            assertThat(csvName(images(List.of(LocalRegistry.PROXIED_NAME), List.of(), proxies), remote))
                    .isEqualTo("open");
        }
    }

    @Test
    void pushesEqualContentToAnEqualDigest(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(folder.resolve("a")).resolve("catalog.yaml"), Samples.catalog("a"));
        var target = ImageReference.parse(registry.address() + "/pushed:1");
        assertThatThrownBy(() -> trusting().push(target, RegistryCredentials.NONE, ImageBuildInput.ofCatalog(folder)))
                .hasMessageStartingWith("cannot push " + target + ": the registry returned 401");

        ImageReference pushed = trusting().push(target, right, ImageBuildInput.ofCatalog(folder));
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));

        assertThat(trusting().push(target, right, ImageBuildInput.ofCatalog(folder)))
                .isEqualTo(pushed);
        assertThat(trusting().digest(target, right)).isEqualTo(pushed.digest());
        try (var spool = DiskSpool.temporary()) {
            assertThat(trusting().catalog(pushed, right, "", spool).catalog().packages())
                    .containsOnlyKeys("a");
        }
    }

    @Test
    void refusesACaFileThatHoldsNoCertificate(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("notes.txt"), "not a certificate");
        for (Path wrong : List.of(text, folder, folder.resolve("absent"))) {
            assertThatThrownBy(() -> images(List.of(), List.of(wrong), Map.of()))
                    .isInstanceOf(RegistryException.class)
                    .hasMessageContaining(wrong.toString());
        }
    }

    private ImageClient trusting() {
        return images(List.of(), List.of(registry.caFile()), Map.of());
    }

    private ImageClient images(List<String> insecure, List<Path> authorities, Map<String, String> environment) {
        return new ImageClient(
                new RegistrySettings(cache, 1 << 20, insecure, authorities, List.of(), environment), Samples.QUICK);
    }
}
