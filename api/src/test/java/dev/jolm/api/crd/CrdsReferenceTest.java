package dev.jolm.api.crd;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("reference")
class CrdsReferenceTest {
    private static final String SCHEMA = "/schema/openAPIV3Schema";

    static Stream<String> plurals() {
        return OlmCrds.all().stream().map(crd -> crd.at("/spec/names/plural").asText());
    }

    @ParameterizedTest
    @MethodSource("plurals")
    void hasUpstreamsNamesVersionsAndColumns(String plural) throws IOException {
        ObjectNode ours = ours(plural).deepCopy();
        // Only kubectl's -o wide shows the columns that jolm adds.
        ours.findValues("additionalPrinterColumns")
                .forEach(columns -> ((ArrayNode) columns).removeIf(column -> column.has("priority")));

        assertThat(surface(ours)).isEqualTo(surface(upstream(plural)));
    }

    @ParameterizedTest
    @MethodSource("plurals")
    void acceptsAndKeepsWhatUpstreamDoes(String plural) throws IOException {
        Map<String, JsonNode> ours = versions(ours(plural));

        assertThat(versions(upstream(plural)))
                .isNotEmpty()
                .allSatisfy((name, theirs) -> assertThat(SchemaComparison.narrowings(
                                theirs.at(SCHEMA), ours.get(name).at(SCHEMA)))
                        .as(name)
                        .isEmpty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {properties: {maturity: null}}                        | .spec.maturity is pruned
            {required: [version]}                                 | .spec requires more
            {properties: {version: {type: integer}}}              | .spec.version has another type
            {properties: {version: {enum: [a]}}}                  | .spec.version allows fewer values
            {properties: {version: {default: a}}}                 | .spec.version has another default
            {properties: {version: {minLength: 1}}}               | .spec.version has the unknown keyword minLength
            {properties: {release: {maxLength: 19}}}              | .spec.release is shorter
            {properties: {release: {pattern: '^[\\w.]*$'}}}       | .spec.release has a narrower pattern
            {properties: {skips: {x-kubernetes-list-type: set}}}  | .spec.skips has another list type
            {properties: {cleanup: {x-kubernetes-preserve-unknown-fields: null}}} | .spec.cleanup.enabled is pruned
            """)
    void aNarrowedSchemaIsNoticed(String patch, String finding) throws IOException {
        JsonNode ours = ours("clusterserviceversions").at("/versions/0" + SCHEMA);
        CrdSchemaOverlay.merge(
                (ObjectNode) ours.at("/properties/spec"),
                Yaml.object("patch: " + patch).path("patch"));

        assertThat(SchemaComparison.narrowings(
                        upstream("clusterserviceversions").at("/versions/0" + SCHEMA), ours))
                .containsExactly(finding);
    }

    private static JsonNode surface(ObjectNode spec) {
        Map<String, JsonNode> versions = versions(spec);
        versions.values().forEach(version -> ((ObjectNode) version).remove("schema"));
        return spec.set("versions", Json.tree(versions));
    }

    private static Map<String, JsonNode> versions(JsonNode spec) {
        return Json.items(spec.path("versions"))
                .collect(Collectors.toMap(version -> version.path("name").asText(), version -> version));
    }

    private static ObjectNode ours(String plural) {
        return OlmCrds.all().stream()
                .map(crd -> crd.withObjectProperty("spec"))
                .filter(spec -> spec.at("/names/plural").asText().equals(plural))
                .findFirst()
                .orElseThrow();
    }

    private static ObjectNode upstream(String plural) throws IOException {
        String data = requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "JOLM_REFERENCE_DATA is not set");
        return Json.parse(Files.readString(Path.of(data, "reference", "crds", plural + ".json")))
                .withObjectProperty("spec");
    }
}
