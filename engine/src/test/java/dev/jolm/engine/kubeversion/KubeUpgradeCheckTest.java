package dev.jolm.engine.kubeversion;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleProperty;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubeUpgradeCheckTest {
    private static final String METRICS = """
            # TYPE apiserver_requested_deprecated_apis gauge
            apiserver_requested_deprecated_apis{group="",removed_release="",resource="componentstatuses",subresource="",version="v1"} 1
            apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="",version="v1beta3"} 1
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.31 | {nativeAPIs: [{group: flowcontrol.apiserver.k8s.io, version: v1beta3, kind: FlowSchema}]} |
            1.32 | {nativeAPIs: [{group: flowcontrol.apiserver.k8s.io, version: v1beta3, kind: FlowSchema}]} | RemovedApi
            1.32 | {minKubeVersion: 1.32.4} |
            1.31 | {minKubeVersion: v1.32.0-0} | MinKubeVersion
            1.31 | {install: {spec: {clusterPermissions: [{rules: [{apiGroups: ["*"], resources: [flowschemas]}]}]}}} |
            1.32 | {install: {spec: {clusterPermissions: [{rules: [{apiGroups: ["*"], resources: [flowschemas]}]}]}}} | DeprecatedApiRequested
            1.32 | {install: {spec: {clusterPermissions: [{rules: [{apiGroups: [""], resources: ["*"]}]}]}}} |
            """)
    void findsWhatTheTargetLacks(String target, String spec, KubeUpgradeCheck.Reason expected) {
        assertThat(check(target, "{spec: " + spec + "}", List.of()))
                .extracting(KubeUpgradeCheck.Finding::reason)
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    @ParameterizedTest
    @CsvSource({"1.33, 1.33.9, false", "1.33.999, 1.34, true", "1.9, 1.30, true", "soon, 1.34, false"})
    void aMaximumCoversItsPatchReleases(String maximum, String target, boolean blocks) {
        String csv =
                "{metadata: {annotations: {operatorhub.io/ui-metadata-max-k8s-version: '" + maximum + "'}}, spec: {}}";

        assertThat(check(target, csv, List.of())).hasSize(blocks ? 1 : 0);
    }

    @Test
    void anOpenShiftVersionStandsForItsKubernetes() {
        var declared = List.of(new BundleProperty("olm.maxOpenShiftVersion", TextNode.valueOf("4.20")));

        assertThat(check("1.33", "{spec: {}}", declared)).isEmpty();
        assertThat(check("1.34", "{spec: {}}", declared))
                .extracting(KubeUpgradeCheck.Finding::message)
                .containsExactly("it supports Kubernetes only up to 1.33 (olm.maxOpenShiftVersion is 4.20)");
    }

    private static List<KubeUpgradeCheck.Finding> check(String target, String csv, List<BundleProperty> properties) {
        return new KubeUpgradeCheck(Version.parseTolerant(target), DeprecatedApiRequest.in(METRICS))
                .of(ClusterServiceVersion.of(Yaml.object(csv)), properties);
    }
}
