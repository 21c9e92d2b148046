package dev.jolm.engine.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManagedFieldsMigratorTest {
    @Test
    void upstreamsFieldsJoinThoseThatWeHold() {
        List<ObjectNode> entries = handOver(
                entry("catalog", "Update", "{'f:spec': {'f:ports': {'f:a': {}}, 'f:type': {}}}"),
                entry("jolm", "Apply", "{'f:spec': {'f:ports': {}}}"),
                entry("kubectl-edit", "Update", "{'f:spec': {'f:other': {}}}"));

        assertThat(entries).map(entry -> entry.path("manager").asText()).containsExactly("jolm", "kubectl-edit");
        assertThat(entries.get(0).get("fieldsV1"))
                .isEqualTo(Yaml.object("{'f:spec': {'f:ports': {'.': {}, 'f:a': {}}, 'f:type': {}}}"));
    }

    @Test
    void aConversionIsTakenOnlyIfNobodyElseHasAPartInIt() {
        String shipped = entry("catalog", "Update", "{'f:spec': {'f:conversion': {'f:strategy': {}}, 'f:group': {}}}");
        String wired = entry("olm", "Update", "{'f:spec': {'f:conversion': {'f:webhook': {}}}}");

        assertThat(handOver(shipped).get(0).toString()).contains("f:conversion", "Apply");
        assertThat(handOver(shipped, wired).get(1).toString())
                .contains("f:group", "Apply")
                .doesNotContain("f:conversion");
    }

    private static List<ObjectNode> handOver(String... entries) {
        var live = new KubeObject(Yaml.object("{apiVersion: v1, metadata: {managedFields: " + List.of(entries) + "}}"));
        return ManagedFieldsMigrator.transfer(live, "catalog", "jolm").orElseThrow();
    }

    private static String entry(String manager, String operation, String fields) {
        return "{manager: %s, operation: %s, apiVersion: v1, fieldsV1: %s}".formatted(manager, operation, fields);
    }
}
