package dev.jolm.engine.group;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiedCsvTemplateTest {
    private static final ClusterServiceVersion ORIGINAL = Fixtures.csv("home", """
            metadata:
              finalizers: [operators.coreos.com/csv-cleanup]
              labels: {tier: web, operators.coreos.com/a.home: ''}
              annotations: {olm.operatorNamespace: home, olm.targetNamespaces: '', alm-examples: '[]', jolm.dev/package: a, kubectl.kubernetes.io/last-applied-configuration: '{}'}
            spec:
              displayName: A
              description: Long
              icon: [{base64data: AA==, mediatype: image/png}]
              install: {strategy: deployment, spec: {deployments: [{name: a}]}}
            status: {phase: Succeeded, reason: InstallSucceeded}
            """);

    private final CopiedCsvTemplate slim = CopiedCsvTemplate.of(ORIGINAL, false);

    @Test
    void aSlimCopyLeavesOutTheBulk() {
        var copy = new KubeObject(slim.in("there"));

        assertThat(copy.key()).isEqualTo(new ObjectKey("there", "a.v1"));
        assertThat(copy.finalizers()).isEmpty();
        assertThat(copy.labels()).isEqualTo(Map.of("tier", "web", "olm.copiedFrom", "home"));
        assertThat(copy.annotations()).containsOnlyKeys("olm.operatorNamespace", "jolm.dev/copied-metadata");
        assertThat(copy.json().get("spec"))
                .isEqualTo(Yaml.object("{displayName: A, install: {strategy: deployment, spec: {deployments: []}}}"));
        assertThat(slim.status())
                .isEqualTo(
                        Yaml.object(
                                "{phase: Succeeded, reason: Copied, message: the operator runs in namespace home and serves this namespace}"));
        assertThat(ORIGINAL.json().at("/spec/install/spec/deployments")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                        | {provider: {}, cleanup: {enabled: false}, version: 0.0.0} | true
            {version: v1.2, keywords: []}             | {version: 1.2.0}                                  | true
            {limits: {cpu: 0.5, memory: 1024Mi}}      | {limits: {cpu: 500m, memory: 1Gi}}                | true
            {limits: {cpu: 0.5}}                      | {limits: {cpu: 5m}}                               | false
            {installModes: [{supported: true}]}       | {installModes: [{supported: false}]}              | false
            {install: {spec: {deployments: []}}}      | {install: {}}                                     | false
            """)
    void onlyAChangeOfMeaningCountsAsAnEdit(String written, String found, boolean same) {
        assertThat(CopiedCsvTemplate.specHash(Yaml.object(written))
                        .equals(CopiedCsvTemplate.specHash(Yaml.object(found))))
                .isEqualTo(same);
    }

    @Test
    void aFullCopyHasTheWholeSpec() {
        var copy = new KubeObject(CopiedCsvTemplate.of(ORIGINAL, true).in("there"));

        assertThat(copy.json().get("spec")).isEqualTo(ORIGINAL.json().get("spec"));
        assertThat(copy.annotations()).containsKey("alm-examples");
    }

    @Test
    void restoresItsOwnLabelsAndKeepsOthersUntilTheOriginalChanges() {
        var edited = new KubeObject(Fixtures.with(
                new KubeObject(slim.in("there")),
                "/metadata/labels",
                Yaml.object("{tier: db, mine: x, operators.coreos.com/b: ''}")));
        var changed = CopiedCsvTemplate.of(
                ClusterServiceVersion.of(Fixtures.with(ORIGINAL, "/metadata/labels", Yaml.object("more: x"))), false);

        assertThat(slim.metadataPatch(new KubeObject(slim.in("there")))).isEmpty();
        assertThat(slim.metadataPatch(edited))
                .isEqualTo(Yaml.object("metadata: {labels: {tier: web, operators.coreos.com/b: null}}"));
        assertThat(changed.metadataPatch(edited).at("/metadata/labels"))
                .isEqualTo(Yaml.object("{tier: web, more: x, mine: null, operators.coreos.com/b: null}"));
    }

    @Test
    void patchesAFullSpecDownToASlimOne() {
        assertThat(slim.specPatch(ORIGINAL))
                .isEqualTo(Yaml.object("{description: null, icon: null, install: {spec: {deployments: []}}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''       | InstallSucceeded                | false | a b safe | true
            ''       | InstallSucceeded                | true  | safe     | true
            a,home   | InstallSucceeded                | true  | a        | true
            a        | UnsupportedOperatorGroup        | false | a        | false
            ''       | NoTargetNamespaces              | false | ''       | false
            a        | InterOperatorGroupOwnerConflict | false | ''       | false
            """)
    void copiesBelongInTheTargets(String targets, String reason, boolean disabled, String expected, boolean spreads) {
        ClusterServiceVersion csv = Fixtures.csv(
                "home",
                "{metadata: {annotations: {olm.operatorNamespace: home, olm.targetNamespaces: '%s'}}, status: {phase: Any, reason: %s}}"
                        .formatted(targets, reason));
        var rules = new CopiedCsvPlacementPolicy(disabled, Set.of("safe"));

        assertThat(Stream.of("a", "b", "home", "safe")
                        .filter(namespace -> rules.belongsIn(namespace, csv))
                        .collect(joining(" ")))
                .isEqualTo(expected);
        assertThat(CopiedCsvPlacementPolicy.shouldCreateCopies(csv)).isEqualTo(spreads);
    }
}
