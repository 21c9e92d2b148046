package dev.jolm.catalog.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.Fixtures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConfigMapCatalogReaderTest extends SourceFixture {
    private final Map<String, String> data = new HashMap<>(Map.of(
            "customResourceDefinitions",
                    list(
                            Fixtures.crd("Box") + "  conversion: {webhook: {conversionReviewVersions: [v1]}}",
                            Fixtures.crd("Lid")),
            "clusterServiceVersions",
                    list(
                            Fixtures.csv("1.0.0", Fixtures.crdLine("owned", "Box")),
                            Fixtures.csv("2.0.0", "replaces: v1.0.0"),
                            Fixtures.csv("3.0.0", Fixtures.crdLine("required", "Box"))),
            "packages", """
                    - {packageName: a, channels: [{name: stable, currentCSV: v2.0.0}]}
                    - {packageName: b, channels: [{name: beta, currentCSV: v3.0.0}]}
                    """));

    private static String list(String... items) {
        return Stream.of(items).map(item -> "-" + item.indent(2).substring(1)).collect(joining());
    }

    private CatalogLoadResult readData() {
        return ConfigMapCatalogReader.read(data, "ConfigMap ns/c", spool);
    }

    @Test
    void eachPackageGetsTheCsvsThatItReachesWithTheirCrds() {
        CatalogLoadResult loaded = readData();

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded)).containsExactly("v1.0.0", "v2.0.0<v1.0.0");
        List<ObjectNode> objects = loaded.catalog()
                .find("a")
                .orElseThrow()
                .bundle("v1.0.0")
                .orElseThrow()
                .details()
                .get()
                .objects();
        assertThat(objects)
                .hasSize(2)
                .last()
                .matches(crd -> crd.at("/spec/conversion").has("webhook"));
        assertThat(Fixtures.properties(loaded.catalog()
                        .find("b")
                        .orElseThrow()
                        .bundle("v3.0.0")
                        .orElseThrow()))
                .containsExactly(
                        "olm.gvk.required {group:example.com,kind:Box,version:v1}",
                        "olm.package {packageName:b,version:3.0.0}");
    }

    @Test
    void aCrdGivenTwiceCostsTheBundleThatOwnsIt() {
        data.put("customResourceDefinitions", list(Fixtures.crd("Box"), Fixtures.crd("Box")));

        CatalogLoadResult loaded = readData();

        assertThat(stable(loaded)).containsExactly("v2.0.0<v1.0.0");
        assertThat(loaded.errors())
                .singleElement()
                .asString()
                .contains("ConfigMap ns/c data.customResourceDefinitions:8", "is defined twice");
    }

    @Test
    void aMissingHeadCostsItsPackage() {
        data.computeIfPresent("packages", (key, text) -> text.replace("v3.0.0", "v4.0.0"));

        CatalogLoadResult loaded = readData();

        assertThat(loaded.catalog().packages()).containsOnlyKeys("a");
        assertThat(loaded.errors()).singleElement().asString().contains("currentCSV v4.0.0 of channel beta is missing");
    }

    @Test
    void aPackageNameMayHaveCapitals() {
        data.computeIfPresent("packages", (key, text) -> text.replace("packageName: b", "packageName: PackageB"));

        assertThat(readWithWarning("lower-case letters").catalog().packages()).containsOnlyKeys("a", "PackageB");
    }

    @Test
    void ofAPackageThatIsListedTwiceTheLastCounts() {
        data.merge("packages", "- {packageName: a, channels: [{name: stable, currentCSV: v1.0.0}]}", String::concat);

        assertThat(stable(readWithWarning("listed again at ConfigMap ns/c data.packages:3")))
                .containsExactly("v1.0.0");
    }

    @Test
    void aCsvMayReplaceOneOfAnotherPackageWithItsVersion() {
        data.put(
                "clusterServiceVersions",
                list(
                        Fixtures.csv("2.0.0"),
                        Fixtures.csv("2.0.0", "replaces: v2.0.0").replace("name: v2.0.0", "name: v3.0.0")));

        CatalogLoadResult loaded = readWithWarning("both have version 2.0.0");

        assertThat(stable(loaded)).containsExactly("v2.0.0");
        assertThat(Fixtures.edges(loaded, "b", "beta")).containsExactly("v2.0.0", "v3.0.0<v2.0.0");
    }

    private CatalogLoadResult readWithWarning(String message) {
        CatalogLoadResult loaded = readData();
        assertThat(loaded.errors()).isEmpty();
        assertThat(loaded.problems()).singleElement().asString().contains(message);
        return loaded;
    }

    @Test
    void everyKeyIsRequired() {
        data.remove("packages");

        assertThatThrownBy(this::readData).hasMessage("ConfigMap ns/c has no data.packages; add it, as a YAML list");
    }
}
