package dev.jolm.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.model.KubeObject;
import dev.jolm.model.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrdSafetyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {properties: {a: {type: integer}}}                            | {a: x}     | spec.a: string found
            {required: [b]}                                               | {a: 1}     | required property 'b'
            {properties: {a: {type: string, pattern: '^[[:alpha:]]+$'}}}  | {a: a1}    | spec.a: does not match
            {properties: {a: {items: {enum: [p]}}}}                       | {a: [p, q]}| spec.a[1]
            {properties: {a: {minimum: 1, exclusiveMinimum: true}}}       | {a: 1}     | spec.a
            {properties: {a: {type: string, pattern: '^[[:alpha:]]+$'}}}  | {a: ab}    |
            {required: [b], properties: {b: {default: 1}}}                | {a: 1}     |
            {properties: {a: {type: string, nullable: true}}}             | {a: null}  |
            {properties: {a: {anyOf: [{type: integer}, {type: string}]}}} | {a: 50%}   |
            {maxProperties: 2, required: [a]}                             | {a: 1, b: 2, c: 3} |
            {required: [a], $ref: 'file:///nowhere'}                      | {a: 1}     |
            """)
    void reportsWhatOnlyTheNextSchemaRefuses(String nextSchema, String spec, String violation) {
        var object =
                new KubeObject(Yaml.object("{kind: App, metadata: {namespace: team, name: one}, spec: " + spec + "}"));

        List<Finding> findings = CrdSafety.liveObjects(
                crd("v1", "{maxProperties: 2}"),
                crd("v1", nextSchema),
                "a.v2",
                (type, action) -> action.accept(object));

        if (violation == null) {
            assertThat(findings).isEmpty();
        } else {
            assertThat(findings)
                    .singleElement()
                    .extracting(Finding::message)
                    .asString()
                    .contains("App team/one", violation);
        }
    }

    @Test
    void objectsAreNotListedWhenOnlyDescriptionsChange() {
        assertThat(CrdSafety.liveObjects(
                        crd("v1", "{description: old}"), crd("v1", "{description: new}"), "a.v2", (type, action) -> {
                            throw new AssertionError("listed " + type);
                        }))
                .isEmpty();
    }

    @Test
    void aStoredVersionMustRemain() {
        assertThat(CrdSafety.storedVersions(crd("v1", "{}"), crd("v1", "{}"), "a.v2"))
                .isEmpty();
        assertThat(CrdSafety.storedVersions(crd("v1", "{}"), crd("v2", "{}"), "a.v2")
                        .orElseThrow()
                        .message())
                .startsWith("risk of data loss: a.v2 removes version v1 from CRD apps.a.example");
    }

    private static KubeObject crd(String version, String specSchema) {
        return new KubeObject(Yaml.object("""
                metadata: {name: apps.a.example}
                spec: {versions: [{name: %s, served: true, schema: {openAPIV3Schema: {properties: {spec: %s}}}}]}
                status: {storedVersions: [%s]}
                """.formatted(version, specSchema, version)));
    }
}
