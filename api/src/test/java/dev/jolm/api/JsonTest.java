package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void absentValuesBindAsEmptyAndOnlyRequiredOnesAreWrittenBack() {
        CsvStatus.Requirement bound =
                Json.bind(Json.parse("{\"name\":\"a\",\"uuid\":null}"), CsvStatus.Requirement.class, "status");

        assertThat(bound.uuid()).isEmpty();
        assertThat(bound.dependents()).isEmpty();
        assertThat(Json.tree(bound))
                .hasToString(
                        "{\"group\":\"\",\"version\":\"\",\"kind\":\"\",\"name\":\"a\",\"status\":\"\",\"message\":\"\"}");
    }

    @Test
    void absentTreesBindAsNullAndEmptyTextsInListsSurvive() {
        OperatorGroup group = OperatorGroup.of(Yaml.object("status: {namespaces: ['']}"));

        assertThat(group.spec().selector()).isNull();
        assertThat(group.isGlobal()).isTrue();
        assertThat(Json.tree(group.status()).path("namespaces")).hasToString("[\"\"]");
    }

    @Test
    void aValueOfTheWrongShapeIsNamedByItsPath() {
        ObjectNode csv = Yaml.object("spec: {install: {spec: {permissions: [{rules: [{verbs: get}]}]}}}");

        assertThatThrownBy(() -> ClusterServiceVersion.of(csv))
                .hasMessage("spec.install.spec.permissions[0].rules[0].verbs must be a list");
    }

    @Test
    void canonicalTextIgnoresKeyOrder() {
        assertThat(Json.canonical(Json.parse("{\"b\":{\"z\":1,\"y\":2},\"a\":[]}")))
                .isEqualTo("{\"a\":[],\"b\":{\"y\":2,\"z\":1}}");
    }
}
