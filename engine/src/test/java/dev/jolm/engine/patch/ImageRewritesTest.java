package dev.jolm.engine.patch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageRewritesTest {
    private final ImageRewrites rewrites = ImageRewrites.parse(
            "a.example=m.example/a, a.example/team/=m.example/t\na.example/one=m.example/1 docker.io/library=m.example/hub",
            "test");

    @ParameterizedTest
    @CsvSource({
        "a.example/x:1, m.example/a/x:1",
        "a.example/team/x:1, m.example/t/x:1",
        "a.example/team-b/x, m.example/a/team-b/x",
        "a.example/one:2, m.example/1:2",
        "a.example:5000/x, a.example:5000/x",
        "a.example.net/x, a.example.net/x",
        "busybox:1, m.example/hub/busybox:1",
        "team/app, team/app"
    })
    void theLongestPrefixOfWholeSegmentsWins(String image, String expected) {
        assertThat(rewrites.rewrite(image)).isEqualTo(expected);
    }

    @Test
    void findsImagesInVariablesAndArguments() {
        String pod = """
                initContainers: [{image: "HOST/init@sha256:DIGEST"}]
                containers:
                - image: HOST/app:1
                  args: [--solver=HOST/solver:1, busybox, "--docs=https://a.example/x"]
                  env:
                  - {name: RELATED_IMAGE_SHELL, value: "HUBbusybox:1"}
                  - {name: IMAGES, value: "1.0=HOST/db:1\\n2.0=HOST/db:2\\n"}
                  - {name: MODE, value: busybox}
                """.replace("DIGEST", "0".repeat(64));
        ObjectNode rewritten = Yaml.object(pod.replace("HOST", "a.example").replace("HUB", ""));

        rewrites.applyTo(rewritten);

        assertThat(rewritten)
                .isEqualTo(Yaml.object(pod.replace("HOST", "m.example/a").replace("HUB", "m.example/hub/")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.example",
                "a.example=",
                "team=m.example",
                "a.example/x=m.example/x:2",
                "a.example=b.example,a.example=c.example"
            })
    void refusesAMalformedRule(String text) {
        assertThatThrownBy(() -> ImageRewrites.parse(text, "--flag"))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("--flag");
    }
}
