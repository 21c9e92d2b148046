package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.registry.grpc.GrpcCatalogClient;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.LocalRegistry.Guard;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pushes bundles and catalogs to a real registry, reads them back as a SOURCE, and serves them. */
class PublishIT {
    static final Path EXAMPLES = JolmProcess.ROOT.resolve("examples/catalog");

    static LocalRegistry registry;

    @TempDir
    Path temp;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void pushesACatalogThatReadsBackAsItsSourceAndAlwaysHasTheSameDigest() throws IOException {
        String image = push("catalog", EXAMPLES, "examples:1");

        assertThat(image)
                .matches(registry.address() + "/examples@sha256:[0-9a-f]{64}")
                .isEqualTo(push("catalog", EXAMPLES, "examples:2"));
        assertThat(built(image, "from-image", "guestbook")).isEqualTo(built(EXAMPLES, "from-disk", "guestbook"));
    }

    @Test
    void pushesBundlesThatSourcesAndTemplatesCanName() throws IOException {
        String first = push("bundle", EXAMPLES.resolve("guestbook/1.0.0"), "guestbook:1.0.0");
        String second = push("bundle", EXAMPLES.resolve("guestbook/1.1.0"), "guestbook:1.1.0");
        Path template = Files.writeString(
                temp.resolve("template.yaml"),
                "{schema: olm.semver, stable: {bundles: [{image: '%s'}, {image: '%s'}]}}".formatted(first, second));

        assertThat(jolm("catalog", "images", first).out().lines())
                .contains(first)
                .doesNotContain(second);
        assertThat(built(template, "rendered", "guestbook")).contains(first, second, "stable-v1.1");
    }

    @Test
    void checksTheImageOfABundle() {
        String image = push("bundle", EXAMPLES.resolve("notebook/1.0.0"), "checked:1");

        CommandResult check = jolm("check", image, "--kube-version", "1.9");

        assertThat(check.out()).startsWith(image + "/manifests/").contains("[min-kube-version-too-high]");
        assertThat(check.exit()).isEqualTo(1);
    }

    @Test
    void labelsABundleWithItsAnnotations() throws IOException {
        String digest =
                push("bundle", EXAMPLES.resolve("notebook/1.0.0"), "notebook:1").replaceFirst(".*@", "");
        var request = URI.create("http://" + registry.address() + "/v2/notebook/manifests/" + digest)
                .toURL()
                .openConnection();
        request.setRequestProperty("Accept", "application/vnd.oci.image.manifest.v1+json");
        String config = Json.MAPPER
                .readTree(request.getInputStream())
                .at("/config/digest")
                .asText();

        JsonNode labels = Json.MAPPER
                .readTree(URI.create("http://" + registry.address() + "/v2/notebook/blobs/" + config)
                        .toURL()
                        .openStream())
                .at("/config/Labels");

        assertThat(labels)
                .isEqualTo(Yaml.read(EXAMPLES.resolve("notebook/1.0.0/metadata/annotations.yaml"))
                        .get(0)
                        .json()
                        .path("annotations"));
    }

    @Test
    void usesTheUsersLoginAndAGivenAuthority() throws IOException {
        try (var guarded = LocalRegistry.start(Guard.TLS, Guard.LOGIN)) {
            Object[] command = {
                "catalog",
                "push",
                EXAMPLES,
                guarded.address() + "/private:1",
                "--registry-ca",
                guarded.caFile(),
                "--cache-dir",
                temp
            };
            CommandResult refused = CommandResult.run(command);
            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.err()).contains("UNAUTHORIZED", "docker login").doesNotContain("--debug");

            Files.writeString(temp.resolve("config.json"), guarded.dockerConfig());
            assertThat(JolmProcess.runWith(Map.of("DOCKER_CONFIG", temp.toString()), command)
                            .out())
                    .startsWith(guarded.address() + "/private@sha256:");
        }
    }

    @Test
    void refusesMistakesBeforeItPushes() {
        String image = registry.address() + "/mistake:1";
        jolm("catalog", "push", EXAMPLES, "forgotten").assertRefused("does not include a registry");
        jolm("catalog", "push", EXAMPLES, image + "@sha256:" + "0".repeat(64)).assertRefused("use a tag");
        jolm("bundle", "push", EXAMPLES, image).assertRefused("has no metadata/annotations.yaml");
        jolm("bundle", "push", temp.resolve("absent"), image).assertRefused("no such directory");
        jolm("catalog", "push", EXAMPLES, image, "--registry-mirror", "nonsense")
                .assertRefused("PREFIX=LOCATION");
        jolm("catalog", "push", EXAMPLES, image, "--insecure-registry", "http://" + registry.address())
                .assertRefused("HOST or HOST:PORT");
        assertThat(jolm("catalog", "push", EXAMPLES, image, "--cache-size", "lots")
                        .err())
                .contains("is not a valid size");
        assertThat(jolm("catalog", "validate", image).err()).contains("MANIFEST_UNKNOWN");
    }

    @Test
    void servesUntilItIsStopped() throws IOException {
        try (var serve = JolmProcess.start("catalog", "serve", EXAMPLES, "--port", 0);
                var spool = DiskSpool.temporary()) {
            serve.awaitThat(() -> serve.out().endsWith("\n"));
            assertThat(serve.out()).startsWith("Serving 2 packages").contains(" at 127.0.0.1:");
            try (var client = GrpcCatalogClient.connect(serve.out().strip().replaceFirst(".* ", ""), () -> {})) {
                assertThat(client.load(spool).catalog().packages()).containsOnlyKeys("guestbook", "notebook");
            }
            assertThat(serve.stop("TERM").exit()).isZero();
        }
    }

    @Test
    void saysThatThePortIsTaken() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CommandResult serve = jolm("catalog", "serve", EXAMPLES, "--port", taken.getLocalPort());
            assertThat(serve.err()).contains("choose another port");
            assertThat(serve.exit()).isEqualTo(1);
        }
    }

    private String push(String kind, Path source, String name) {
        CommandResult push = jolm(kind, "push", source, registry.address() + "/" + name);
        assertThat(push.exit()).as(push.err()).isZero();
        return push.out().strip();
    }

    private String built(Object source, String folder, String packageName) throws IOException {
        CommandResult build = jolm("catalog", "build", source, "--out", temp.resolve(folder));
        assertThat(build.exit()).as(build.err()).isZero();
        return Files.readString(temp.resolve(folder).resolve(packageName).resolve("catalog.json"));
    }

    private CommandResult jolm(Object... args) {
        return CommandResult.run(Stream.concat(Stream.of(args), Stream.of("--cache-dir", temp.resolve("cache")))
                .toArray());
    }
}
