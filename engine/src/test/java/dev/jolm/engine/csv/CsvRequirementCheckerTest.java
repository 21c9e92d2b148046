package dev.jolm.engine.csv;

import static dev.jolm.engine.csv.Csvs.csv;
import static dev.jolm.engine.csv.Csvs.lineage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvStatus.Requirement;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvRequirementCheckerTest {
    private static final String OWNS = "customresourcedefinitions: {owned: [{name: as.b, version: v1, kind: A}]}";
    private static final String ESTABLISHED =
            "status: {conditions: [{type: Established, status: 'True'}, {type: NamesAccepted, status: 'True'}]}";
    private static final String SERVED = "spec: {versions: [{name: v1, served: true}]}";
    private static final String NEEDS_PODS =
            "install: {spec: {permissions: [{serviceAccountName: app, rules: [{verbs: [get], apiGroups: [''], resources: [pods]}]}]}}";

    /** A cluster of Kubernetes 1.30.2 that has one object, if any, and serves every kind but Absent. */
    record OneObject(Optional<KubeObject> object, List<CsvSpec.PolicyRule> rules) implements CsvRequirementLookup {
        static OneObject of(String yaml, CsvSpec.PolicyRule... rules) {
            return new OneObject(
                    Optional.of(yaml)
                            .filter(text -> !text.isEmpty())
                            .map(text -> new KubeObject(Yaml.object("{" + text + "}"))),
                    List.of(rules));
        }

        @Override
        public Version kubeVersion() {
            return Version.parse("1.30.2");
        }

        @Override
        public Optional<KubeObject> crd(String name) {
            return object;
        }

        @Override
        public Optional<KubeObject> apiService(String name) {
            return object;
        }

        @Override
        public boolean serves(Gvk api) {
            return !api.kind().equals("Absent");
        }

        @Override
        public Optional<KubeObject> account(ObjectKey key) {
            return object;
        }

        @Override
        public List<CsvSpec.PolicyRule> granted(ObjectKey account, String namespace) {
            return rules;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', emptyValue = "", textBlock = """
            minKubeVersion: v1.12                                                        | ``                                                    | Present
            minKubeVersion: 1.30.2-rc.1+a                                                | ``                                                    | Present
            minKubeVersion: '1.31'                                                       | ``                                                    | PresentNotSatisfied: spec.minKubeVersion is 1.31.0 and the cluster runs 1.30.2
            minKubeVersion: new                                                          | ``                                                    | PresentNotSatisfied: spec.minKubeVersion "new" is not a valid version
            OWNS                                                                         | ``                                                    | NotPresent
            OWNS                                                                         | SERVED                                                | PresentNotAvailable
            OWNS                                                                         | SERVED, ESTABLISHED                                   | Present
            nativeAPIs: [{group: a, version: v1, kind: Absent}]                          | ``                                                    | NotPresent
            apiservicedefinitions: {required: [{group: a, version: v1, kind: A}]}        | status: {conditions: [{type: Available, status: 'True'}]}  | Present
            apiservicedefinitions: {required: [{group: a, version: v1, kind: Absent}]}   | status: {conditions: [{type: Available, status: 'True'}]}  | NotPresent
            apiservicedefinitions: {required: [{group: a, version: v1, kind: A}]}        | status: {}                                            | NotPresent
            apiservicedefinitions: {owned: [{group: a, version: v1, deploymentName: b}]} | ``                                                    | DeploymentNotFound
            NEEDS_PODS                                                                   | ``                                                    | NotPresent
            NEEDS_PODS                                                                   | metadata: {}                                          | PresentNotSatisfied: no role grants it the namespaced rule:{"verbs":["get"],"apiGroups":[""],"resources":["pods"]}
            NEEDS_PODS                                                                   | metadata: {ownerReferences: [{kind: ClusterServiceVersion, name: old, uid: x}]} | PresentNotSatisfied: the ServiceAccount belongs to CSV old
            """)
    void judges(String spec, String object, String verdict) {
        ClusterServiceVersion csv = csv("a", spec.replace("OWNS", OWNS).replace("NEEDS_PODS", NEEDS_PODS));

        List<Requirement> all = CsvRequirementChecker.of(
                csv, lineage(csv), OneObject.of(object.replace("SERVED", SERVED).replace("ESTABLISHED", ESTABLISHED)));

        assertThat(all)
                .singleElement()
                .extracting(one -> one.status() + ": " + one.message())
                .asString()
                .startsWith(verdict.contains(":") ? verdict : verdict + ":");
        assertThat(CsvRequirementChecker.summary(all).isEmpty()).isEqualTo(verdict.equals("Present"));
    }

    @Test
    void spellsAnUnservedVersionAsUpstreamDoes() {
        ClusterServiceVersion csv = csv("a", OWNS);

        assertThat(CsvRequirementChecker.of(
                        csv,
                        lineage(csv),
                        OneObject.of("metadata: {name: as.b, uid: u}, spec: {versions: [{name: v1, served: false}]}")))
                .containsExactly(new Requirement(
                        "apiextensions.k8s.io",
                        "v1",
                        "CustomResourceDefinition",
                        "as.b",
                        "NotPresent",
                        "CRD version not served",
                        "",
                        List.of()));
    }

    @Test
    void anUpgradeWaitsForItsOwnCrd() {
        ClusterServiceVersion old = csv("a", OWNS);
        ClusterServiceVersion next = csv("b", OWNS + ", replaces: a");
        Function<String, String> status = annotations -> CsvRequirementChecker.of(
                        next,
                        lineage(next, old),
                        OneObject.of(
                                "metadata: {annotations: {%s}}, %s, %s".formatted(annotations, SERVED, ESTABLISHED)))
                .get(0)
                .status();
        String withOld = Labels.installedAlongside(old.key()) + ": team/a";

        assertThat(status.apply(withOld)).isEqualTo("PresentNotSatisfied");
        assertThat(status.apply(withOld + ", " + Labels.installedAlongside(next.key()) + ": team/b"))
                .isEqualTo("Present");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {verbs: [get], apiGroups: [a], resources: [b]}, {verbs: [list], apiGroups: ['*'], resources: ['*']} | {verbs: [get, list], apiGroups: [a], resources: [b]}                | true
            {verbs: [get], apiGroups: [a], resources: [b]}                                                      | {verbs: [get], apiGroups: [a], resources: [b, c]}                   | false
            {verbs: [get, list], apiGroups: [a], resources: [b]}                                                | {verbs: ['*'], apiGroups: [a], resources: [b]}                      | false
            {verbs: [get], apiGroups: [a], resources: ['*/status']}                                             | {verbs: [get], apiGroups: [a], resources: [b/status]}               | true
            {verbs: [get], apiGroups: [a], resources: [b], resourceNames: [c]}                                  | {verbs: [get], apiGroups: [a], resources: [b]}                      | false
            {verbs: [get], apiGroups: [a], resources: [b], resourceNames: [c, d]}                               | {verbs: [get], apiGroups: [a], resources: [b], resourceNames: [c]}  | true
            {verbs: [get], nonResourceURLs: [/metrics/*]}                                                       | {verbs: [get], nonResourceURLs: [/metrics/slis]}                    | true
            {verbs: [get], nonResourceURLs: [/metrics]}                                                         | {verbs: [get], nonResourceURLs: [/metrics/slis]}                    | false
            """)
    void addsUpRules(String granted, String wanted, boolean covered) {
        Function<String, List<CsvSpec.PolicyRule>> rules =
                yaml -> Json.bind(Yaml.object("{rules: [" + yaml + "]}"), CsvSpec.Permission.class, "")
                        .rules();

        assertThat(PolicyRuleCoverage.covers(
                        rules.apply(granted), rules.apply(wanted).get(0)))
                .isEqualTo(covered);
    }
}
