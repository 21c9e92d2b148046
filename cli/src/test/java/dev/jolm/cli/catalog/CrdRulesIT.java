package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jolm check} calls a CRD invalid exactly if a real API server rejects it. */
@ExtendWith(SandboxExtension.class)
class CrdRulesIT {
    private static final Path BUNDLE = JolmProcess.ROOT.resolve("examples/catalog/notebook/1.0.0");
    private static final String CRD = "manifests/notebooks.crd.yaml";
    private static final Map<String, String> PARENTS = Map.of(
            "spec", "/spec",
            "names", "/spec/names",
            "version", "/spec/versions/0",
            "root", "/spec/versions/0/schema/openAPIV3Schema",
            "top", "/spec/versions/0/schema/openAPIV3Schema/properties",
            "field", "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties");

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | spec    | conversion: {strategy: None}
            false | spec    | conversion: {strategy: None, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}
            false | spec    | conversion: {strategy: webhook}
            false | spec    | conversion: {strategy: Webhook}
            true  | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b}}}}
            false | spec    | conversion: {strategy: Webhook, webhook: {clientConfig: {service: {name: a, namespace: b}}}}
            false | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v2], clientConfig: {service: {name: a, namespace: b}}}}
            false | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a}}}}
            false | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: b, path: c}}}}
            false | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "http://localhost"}}}
            true  | spec    | conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://localhost/a"}}}
            false | names   | listKind: Notebook
            false | names   | categories: [My Apps]
            true  | version | additionalPrinterColumns: [{name: A, type: date, jsonPath: .spec.a}]
            false | version | additionalPrinterColumns: [{name: A, type: object, jsonPath: .spec.a}]
            false | version | additionalPrinterColumns: [{name: A, type: string, jsonPath: spec.a}]
            false | version | additionalPrinterColumns: [{name: A, type: string, format: name, jsonPath: .spec.a}]
            false | version | additionalPrinterColumns: [{type: string, jsonPath: .spec.a}]
            true  | version | subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}
            false | version | subresources: {scale: {specReplicasPath: .status.a, statusReplicasPath: .status.a}}
            false | version | subresources: {scale: {specReplicasPath: .spec.a}}
            false | version | deprecationWarning: old
            false | root    | type: string
            false | root    | additionalProperties: true
            true  | top     | metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}
            false | top     | metadata: {type: object, properties: {labels: {type: object}}}
            false | top     | metadata: {type: object, description: a}
            true  | field   | a: {type: array, items: {type: string}, x-kubernetes-list-type: set}
            false | field   | a: {type: string, x-kubernetes-list-type: set}
            false | field   | a: {type: array, items: {type: object}, x-kubernetes-list-type: set}
            false | field   | a: {type: array, items: {type: object}, x-kubernetes-list-type: map}
            true  | field   | a: {type: array, items: {type: object, required: [b], properties: {b: {type: string}}}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b]}
            false | field   | a: {type: array, items: {type: object, properties: {b: {type: string}}}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [b]}
            false | field   | a: {type: string, x-kubernetes-map-type: atomic}
            false | field   | a: {type: object, x-kubernetes-preserve-unknown-fields: false}
            false | field   | a: {type: object, x-kubernetes-embedded-resource: true}
            true  | field   | a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
            false | field   | a: {type: string, oneOf: [{type: string}, {type: integer}]}
            true  | field   | a: {type: string, oneOf: [{pattern: a}, {pattern: b}]}
            true  | field   | a: {type: number, default: 1}
            false | field   | a: {type: integer, default: one}
            false | field   | a: {type: string, enum: [a], default: b}
            false | field   | a: {type: integer, minimum: 1, default: 0}
            true  | field   | a: {type: object, default: {}, properties: {b: {type: string, default: c}}}
            """)
    void agreesWithTheApiServer(boolean valid, String parent, String entry, Sandbox sandbox) throws IOException {
        ObjectNode crd = (ObjectNode) Yaml.read(BUNDLE.resolve(CRD)).get(0).json();
        crd.withObject(PARENTS.get(parent)).setAll(Yaml.object("{" + entry + "}"));
        for (String file : List.of("metadata/annotations.yaml", "manifests/notebook.clusterserviceversion.yaml")) {
            Files.createDirectories(temp.resolve(file).getParent());
            Files.copy(BUNDLE.resolve(file), temp.resolve(file));
        }
        Files.writeString(temp.resolve(CRD), crd.toString());

        CommandResult check = CommandResult.run("check", temp, "-o", "json");

        assertThat(check.json().findValuesAsText("id").contains("crd-invalid"))
                .as(check.out())
                .isEqualTo(!valid);
        assertThat(isRejected(crd, sandbox.kube())).isEqualTo(!valid);
    }

    private static boolean isRejected(ObjectNode crd, KubeClient kube) {
        try {
            kube.dryRun().create(BuiltInTypes.CRD, crd);
            return false;
        } catch (ApiException e) {
            // A conflict, with a CRD that another test installed, comes after validation.
            assertThat(e.code()).as(e.getMessage()).isIn(409, 422);
            return e.isInvalid();
        }
    }
}
