package dev.jolm.catalog.fbc;

import static dev.jolm.catalog.Fixtures.write;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.source.LocalCatalogLoader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CatalogWriterTest {
    @TempDir
    Path tree;

    @TempDir
    Path out;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private CatalogWriter.Outcome build(Path source, CatalogWriter.Format format, BundleImageTemplate images) {
        CatalogLoadResult loaded =
                LocalCatalogLoader.read(List.of(source), LocalCatalogLoader.Options.DEFAULT, spool, step -> {});
        return new CatalogWriter(format, images).write(loaded, out, step -> {});
    }

    private CatalogWriter.Outcome build(Path source) {
        return build(source, CatalogWriter.Format.json, BundleImageTemplate.NONE);
    }

    @ParameterizedTest
    @EnumSource
    void losesNothingOfACatalog(CatalogWriter.Format format) {
        Path source = write(tree.resolve("catalog.yaml"), FileBasedCatalogReaderTest.VALID);

        build(source, format, BundleImageTemplate.NONE);

        List<JsonNode> written = Yaml.read(out.resolve("a/catalog." + format)).stream()
                .map(YamlDocument::json)
                .toList();
        assertThat(written)
                .usingElementComparator(comparing(CatalogWriterTest::inAnyOrder))
                .containsExactlyElementsOf(
                        Yaml.read(source).stream().map(YamlDocument::json).toList());
    }

    @Test
    void writesNoManifestThatItCouldNotReadAgain() {
        Path manifest = Fixtures.bundle(tree, "a", "1.0.0").resolve("manifests/big.json");
        String configMap =
                "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\"name\": \"big\"}, \"data\": {\"a\": \"%s\"}}";
        write(manifest, configMap.formatted("x".repeat(8_999_000)));
        build(tree);

        write(manifest, configMap.formatted("x".repeat(9_000_000)));
        assertThatThrownBy(() -> build(tree))
                .hasMessageContainingAll("ConfigMap big", "publish the bundle as an image");

        assertThat(FileBasedCatalogReader.read(out, spool).catalog().packages()).containsOnlyKeys("a");
    }

    private static String inAnyOrder(JsonNode blob) {
        ObjectNode copy = blob.deepCopy();
        List<String> entries =
                Json.items(blob.path("entries")).map(Json::canonical).sorted().toList();
        return Json.canonical(copy.without("entries")) + entries;
    }

    @Test
    void carriesManifestsAndGivesTheSameBytesFromItsOwnOutput() throws IOException {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0");
        write(bundle.resolve("manifests/crd.yaml"), Fixtures.crd("Box"));
        build(tree);
        String first = Files.readString(out.resolve("a/catalog.json"));

        build(out);

        CatalogLoadResult written = FileBasedCatalogReader.read(out, spool);
        assertThat(out.resolve("a/catalog.json")).hasContent(first);
        assertThat(written.problems()).isEmpty();
        assertThat(written.catalog()
                        .find("a")
                        .orElseThrow()
                        .bundle("v1.0.0")
                        .orElseThrow()
                        .details()
                        .get()
                        .objects())
                .isEqualTo(BundleManifestReader.read(bundle, "a").objects());
    }

    @Test
    void anImageTemplateSwapsManifestsForMetadata() {
        Fixtures.bundle(tree, "a", "1.0.0+7", "description: The A.", "minKubeVersion: 1.30.0");

        build(tree, CatalogWriter.Format.yaml, BundleImageTemplate.parse("r.io/{package}:v{version}"));

        assertThat(out.resolve("a/catalog.yaml")).hasContent("""
                ---
                schema: olm.package
                name: a
                defaultChannel: stable
                description: The A.
                ---
                schema: olm.channel
                name: stable
                package: a
                entries:
                - name: v1.0.0+7
                ---
                schema: olm.bundle
                name: v1.0.0+7
                package: a
                image: r.io/a:v1.0.0_7
                properties:
                - type: olm.package
                  value:
                    packageName: a
                    version: 1.0.0+7
                - type: olm.csv.metadata
                  value:
                    description: The A.
                    minKubeVersion: 1.30.0
                relatedImages:
                - name: ""
                  image: r.io/a:v1.0.0_7
                """);
    }

    @Test
    void refusesATemplateThatGivesTwoBundlesOneImage() {
        Fixtures.bundle(tree, "a", "1.0.0");
        Fixtures.bundle(tree, "b", "1.0.0");

        assertThatThrownBy(() -> build(tree, CatalogWriter.Format.json, BundleImageTemplate.parse("r.io/x:{version}")))
                .hasMessageContaining("add {package}");
        assertThatThrownBy(() -> BundleImageTemplate.parse("r.io/{pkg}:{version}"))
                .hasMessageContaining("as placeholders");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void removesOnlyWhatItWroteEarlier() {
        Fixtures.bundle(tree, "a", "1.0.0");
        Fixtures.bundle(tree, "b", "1.0.0");
        Fixtures.bundle(tree, "c", "1.0.0");
        write(out.resolve(".indexignore"), "*.md\n");
        write(out.resolve("README.md"), "mine");
        build(tree);
        write(out.resolve("c/catalog.json"), "edited");

        CatalogWriter.Outcome outcome = build(tree.resolve("a"));

        assertThat(outcome).isEqualTo(new CatalogWriter.Outcome(List.of("b/catalog.json"), List.of("c/catalog.json")));
        assertThat(out.resolve("b")).doesNotExist();
        assertThat(out.resolve("c/catalog.json")).hasContent("edited");
        assertThat(out.resolve("README.md")).hasContent("mine");
        assertThat(out.resolve(".indexignore")).content().startsWith("*.md\n");
    }

    @Test
    void writesNothingThatAForeignFileAlreadyDefines() {
        write(out.resolve("a/mine.yaml"), FileBasedCatalogReaderTest.VALID);

        assertThatThrownBy(() -> build(out)).hasMessageContainingAll("mine.yaml:", "olm.package a second time");
        assertThat(out.resolve("a").toFile().list()).containsExactly("mine.yaml");
    }

    @Test
    void writesNothingIfAForeignFileIsInTheWay() {
        Fixtures.bundle(tree, "a", "1.0.0");
        Fixtures.bundle(tree, "b", "1.0.0");
        write(out.resolve("b/catalog.json"), "mine");

        assertThatThrownBy(() -> build(tree))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("b/catalog.json: would be overwritten");
        assertThat(out.toFile().list()).containsExactly("b");
        assertThat(out.resolve("b/catalog.json")).hasContent("mine");
    }
}
