package dev.jolm.engine.preview;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ObjectDiffFormatterTest {
    private static KubeObject object(String yaml) {
        return new KubeObject(Yaml.object(yaml));
    }

    private static KubeObject deployment(String version, String image) {
        return object("""
                apiVersion: apps/v1
                kind: Deployment
                metadata:
                  name: app
                  resourceVersion: "$V"
                  labels: {olm.owner: app.v$V}
                  annotations: {jolm.dev/applied: hash$V}
                spec:
                  template:
                    metadata:
                      annotations: {createdAt: day $V}
                    spec:
                      containers: [{name: manager, image: $IMAGE}]
                status: {observedGeneration: $V}
                """.replace("$V", version).replace("$IMAGE", image));
    }

    private static KubeObject configMap(IntStream values) {
        ObjectNode map = BuiltInTypes.CONFIG_MAP.newObject("a", "b");
        values.forEach(value -> map.withArray("/lines").add("line " + value));
        return new KubeObject(map);
    }

    @Test
    void bookkeepingIsNoDifference() {
        assertThat(ObjectDiffFormatter.between(deployment("1", "app"), deployment("2", "app"), Set.of("createdAt")))
                .isEmpty();
    }

    @Test
    void aChangeComesWithItsContext() {
        assertThat(ObjectDiffFormatter.between(deployment("1", "old"), deployment("2", "new"), Set.of("createdAt")))
                .isEqualTo("""
                        @@ -3,4 +3,4 @@
                             spec:
                               containers:
                        -      - image: old
                        +      - image: new
                                 name: manager""");
    }

    @Test
    void anAnnotationThatTheCsvDoesNotGiveCounts() {
        assertThat(ObjectDiffFormatter.between(deployment("1", "app"), deployment("2", "app"), Set.of()))
                .contains("-        createdAt: day 1", "+        createdAt: day 2");
    }

    @Test
    void aSecretShowsWhichKeysChangeAndNoValue() {
        String diff = ObjectDiffFormatter.between(
                object("{apiVersion: v1, kind: Secret, data: {same: c2FtZQ==, token: b2xk, gone: Z29uZQ==}}"),
                object("{apiVersion: v1, kind: Secret, data: {same: c2FtZQ==, token: bmV3}}"),
                Set.of());

        assertThat(diff)
                .contains("-  gone: (hidden)", "+  token: (hidden, new)", "   same: (hidden)")
                .doesNotContain("c2FtZQ", "b2xk", "bmV3", "Z29uZQ");
    }

    @Test
    void aLongDiffIsCutAndAHugeOneIsNotMade() {
        assertThat(ObjectDiffFormatter.between(
                        configMap(IntStream.of(0)), configMap(IntStream.range(0, 2_500)), Set.of()))
                .hasLineCount(2_001)
                .endsWith("... 502 more lines");
        assertThat(ObjectDiffFormatter.between(
                        configMap(IntStream.of(0)), configMap(IntStream.range(0, 4_000)), Set.of()))
                .startsWith("... more than 3000 lines differ");
    }
}
