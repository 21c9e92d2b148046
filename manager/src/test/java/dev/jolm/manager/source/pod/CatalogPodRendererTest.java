package dev.jolm.manager.source.pod;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.oci.ImageReference;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogPodRendererTest {
    private static final ImageReference PINNED = ImageReference.parse("a.example/b@sha256:" + "0".repeat(64));

    @ParameterizedTest
    @CsvSource({"30Mi, 30MiB", "1.5Gi, 1610612736B", "100M, 100000000B", "2k, 2000B", "4096, 4096B", "1e9, ''"})
    void aMemoryTargetIsARequestAndGosLimit(String target, String limit) {
        JsonNode server = Json.tree(
                        specs("{memoryTarget: '" + target + "'}", "{}", true).running(PINNED))
                .at("/containers/0");

        assertThat(server.at("/resources/requests/memory").asText()).isEqualTo(target);
        assertThat(server.at("/env/0/value").asText()).isEqualTo(limit);
        assertThat(server.path("resources").has("limits")).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"'', baseline, false", "'', restricted, true", "restricted, '', true", "legacy, restricted, false"})
    void isRestrictedWhenAskedOrEnforced(String config, String level, boolean restricted) {
        JsonNode spec = Json.tree(specs(
                        "{securityContextConfig: '" + config + "'}",
                        "{labels: {pod-security.kubernetes.io/enforce: '" + level + "'}}",
                        true)
                .running(PINNED));

        assertThat(spec.at("/securityContext/runAsNonRoot").asBoolean()).isEqualTo(restricted);
    }

    @Test
    void leavesTheUserToOpenShift() {
        JsonNode spec = Json.tree(specs("{}", "{annotations: {openshift.io/sa.scc.uid-range: 1000/10}}", true)
                .unpacking(PINNED, "a.example/jolm"));

        assertThat(spec.path("securityContext").fieldNames())
                .toIterable()
                .contains("runAsNonRoot")
                .doesNotContain("runAsUser");
    }

    @ParameterizedTest
    @CsvSource({"true, IfNotPresent", "false, Always"})
    void onlyAGlobalCatalogMayUseWhatTheNodeHasCached(boolean global, String policy) {
        JsonNode spec = Json.tree(specs("{}", "{}", global).unpacking(PINNED, "a.example/jolm"));

        assertThat(spec.at("/containers/0/imagePullPolicy").asText()).isEqualTo(policy);
    }

    /** A pod whose hash changes is replaced, so an upgrade of jolm would restart every catalog's pod. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {} | 69723a91c3914751
            {securityContextConfig: restricted, memoryTarget: 1.5Gi} | ac891540ec0845ff
            {securityContextConfig: legacy, memoryTarget: 4096, priorityClassName: high} | 71c57428db88eec0
            {nodeSelector: {a: b}, tolerations: [{key: a, value: ""}]} | 78f8a835903bfdc0
            {nodeSelector: {}, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: []}}} | e38ade934eda19c1
            """)
    void podsAreAsEarlierReleasesMadeThem(String config, String hash) {
        CatalogPodRenderer specs = specs(config, "{}", true);
        JsonNode all = Json.tree(List.of(
                specs.running(PINNED), specs.serving(PINNED, "/configs", "helper"), specs.unpacking(PINNED, "helper")));

        assertThat(Hashes.fnv1a(Json.canonical(all))).isEqualTo(hash);
    }

    @Test
    void onlyPodsOfTheGlobalNamespaceNameTheGlobalPullSecret() {
        assertThat(specs("{}", "{}", true, "all").running(PINNED).getImagePullSecrets())
                .map(LocalObjectReference::getName)
                .containsExactly("pull", "all");
        assertThat(specs("{}", "{}", false, "all").running(PINNED).getImagePullSecrets())
                .map(LocalObjectReference::getName)
                .containsExactly("pull");
    }

    private static CatalogPodRenderer specs(String config, String namespace, boolean global) {
        return specs(config, namespace, global, "");
    }

    private static CatalogPodRenderer specs(String config, String namespace, boolean global, String globalPullSecret) {
        return new CatalogPodRenderer(
                CatalogSource.of(Yaml.object("spec: {secrets: [pull, pull], grpcPodConfig: " + config + "}")),
                new KubeObject(Yaml.object("metadata: " + namespace)),
                global,
                globalPullSecret);
    }
}
