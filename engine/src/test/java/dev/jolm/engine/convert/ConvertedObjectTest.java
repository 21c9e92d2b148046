package dev.jolm.engine.convert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertedObjectTest {
    private static final String KEEP = "x-kubernetes-preserve-unknown-fields: true";

    @Test
    void aBareCrdGetsItsVersionAndScopeAndKeepsEverything() {
        ConvertedObject converted = crd("version: v1alpha1");

        assertThat(converted.json().path("apiVersion").asText()).isEqualTo("apiextensions.k8s.io/v1");
        assertThat(converted.json().path("spec")).isEqualTo(yaml("""
                {group: example.com, scope: Namespaced,
                 versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, KEEP}}}]}"""));
        assertThat(converted.change())
                .isEqualTo(new ConversionNote(
                        "CustomResourceDefinition apps.example.com",
                        List.of("apiextensions.k8s.io/v1beta1 became apiextensions.k8s.io/v1")));
    }

    @Test
    void whatAllVersionsSharedGoesIntoEach() {
        JsonNode versions = crd("""
                version: v2, versions: [{name: v2, served: true, storage: true}, {name: v1, additionalPrinterColumns: [{name: Own, type: int, JSONPath: spec.own}]}],
                subresources: {status: {}, scale: null}, additionalPrinterColumns: [{name: Size, type: integer, JSONPath: .spec.size}],
                validation: {openAPIV3Schema: {required: [spec]}}""").json().at("/spec/versions");

        String shared = "subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, required: [spec], KEEP}}";
        assertThat(versions.get(0))
                .isEqualTo(yaml(
                        "{name: v2, served: true, storage: true, additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}], "
                                + shared + "}"));
        assertThat(versions.get(1))
                .isEqualTo(yaml(
                        "{name: v1, served: false, storage: false, additionalPrinterColumns: [{name: Own, type: string, jsonPath: .spec.own}], "
                                + shared + "}"));
    }

    @Test
    void aConversionWebhookKeepsItsAddressAndItsProtocol() {
        assertThat(crd("version: v1, conversion: {strategy: Webhook, webhookClientConfig: {service: {name: hook}}}")
                        .json()
                        .at("/spec/conversion"))
                .isEqualTo(
                        yaml(
                                "{strategy: Webhook, webhook: {clientConfig: {service: {name: hook}}, conversionReviewVersions: [v1beta1]}}"));
    }

    @ParameterizedTest
    @CsvSource({"app.k8s.io, true", "kubernetes.io, true", "cluster.x-k8s.io, false"})
    void onlyAProtectedGroupIsMarkedUnapproved(String group, boolean marked) {
        ObjectNode json = convert(
                        "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, spec: {group: "
                                + group + ", version: v1}}")
                .json();

        assertThat(new KubeObject(json)
                        .annotation("api-approved.kubernetes.io")
                        .filter(text -> text.startsWith("unapproved"))
                        .isPresent())
                .isEqualTo(marked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {type: object, properties: {a: {type: string}}}      | {type: object, properties: {a: {type: string}}, KEEP} |
            {type: object, additionalProperties: true}           | {type: object, KEEP}                                  |
            {type: object, additionalProperties: {type: string}} | {type: object, additionalProperties: {type: string}}  |
            {type: object, additionalProperties: false}          | {type: object, KEEP}                                  | additionalProperties
            {description: any, typo: 1}                          | {description: any, nullable: true, KEEP}              |
            {type: int}                                          | {nullable: true, KEEP}                                | type
            {type: array, uniqueItems: true}                     | {type: array, items: {nullable: true, KEEP}}          | uniqueItems
            {anyOf: [{type: string}, {type: integer}]}           | {x-kubernetes-int-or-string: true}                    |
            {type: string, oneOf: [{enum: [a]}, {pattern: b}]}   | {type: string, oneOf: [{enum: [a]}, {pattern: b}]}    |
            {type: object, oneOf: [{properties: {a: {}}}]}       | {type: object, KEEP}                                  | oneOf
            {type: string, pattern: "^(?!x)"}                    | {type: string}                                        | pattern
            {type: integer, minimum: 1, default: 3}              | {type: integer, minimum: 1, default: 3}               |
            {type: integer, minimum: 1, default: 0}              | {type: integer, minimum: 1}                           | default
            """)
    void aSchemaBecomesStructuralAndEachLossIsTold(String old, String expected, String lost) {
        ConvertedObject converted =
                crd("version: v1, validation: {openAPIV3Schema: {properties: {spec: " + old + "}}}");

        assertThat(converted.json().at("/spec/versions/0/schema/openAPIV3Schema/properties/spec"))
                .isEqualTo(yaml(expected));
        assertThat(converted.change().details().stream().skip(1).toList())
                .isEqualTo(
                        lost == null
                                ? List.of()
                                : List.of("its schema is less strict, since v1 does not allow " + lost + " at .spec"));
    }

    @Test
    void aCrdThatPrunedStillDoes() {
        String schema = "{type: object, properties: {spec: {type: object, properties: {a: {type: string}}}}}";

        assertThat(crd("version: v1, preserveUnknownFields: false, validation: {openAPIV3Schema: " + schema + "}")
                        .json()
                        .at("/spec/versions/0/schema/openAPIV3Schema"))
                .isEqualTo(yaml(schema));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {selector: {}}                                      | {}
            {selector: {matchLabels: {}, matchExpressions: []}} | {}
            {selector: {matchLabels: {app: a}}}                 | {selector: {matchLabels: {app: a}}}
            """)
    void aDisruptionBudgetCoversTheSamePods(String old, String expected) {
        assertThat(convert("{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: " + old + "}")
                        .json())
                .isEqualTo(yaml("{apiVersion: policy/v1, kind: PodDisruptionBudget, spec: " + expected + "}"));
    }

    @Test
    void aBundleIsConvertedOnceAndItsOriginalStaysAsItWas() {
        ObjectNode csv = yaml("""
                {kind: ClusterServiceVersion, metadata: {name: app.v1}, spec: {
                  install: {spec: {deployments: [{name: app, spec: {template: {metadata: {labels: {app: a}}}}}]}},
                  webhookdefinitions: [{generateName: check.example.com, sideEffects: Unknown}]}}""");
        ObjectNode binding = yaml(
                "{apiVersion: rbac.authorization.k8s.io/v1alpha1, kind: RoleBinding, metadata: {name: b}, subjects: [{apiVersion: v1, kind: ServiceAccount, name: a}]}");
        BundleManifests original =
                BundleManifests.of(List.of(csv, binding, yaml("{apiVersion: v1, kind: ConfigMap}")), "app");
        String before = original.objects().toString();

        ConvertedBundle convertedBundle = ConvertedBundle.of(original);

        ClusterServiceVersion converted = convertedBundle.manifests().csv();
        assertThat(InstallMode.supported(converted.spec().installModes())).containsExactly(InstallMode.OwnNamespace);
        assertThat(converted.json().at("/spec/install/spec/deployments/0/spec/selector"))
                .isEqualTo(yaml("{matchLabels: {app: a}}"));
        assertThat(converted.json().at("/spec/webhookdefinitions/0"))
                .isEqualTo(
                        yaml(
                                "{generateName: check.example.com, sideEffects: NoneOnDryRun, admissionReviewVersions: [v1beta1]}"));
        assertThat(convertedBundle.manifests().others().get(0).json().at("/subjects/0"))
                .isEqualTo(yaml("{kind: ServiceAccount, name: a}"));
        assertThat(convertedBundle.changes())
                .extracting(ConversionNote::object)
                .containsExactly("ClusterServiceVersion app.v1", "RoleBinding b");
        assertThat(original.objects()).hasToString(before);
        assertThat(ConvertedBundle.of(convertedBundle.manifests()))
                .isEqualTo(new ConvertedBundle(convertedBundle.manifests(), List.of()));
    }

    private static ConvertedObject crd(String spec) {
        return convert(
                "{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: apps.example.com}, spec: {group: example.com, "
                        + spec + "}}");
    }

    private static ConvertedObject convert(String object) {
        return ConvertedObject.of(new KubeObject(yaml(object))).orElseThrow();
    }

    private static ObjectNode yaml(String text) {
        return Yaml.object(text.replace("KEEP", KEEP));
    }
}
