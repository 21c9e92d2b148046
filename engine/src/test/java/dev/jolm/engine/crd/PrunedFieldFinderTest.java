package dev.jolm.engine.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.yaml.Yaml;
import org.junit.jupiter.api.Test;

class PrunedFieldFinderTest {
    @Test
    void namesTheValuesThatALaterCopyLacks() {
        JsonNode schema = Yaml.object("{properties: {spec: {properties: {mode: {default: fast}}}}}");
        JsonNode object = Yaml.object(
                "{metadata: {generation: 1}, spec: {size: 1, mode: fast, empty: {}, pools: [{zone: a}, {zone: b}]}, status: {ready: true}}");
        JsonNode later =
                Yaml.object("{metadata: {generation: 2}, spec: {size: '1', added: 2, pools: [{zone: a}, {}]}}");

        assertThat(PrunedFieldFinder.missingFrom(later, object, schema))
                .containsExactly("spec.size", "spec.pools[1].zone");
    }
}
