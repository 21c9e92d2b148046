package dev.jolm.engine.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class UpstreamBundleConfigMapTest {
    private static final String CSV = "{kind: ClusterServiceVersion, metadata: {name: a.v1}}";
    private static final String SERVICE = "{apiVersion: v1, kind: Service, metadata: {name: s}}";
    private static final String SECRET = "{apiVersion: v1, kind: Secret, metadata: {name: s}}";

    @Test
    void theDigestFollowsTheManifestsAndNotTheirFiles() {
        String digest = digest(Map.of("a.yaml", CSV, "b.yaml", SERVICE, "c.yaml", SECRET));

        assertThat(digest(Map.of(
                        "z.yaml",
                        CSV,
                        "y.yaml",
                        SERVICE,
                        "x.yaml",
                        SECRET,
                        "README.md",
                        "a: b: [",
                        "d.yaml",
                        "dependencies: []")))
                .isEqualTo(digest);
        assertThat(digest(Map.of("a.yaml", CSV, "b.yaml", SERVICE))).isNotEqualTo(digest);
    }

    @Test
    void damageAndBombsAreRefused() throws IOException {
        var bomb = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bomb)) {
            gzip.write(new byte[65 << 20]);
        }

        assertThatThrownBy(() -> UpstreamBundleConfigMap.read(compressed(bomb.toByteArray())))
                .hasMessageContaining("key a.yaml makes the bundle larger than 40 MiB");
        assertThatThrownBy(() -> UpstreamBundleConfigMap.read(compressed(new byte[9])))
                .hasMessageContaining("key a.yaml is not base64-encoded gzip");
    }

    private static String digest(Map<String, String> files) {
        return UpstreamBundleConfigMap.digest(UpstreamBundleConfigMap.read(
                new KubeObject(BuiltInTypes.CONFIG_MAP.newObject("olm", "c").set("data", Json.tree(files)))));
    }

    private static KubeObject compressed(byte[] content) {
        ObjectNode configMap = BuiltInTypes.CONFIG_MAP.newObject("olm", "c");
        configMap.withObject("/metadata/annotations").put("olm.contentEncoding", "gzip+base64");
        configMap
                .putObject("binaryData")
                .put(
                        "a.yaml",
                        Base64.getEncoder().encodeToString(Base64.getEncoder().encode(content)));
        return new KubeObject(configMap);
    }
}
