package dev.jolm.sandbox;

import static dev.jolm.sandbox.Fixtures.csv;
import static dev.jolm.sandbox.Fixtures.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.kube.KubeClient;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class CrdsIT {
    private final Sandbox sandbox = SandboxExtension.sandbox();
    private final KubeClient kube = sandbox.kube();
    private final String namespace = Fixtures.namespace(kube);

    @Test
    void takeTheAnnotationOfAClientSideApplyWithoutWarnings() {
        List<String> warnings = new ArrayList<>();
        for (ObjectNode crd : OlmCrds.all()) {
            String applied = crd.toString();
            String name = crd.at("/spec/names/plural").asText() + ".copy.jolm.dev";
            crd.withObjectProperty("spec").put("group", "copy.jolm.dev");
            crd.withObjectProperty("metadata")
                    .put("name", name)
                    .putObject("annotations")
                    .put("kubectl.kubernetes.io/last-applied-configuration", applied);

            assertThat(kube.dryRun()
                            .warningsTo(warnings::add)
                            .create(BuiltInTypes.CRD, crd)
                            .name())
                    .isEqualTo(name);
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void areStoredAsGenerated() {
        for (ObjectNode crd : OlmCrds.all()) {
            KubeObject stored =
                    kube.get(BuiltInTypes.CRD, new KubeObject(crd).key()).orElseThrow();
            assertThat(stored.json().at("/spec/versions")).isEqualTo(crd.at("/spec/versions"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"not base64!\"", "3", "1.5", "true", "null", "[1,\"a\"]", "{\"a\":{\"b\":[null]}}"})
    void aDescriptorValueIsAnyJson(String value) {
        KubeObject stored = kube.create(
                ClusterServiceVersion.TYPE,
                csv(
                        namespace,
                        "customresourcedefinitions: {owned: [{name: a.b, version: v1, kind: A, specDescriptors: [{path: p, value: "
                                + value.replace(":", ": ") + "}]}]}"));

        var descriptor = ClusterServiceVersion.of(stored.json())
                .spec()
                .ownedCrds()
                .get(0)
                .specDescriptors()
                .get(0);
        assertThat(descriptor.value()).isEqualTo(Json.parse(value));
    }

    @Test
    void showTheirColumns() throws IOException {
        KubeObject csv = kube.create(
                ClusterServiceVersion.TYPE, csv(namespace, "version: 1.0.0, release: '2', replaces: demo.v0"));
        kube.replaceStatus(ClusterServiceVersion.TYPE, csv, Json.object().put("phase", "Succeeded"));

        JsonNode table = Https.get(
                sandbox,
                "/apis/operators.coreos.com/v1alpha1/namespaces/" + namespace + "/clusterserviceversions",
                "application/json;as=Table;g=meta.k8s.io;v=v1");

        assertThat(table.path("columnDefinitions").findValuesAsText("name"))
                .containsExactly("Name", "Display", "Version", "Release", "Replaces", "Phase");
        assertThat(Json.texts(table.at("/rows/0/cells")))
                .containsExactly("demo.v1", "Demo", "1.0.0", "2", "demo.v0", "Succeeded");
    }

    @Test
    void fillInDefaults() {
        KubeObject group = kube.create(OperatorGroup.TYPE, OperatorGroup.TYPE.newObject(namespace, "all"));
        KubeObject csv = kube.create(
                ClusterServiceVersion.TYPE,
                csv(
                        namespace,
                        "webhookdefinitions: [{type: ConversionWebhook, generateName: a, sideEffects: None, admissionReviewVersions: [v1]}]"));

        assertThat(group.text("/spec/upgradeStrategy")).isEqualTo("Default");
        assertThat(csv.text("/spec/webhookdefinitions/0/containerPort")).isEqualTo("443");
    }

    @Test
    void serveOlderVersions() {
        var older = ApiType.namespaced("operators.coreos.com/v1alpha2", "OperatorGroup", "operatorgroups");
        ObjectKey key = kube.create(older, object(older, namespace, "old", "spec: {targetNamespaces: [a]}"))
                .key();

        assertThat(OperatorGroup.of(
                                kube.get(OperatorGroup.TYPE, key).orElseThrow().json())
                        .spec()
                        .targetNamespaces())
                .containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            v1       | OperatorGroup     | {upgradeStrategy: Bold}                                                   | spec.upgradeStrategy
            v1       | OperatorGroup     | {selector: {matchLabels: {a: 1}}}                                         | spec.selector.matchLabels.a
            v2       | OperatorCondition | {overrides: [{type: Upgradeable, status: Maybe, reason: R, message: m}]}  | spec.overrides[0].status
            v1alpha1 | CatalogSource     | {sourceType: grpc, priority: 1.0e+19}                                     | spec.priority
            v1alpha1 | CatalogSource     | {sourceType: grpc, secrets: [null]}                                       | spec.secrets[0]
            v1alpha1 | CatalogSource     | {sourceType: grpc, grpcPodConfig: {memoryTarget: lots}}                   | memoryTarget
            v1alpha1 | Subscription      | {name: a, source: b}                                                      | spec.sourceNamespace
            v1alpha1 | Subscription      | {name: a, source: b, sourceNamespace: c, config: {env: [{name: A, value: 1}]}} | spec.config.env[0].value
            """)
    void refuseMistakesAtOnce(String version, String kind, String spec, String field) {
        var type = ApiType.namespaced("operators.coreos.com/" + version, kind, kind.toLowerCase(Locale.ROOT) + "s");

        assertThatThrownBy(() -> kube.create(type, object(type, namespace, "wrong", "spec: " + spec)))
                .hasMessageContaining("is invalid")
                .hasMessageContaining(field);
    }

    @Test
    void refuseANumberThatItsRecordCouldNotHold() {
        ObjectNode csv = csv(
                namespace,
                "apiservicedefinitions: {owned: [{name: a, group: b, version: v1, kind: A, containerPort: 2147483648}]}");

        assertThatThrownBy(() -> kube.create(ClusterServiceVersion.TYPE, csv)).hasMessageContaining("containerPort");
    }
}
