package dev.jolm.client.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TakeOverBlockerFinderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            annotations: {argocd.argoproj.io/tracking-id: a}             | Argo CD
            labels: {helm.toolkit.fluxcd.io/name: olm}                   | Flux
            labels: {addonmanager.kubernetes.io/mode: Reconcile}         | add-on manager
            ownerReferences: [{kind: Hub, name: main, controller: true}] | its owner, Hub main,
            """)
    void whatWouldRestartUpstreamCountsUntilItIsStopped(String metadata, String keeper) {
        assertThat(obstacles("olm", metadata, 1, ""))
                .singleElement()
                .asString()
                .contains(keeper, "would start Deployment olm/c again");
        assertThat(obstacles("olm", metadata, 0, "")).isEmpty();
    }

    @Test
    void openShiftIsRefused() {
        assertThat(TakeOverBlockerFinder.of(upstream("olm", "labels: {}", 1, ""), "olm", true))
                .singleElement()
                .asString()
                .contains("cluster-version operator");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "args: [--namespace, market]",
                "args: [-namespace=market]",
                "args: [--namespace, olm], env: [{name: GLOBAL_CATALOG_NAMESPACE, value: market}]",
                "args: [--namespace, $(NS)], env: [{name: NS, value: market}]"
            })
    void theGlobalNamespaceMustStay(String container) {
        assertThat(obstacles("catalog", "labels: {}", 1, container))
                .singleElement()
                .asString()
                .endsWith("add --namespace market");
    }

    @Test
    void anUpstreamThatWatchesOnlySomeNamespacesIsRefused() {
        assertThat(obstacles("olm", "labels: {}", 1, "args: [--watchedNamespaces, 'a,b']"))
                .singleElement()
                .asString()
                .contains("only the namespaces a,b");
        assertThat(obstacles("olm", "labels: {}", 1, "args: [--watchedNamespaces, '', --v=2]"))
                .isEmpty();
    }

    private static List<String> obstacles(String program, String metadata, int replicas, String container) {
        return TakeOverBlockerFinder.of(upstream(program, metadata, replicas, container), "olm", false);
    }

    private static UpstreamOlmInstallation upstream(String program, String metadata, int replicas, String container) {
        return new UpstreamOlmInstallation(
                List.of(),
                List.of(new KubeObject(Yaml.object(
                        "{kind: Deployment, metadata: {name: c, namespace: olm, %s}, spec: {replicas: %d, template: {spec: {containers: [{command: [/bin/%s], %s}]}}}}"
                                .formatted(metadata, replicas, program, container)))),
                List.of());
    }
}
