package dev.jolm.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.patch.DeploymentPatches;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DeploymentPatchesFuzzTest {
    private static final CsvSpec.Deployment ENTRY = new CsvSpec.Deployment("app", Map.of(), Yaml.object("""
            template: {spec: {serviceAccountName: app, containers: [{name: m, image: app, args: [a], env: [{name: A}]}]}}
            """));
    private static final InstallTarget TARGET = new InstallTarget(
            "team",
            List.of("team"),
            null,
            OwnerReference.plain(new KubeObject(ClusterServiceVersion.TYPE.newObject("team", "app"))),
            Map.of());

    static final FuzzTarget<String> PATCHES = FuzzTarget.text(
            InputException.class,
            List.of(
                    "- target: {name: a.*, labelSelector: '!b'}\n  patch: {spec: {replicas: 2, strategy: {$retainKeys: [type], type: Recreate}}}",
                    "- target: {}\n  patch: {spec: {template: {spec: {volumes: [{name: v}], containers: [{name: m, env: [{name: A, $patch: delete}]}]}}}}",
                    "- target: {}\n  patch:\n  - {op: add, path: /spec/template/spec/containers/0/args/-, value: b}\n  - {op: remove, path: /spec/template/spec/containers/0/args/0}",
                    "- target: {}\n  patch:\n  - {op: move, from: /spec/template/spec/containers/0/args, path: /spec/template/spec/containers/0/command}"),
            text -> {
                var overrides = new DeploymentOverrides(
                        Json.object(), Json.object(), DeploymentPatches.parse(text), ImageRewrites.NONE);
                JsonNode pod = DeploymentRenderer.render("app", ENTRY, TARGET, Optional.empty(), overrides)
                        .at("/spec/template/spec");
                assertThat(pod.path("serviceAccountName").asText()).isEqualTo("app");
                assertThat(pod.path("containers").findValuesAsText("image")).containsOnly("app");
            });

    @Test
    void patches() {
        Fuzzer.run(PATCHES, 2000).assertBothAbove(20);
    }
}
