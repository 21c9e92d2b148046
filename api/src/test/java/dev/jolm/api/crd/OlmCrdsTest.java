package dev.jolm.api.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OlmCrdsTest {
    private final List<ObjectNode> crds = OlmCrds.all();

    @Test
    void namesScopesVersionsAndColumns() {
        assertThat(crds)
                .map(OlmCrdsTest::summary)
                .containsExactly(
                        "catalogsources Namespaced [v1alpha1] [catsrc] [Display, Type, Publisher, Age]",
                        "clusterserviceversions Namespaced [v1alpha1] [csv, csvs] [Display, Version, Release, Replaces, Phase]",
                        "installplans Namespaced [v1alpha1] [ip] [CSV, Approval, Approved]",
                        "olmconfigs Cluster [v1] [] []",
                        "operators Cluster [v1] [] []",
                        "operatorconditions Namespaced [v2, v1] [condition] []",
                        "operatorgroups Namespaced [v1, v1alpha2] [og] []",
                        "subscriptions Namespaced [v1alpha1] [sub, subs] [Package, Source, Channel, Installed, Ready, Reason]");
    }

    record Sample(
            @CrdRequiredField @CrdFieldDescription("A name.")
            String name,

            @JsonProperty("x-list") List<Long> list,
            Map<String, Boolean> flags,
            Integer port,
            String startTime,
            ObjectNode open,
            JsonNode any) {}

    record Holder(ObjectNode json, Sample spec) implements Resource {}

    @Test
    void aRecordGivesItsSchema() {
        JsonNode schema = new CrdSchemaGenerator(CrdSchemaOverlay.load()).ofResource(Holder.class);

        assertThat(Json.canonical(schema.at("/properties/spec"))).isEqualTo(Json.canonical(Yaml.object("""
                type: object
                required: [name]
                properties:
                  name: {type: string, description: A name.}
                  x-list: {type: array, items: {type: integer, format: int64}}
                  flags: {type: object, additionalProperties: {type: boolean}}
                  port: {type: integer, format: int32, minimum: -2147483648, maximum: 2147483647}
                  startTime: {type: string, format: date-time}
                  open: {type: object, x-kubernetes-preserve-unknown-fields: true}
                  any: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                """)));
    }

    @Test
    void theOverlayNamesOnlyRecordsThatExist() throws Exception {
        try (InputStream overlay = CrdSchemaOverlay.class.getResourceAsStream("overlay.yaml")) {
            assertThat(Yaml.object(new String(overlay.readAllBytes(), UTF_8))
                            .path("fields")
                            .properties())
                    .isNotEmpty()
                    .allSatisfy(entry -> assertThat(Class.forName(
                                    "dev.jolm.api.v0." + entry.getKey().replace('.', '$')))
                            .isRecord());
        }
    }

    @Test
    void everyFieldHasATypeOrSaysWhyNot() {
        for (ObjectNode crd : crds) {
            assertStructural(
                    crd.at("/spec/versions/0/schema/openAPIV3Schema"),
                    crd.at("/spec/names/kind").asText());
        }
    }

    private static void assertStructural(JsonNode schema, String path) {
        assertThat(schema.propertyStream().map(Map.Entry::getKey))
                .as(path)
                .containsAnyOf("type", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields");
        schema.path("properties").forEachEntry((name, field) -> assertStructural(field, path + "." + name));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(part -> assertStructural(schema.get(part), path + "[]"));
    }

    private static String summary(ObjectNode crd) {
        JsonNode spec = crd.path("spec");
        return String.join(
                " ",
                spec.at("/names/plural").asText(),
                spec.path("scope").asText(),
                names(spec.path("versions")),
                Json.texts(spec.at("/names/shortNames")).toString(),
                names(spec.at("/versions/0/additionalPrinterColumns")));
    }

    private static String names(JsonNode list) {
        return Json.items(list).map(item -> item.path("name").asText()).toList().toString();
    }
}
