package dev.jolm.engine.csv;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvValidatorTest {
    private static final String POD = "{template: {spec: {containers: [{name: a}]}}}";
    private static final String HOOK = "type: ValidatingAdmissionWebhook, generateName: a.b.c, deploymentName: app";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                                  | .template.spec.containers must list at least one container
            {template: 5}                                                       | .template must be an object
            {selector: [a]}                                                     | .selector must be an object
            {template: {metadata: {annotations: {a: [b]}}}}                     | .template.metadata.annotations.a must be a string
            {template: {spec: {containers: {name: a}}}}                         | .template.spec.containers must be a list of objects
            {template: {spec: {containers: [{name: a}, {name: b, env: [A]}]}}}  | .template.spec.containers[1].env must be a list of objects
            """)
    void namesTheFieldOfAMisshapenDeployment(String spec, String problem) {
        assertThat(defect("deployments: [{name: app, spec: %s}]".formatted(spec), ""))
                .isEqualTo("InvalidInstallStrategy: spec.install.spec.deployments[0].spec" + problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            permissions: [{rules: [{verbs: [get]}, {resources: [pods]}]}]                           | permissions[0].rules[1] has no verbs
            clusterPermissions: [{rules: [{verbs: [get], nonResourceURLs: [/a], resources: [b]}]}]  | clusterPermissions[0].rules[0] has both
            deployments: [{name: A/b}]                                                              | deployments[0].name "A/b" is not a valid name
            """)
    void refusesABadStrategy(String install, String problem) {
        assertThat(defect(install, "")).startsWith("InvalidInstallStrategy: spec.install.spec." + problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {HOOK, rules: [{apiGroups: [operators.coreos.com]}]}                                                         | InvalidWebhookDescription: webhook rules cannot include the OLM group
            {HOOK, rules: [{apiGroups: [admissionregistration.k8s.io], resources: [MutatingWebhookConfiguration]}]}      | InvalidWebhookDescription: webhook rules cannot include MutatingWebhookConfiguration or
            {HOOK, rules: [{apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations]}]}   | InvalidWebhookDescription: webhook rules cannot include MutatingWebhookConfiguration or
            {HOOK, rules: [{apiGroups: [admissionregistration.k8s.io, packages.operators.coreos.com], resources: [a]}]}  | none
            {HOOK}, {HOOK, type: MutatingAdmissionWebhook}                                                               | InvalidWebhookDescription: webhook a.b.c is defined twice
            {HOOK, deploymentName: typo}                                                                                 | InvalidWebhookDescription: webhook a.b.c has the deploymentName "typo"
            {HOOK, conversionCRDs: [ignored.here]}                                                                       | none
            {HOOK, type: ConversionWebhook}                                                                              | InstallComponentFailed: webhook a.b.c converts no CRDs
            {HOOK, type: ConversionWebhook, conversionCRDs: [as.b]}                                                      | InstallComponentFailed: webhook a.b.c converts as.b, which the CSV does not own
            """)
    void refusesBadWebhooks(String definitions, String start) {
        String more = "installModes: [{type: AllNamespaces, supported: true}], webhookdefinitions: [%s]"
                .formatted(definitions.replace("HOOK", HOOK));

        assertThat(defect("deployments: [{name: app, spec: %s}]".formatted(POD), more))
                .startsWith(start);
    }

    @Test
    void conversionNeedsAllNamespacesAlone() {
        String more =
                "installModes: [{type: AllNamespaces, supported: true}, {type: OwnNamespace, supported: true}], webhookdefinitions: [{%s, type: ConversionWebhook}]"
                        .formatted(HOOK);

        assertThat(defect("deployments: [{name: app, spec: %s}]".formatted(POD), more))
                .contains("AllNamespaces and no other mode");
    }

    private static String defect(String install, String more) {
        return CsvValidator.of(
                        Csvs.csv("a", "install: {strategy: deployment, spec: {%s}}, %s".formatted(install, more)))
                .map(state -> state.reason() + ": " + state.message())
                .orElse("none");
    }
}
