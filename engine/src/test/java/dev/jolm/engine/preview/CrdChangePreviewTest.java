package dev.jolm.engine.preview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import org.junit.jupiter.api.Test;

class CrdChangePreviewTest {
    private static KubeObject crd(String versions) {
        return new KubeObject(
                Yaml.object("{metadata: {name: things.example.com}, spec: {versions: " + versions + "}}"));
    }

    private static KubeObject withSpec(String schema) {
        return crd("[{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {properties: {spec: " + schema
                + "}}}}]");
    }

    @Test
    void versionsThatComeGoAndAreStoredAreNamed() {
        CrdChangePreview change = CrdChangePreview.updated(
                crd("[{name: v1, served: true}, {name: v2, served: true, storage: true}]"),
                crd("[{name: v1, served: false}, {name: v2, served: true}, {name: v3, served: true, storage: true}]"),
                "");

        assertThat(change.versions()).containsExactly("v2", "v3");
        assertThat(change.changes())
                .containsExactly("starts serving v3", "stops serving v1", "stores v3 instead of v2");
    }

    @Test
    void fieldsAreNamedByPathWithWhatCanHurtFirst() {
        CrdChangePreview change = CrdChangePreview.updated(
                withSpec(
                        "{properties: {old: {properties: {inner: {}}}, size: {type: string}, ports: {items: {properties: {a: {}}}}}}"),
                withSpec(
                        "{required: [size], properties: {size: {type: integer}, ports: {items: {properties: {a: {}, b: {}}}}}}"),
                "");

        assertThat(change.changes())
                .containsExactly(
                        "v1 removes spec.old",
                        "v1 changes the type of spec.size",
                        "v1 now requires spec.size",
                        "v1 adds spec.ports[].b");
    }

    @Test
    void aChangeOfDetailsSaysSo() {
        assertThat(CrdChangePreview.updated(withSpec("{description: a}"), withSpec("{description: b}"), "")
                        .changes())
                .containsExactly("keeps its versions and fields; only other details change");
    }
}
