package dev.jolm.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.RegistryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageReferenceTest {
    static final String DIGEST = "sha256:" + "a".repeat(64);

    @ParameterizedTest
    @CsvSource({
        "etcd, docker.io/library/etcd:latest",
        "team/etcd:1, docker.io/team/etcd:1",
        "index.docker.io/etcd, docker.io/library/etcd:latest",
        "localhost/a, localhost/a:latest",
        "docker://Registry.Example:5000/a/b_c--d:V1.0, registry.example:5000/a/b_c--d:V1.0",
        "[::1]:5000/a, [::1]:5000/a:latest",
        "a.example/b@DIGEST, a.example/b@DIGEST",
        "a.example:1/b:c@DIGEST, a.example:1/b:c@DIGEST"
    })
    void fillsInDefaults(String text, String full) {
        assertThat(ImageReference.parse(text.replace("DIGEST", DIGEST))).hasToString(full.replace("DIGEST", DIGEST));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "https://a.example/b",
                "a.example/B",
                "a.example/b:",
                "a.example/b@sha256:1",
                "a.example/../b",
                "a.example//b",
                "a.example:x/b",
                "a.example/b?c",
                "a b"
            })
    void refusesWhatIsMalformed(String text) {
        assertThatThrownBy(() -> ImageReference.parse(text))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("is not an image reference: ");
    }

    @ParameterizedTest
    @CsvSource({
        "a.example/x:1, m.example/all/x:1",
        "a.example/team/x:1, m.example/team/x:1",
        "a.example/teammate/x:1, m.example/all/teammate/x:1",
        "a.example:5000/x:1, a.example:5000/x:1",
        "etcd, m.example/hub/library/etcd:latest"
    })
    void takesTheMirrorWithTheLongestPrefix(String image, String place) {
        List<RegistryMirror> mirrors = Stream.of(
                        "a.example=m.example/all/", "a.example/team=m.example/team", "docker.io=m.example/hub")
                .map(RegistryMirror::parse)
                .toList();
        assertThat(RegistryMirror.locate(ImageReference.parse(image), mirrors))
                .containsExactly(ImageReference.parse(place));
    }

    @ParameterizedTest
    @CsvSource({"aarch64, 3", "amd64, 2", "riscv64, 2"})
    void prefersThisPlatformInAnIndex(String architecture, int chosen) {
        List<String> platforms = List.of(
                "{os: unknown, architecture: unknown}",
                "{os: windows, architecture: arm64}",
                "{os: linux, architecture: amd64}",
                "{os: linux, architecture: arm64}");
        Map<String, JsonNode> documents = new HashMap<>();
        ObjectNode index = Json.object();
        for (int n = 0; n < platforms.size(); n++) {
            String digest = "sha256:" + String.valueOf(n).repeat(64);
            index.withArrayProperty("manifests")
                    .add(Yaml.object("{digest: '" + digest + "', size: 1, platform: " + platforms.get(n) + "}"));
            documents.put(digest, Yaml.object("{layers: [], config: {digest: '" + DIGEST + "', size: " + n + "}}"));
        }
        documents.put(DIGEST, index);
        assertThat(ImageManifest.find(DIGEST, documents::get, architecture)
                        .config()
                        .size())
                .isEqualTo(chosen);
    }
}
