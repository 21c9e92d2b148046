package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.registry.ConnectionErrorFormatter;
import dev.jolm.registry.RegistryException;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import dev.jolm.testkit.TempDirectoryCleaner;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Headers;
import org.junit.jupiter.api.Test;

/** What a registry or a pull secret can contain. No target makes a connection. */
class OciFuzzTest {
    private static final ImageSizeLimits SMALL = new ImageSizeLimits(1 << 20, 16 << 20, 1 << 20, 1000);
    private static final String LONG_HOST = "a".repeat(63) + ".invalid";
    private static final List<ImageReference> IMAGES = Stream.of(
                    "busybox", "eu.registry.invalid:5000/team/app", LONG_HOST + "/app")
            .map(ImageReference::parse)
            .toList();

    static final FuzzTarget<byte[]> LAYERS = FuzzTarget.bytes(
            RegistryException.class,
            Stream.of(TestImageLayerBuilder.Compression.values())
                    .map(compression -> new TestImageLayerBuilder()
                            .file("data/" + "n".repeat(120), "text")
                            .symbolicLink("data/b", "c")
                            .file("data/c", "c")
                            .hardLink("data/d", "data/c")
                            .file("data/.wh.e", "")
                            .compressed(compression)
                            .bytes())
                    .toList(),
            layer -> {
                Path folder = Files.createTempDirectory("layer");
                try {
                    ImageExtractorTest.extract(List.of(layer), folder, SMALL);
                } finally {
                    TempDirectoryCleaner.delete(folder);
                }
            });

    static final FuzzTarget<String> DOCKER_CONFIGS = FuzzTarget.text(
            RegistryException.class,
            List.of(
                    "{\"auths\": {\"https://index.docker.io/v1/\": {\"auth\": \"YTpi\"}, \"*a*.invalid\": {\"identitytoken\": \"t\"}}, \"credsStore\": \"pass\"}",
                    "{\"*.registry.invalid:5000/team\": {\"username\": \"a\", \"password\": \"b\"}, \"credHelpers\": {\"docker.io\": \"x\"}}"),
            text -> {
                DockerConfig config = DockerConfig.parse(text.getBytes(UTF_8), "the config");
                for (ImageReference image : IMAGES) {
                    assertThat(config.stored(image)).noneMatch(RegistryLogin::isAnonymous);
                    assertThat(config.helper(image).orElse("")).doesNotContain("/");
                }
            });

    static final FuzzTarget<String> AUTH_CHALLENGES = FuzzTarget.text(
            RegistryException.class,
            List.of(
                    "Bearer realm=\"https://auth.invalid/token\",service=\"a, b\",scope=\"repository:a:pull\"",
                    "Basic realm=\"x\", bearer REALM = https://auth.invalid/?a=b"),
            header -> BearerChallenge.parse(header)
                    .ifPresent(challenge -> assertThat(challenge
                                    .including("repository:a:pull")
                                    .tokenRequest(RegistryLogin.ANONYMOUS)
                                    .uri()
                                    .toString())
                            .contains("scope=repository%3Aa%3Apull")));

    static final FuzzTarget<JsonNode> IMAGE_MANIFESTS = FuzzTarget.trees(
            RegistryException.class,
            Json.tree(List.of(
                    Json.parse(TestImage.index(
                                    Map.of("linux/arm64", Samples.bundle("a"), "unknown/unknown", Samples.bundle("b")))
                            .manifest()),
                    Json.parse(Samples.bundle("a").manifest()))),
            documents -> {
                ImageManifest manifest =
                        ImageManifest.find("index", digest -> documents.path(digest.equals("index") ? 0 : 1), "amd64");
                assertThat(manifest.layers()).allMatch(layer -> Digests.isValid(layer.digest()) && layer.size() >= 0);
            });

    /** The text becomes part of a message, as the body of an error or as a malformed status line. */
    static final FuzzTarget<String> REGISTRY_ERRORS = FuzzTarget.text(
            RegistryException.class,
            List.of(
                    "{\"errors\": [{\"code\": \"DENIED\", \"message\": \"no, request id: 1f at 2020-01-02T03:04:05Z\"}]}",
                    "{\"error\": \"retry in 5 s\"}",
                    "<html><title>Bad gateway 192.0.2.1:80</title>",
                    "[id: 1] reset by host/192.0.2.1:443"),
            text -> {
                var response = new RegistryResponse(
                        URI.create("https://registry.invalid"), 500, Headers.of(), text.getBytes(UTF_8));
                assertThat(List.of(
                                new RegistryStatusException("it", response, RegistryLogin.ANONYMOUS).getMessage(),
                                ConnectionErrorFormatter.describe(new IOException(text))))
                        .allMatch(message ->
                                message.length() < 600 && message.chars().noneMatch(Character::isISOControl));
            });

    @Test
    void layers() {
        Fuzzer.run(LAYERS, 600).assertBothAbove(30);
    }

    @Test
    void dockerConfigs() {
        Fuzzer.run(DOCKER_CONFIGS, 1000).assertBothAbove(20);
    }

    @Test
    void authChallenges() {
        Fuzzer.run(AUTH_CHALLENGES, 1000).assertBothAbove(20);
    }

    @Test
    void imageManifests() {
        Fuzzer.run(IMAGE_MANIFESTS, 1000).assertBothAbove(20);
    }

    @Test
    void registryErrors() {
        assertThat(Fuzzer.run(REGISTRY_ERRORS, 1000).refused()).isZero();
    }

    @Test
    void manyWildcardsInAHostDoNotHang() {
        for (int wildcards : List.of(30, 100_000)) {
            assertThat(Fuzzer.accepts(
                            DOCKER_CONFIGS, "{\"" + "*a".repeat(wildcards) + "b.invalid\": {\"auth\": \"YTpi\"}}"))
                    .isTrue();
        }
    }

    @Test
    void aLongWordInAChallengeDoesNotHang() {
        assertThat(Fuzzer.accepts(AUTH_CHALLENGES, "Bearer " + "a".repeat(1 << 20) + ",realm=https://auth.invalid"))
                .isTrue();
    }

    @Test
    void aLongStatusLineDoesNotHang() {
        assertThat(Fuzzer.accepts(REGISTRY_ERRORS, "a".repeat(1 << 20))).isTrue();
    }
}
