package dev.jolm.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentRendererTest {
    private static final String POD = """
            nodeSelector: {disk: ssd}
            tolerations: [{key: a}]
            volumes: [{name: data, emptyDir: {}}]
            affinity: {nodeAffinity: {a: 1}, podAntiAffinity: {b: 2}}
            initContainers: [{name: init}]
            containers:
            - name: main
              resources: {limits: {cpu: 1}}
              env: [{name: A, value: a}, {name: OPERATOR_CONDITION_NAME, value: stale}]
              volumeMounts: [{name: data, mountPath: /data}]
            """;
    private static final ObjectNode PROXY = Yaml.object("{httpProxy: p, httpsProxy: '', noProxy: q}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            env: [{name: B}, {name: A, valueFrom: {}}, {name: NO_PROXY}] | /containers/0/env           | [{name: A, valueFrom: {}}, {name: OPERATOR_CONDITION_NAME, value: app}, {name: B}, {name: NO_PROXY}]
            env: []                                                      | /containers/0/env           | [{name: A, value: a}, {name: OPERATOR_CONDITION_NAME, value: app}, {name: HTTP_PROXY, value: p}, {name: NO_PROXY, value: q}]
            env: [{name: B}]                                             | /initContainers             | [{name: init}]
            envFrom: [{prefix: a}, {prefix: a}]                          | /containers/0/envFrom       | [{prefix: a}]
            tolerations: [{key: b}, {key: a}]                            | /tolerations                | [{key: a}, {key: b}]
            volumes: [{name: more}, {name: data, secret: {}}]            | /volumes                    | [{name: data, secret: {}}, {name: more}]
            volumeMounts: [{name: data, mountPath: /new}]                | /containers/0/volumeMounts  | [{name: data, mountPath: /new}]
            volumeMounts: [{name: mine, mountPath: /data}]               | /containers/0/volumeMounts  | [{name: mine, mountPath: /data}]
            resources: {}                                                | /containers/0/resources     | {}
            nodeSelector: {zone: a}                                      | /nodeSelector               | {zone: a}
            affinity: {podAntiAffinity: {}}                              | /affinity                   | {nodeAffinity: {a: 1}}
            affinity: {nodeAffinity: {c: 3}}                             | /affinity                   | {nodeAffinity: {c: 3}, podAntiAffinity: {b: 2}}
            affinity: {nodeAffinity: {}, podAntiAffinity: {}}            | /affinity                   | absent
            affinity: {}                                                 | /affinity                   | absent
            """)
    void mergesTheSubscriptionsConfig(String config, String pointer, String expected) {
        JsonNode found = render(spec(), new DeploymentOverrides(Yaml.object("{" + config + "}"), PROXY))
                .at("/spec/template/spec" + pointer);

        assertThat(found.isMissingNode() ? TextNode.valueOf("absent") : found)
                .isEqualTo(Yaml.object("{value: " + expected + "}").get("value"));
    }

    @Test
    void rendersAnySpecThatHasASoundShape() {
        var random = new Random(1);
        JsonNode junk = Yaml.object("{all: [null, 1, true, text, [], {}, [1], [[]], [null], [{}], {a: {b: c}}]}")
                .get("all");
        var overrides = new DeploymentOverrides(
                Yaml.object(
                        "{env: [{name: B}], envFrom: [{}], tolerations: [{}], volumes: [{}], volumeMounts: [{}], affinity: {a: {b: c}}, annotations: {a: b}}"),
                PROXY);
        List<String> fields = List.of(
                "template",
                "metadata",
                "labels",
                "annotations",
                "spec",
                "selector",
                "strategy",
                "rollingUpdate",
                "containers",
                "initContainers",
                "env",
                "envFrom",
                "ports",
                "name",
                "value",
                "volumes",
                "volumeMounts",
                "tolerations",
                "affinity",
                "imagePullSecrets",
                "serviceAccountName");
        int rendered = 0;
        for (int run = 0; run < 5000; run++) {
            ObjectNode spec = spec();
            for (int edit = 0; edit < 3; edit++) {
                List<ObjectNode> mappings = mappings(spec).toList();
                mappings.get(random.nextInt(mappings.size()))
                        .set(
                                fields.get(random.nextInt(fields.size())),
                                junk.get(random.nextInt(junk.size())).deepCopy());
            }
            if (DeploymentShapeValidator.problem(new CsvSpec.Deployment("app", Map.of(), spec))
                    .isEmpty()) {
                assertThat(render(spec, overrides)
                                .at("/spec/template/spec/containers/0/env")
                                .toString())
                        .contains("OPERATOR_CONDITION_NAME");
                rendered++;
            }
        }
        assertThat(rendered).isBetween(1000, 4900);
    }

    private static Stream<ObjectNode> mappings(JsonNode node) {
        return Stream.concat(
                node instanceof ObjectNode object ? Stream.of(object) : Stream.empty(),
                node.valueStream().flatMap(DeploymentRendererTest::mappings));
    }

    private static ObjectNode spec() {
        ObjectNode spec = Json.object();
        spec.putObject("template").set("spec", Yaml.object(POD));
        return spec;
    }

    private static ObjectNode render(ObjectNode spec, DeploymentOverrides overrides) {
        var owner = OwnerReference.plain(new KubeObject(ClusterServiceVersion.TYPE.newObject("team", "app")));
        var target = new InstallTarget("team", List.of("team"), null, owner, Map.of());
        Optional<ServingCertificateMounts> certificate = Optional.of(
                        new ServingCertificateMounts("secret", "hash", Set.of()))
                .filter(any -> overrides.config().size() > 1);
        return DeploymentRenderer.render(
                "app", new CsvSpec.Deployment("app", Map.of(), spec), target, certificate, overrides);
    }
}
