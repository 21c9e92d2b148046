package dev.jolm.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObjectFingerprintTest {
    @Test
    void onlyTheOrderOfFieldsIsIgnored() {
        assertThat(of("{a: [1, 2], b: x}")).isEqualTo(of("{b: x, a: [1, 2]}"));
        assertThat(Stream.of(
                                "{a: [1, 2], b: x}",
                                "{a: [2, 1], b: x}",
                                "{b: [1, 2], a: x}",
                                "{a: [1, 2], b: z}",
                                "{a: {}}",
                                "{b: {}}")
                        .map(ObjectFingerprintTest::of))
                .doesNotHaveDuplicates();
    }

    @Test
    void theInnermostValueOfAVeryDeepObjectCounts() {
        ObjectNode root = Json.object();
        ObjectNode inner = root;
        for (int depth = 0; depth < 100_000; depth++) {
            inner = inner.putObject("a");
        }
        inner.put("value", 1);
        ObjectFingerprint before = ObjectFingerprint.of(new KubeObject(root));
        inner.put("value", 2);

        assertThat(ObjectFingerprint.of(new KubeObject(root))).isNotEqualTo(before);
    }

    private static ObjectFingerprint of(String yaml) {
        return ObjectFingerprint.of(new KubeObject(Yaml.object(yaml)));
    }
}
