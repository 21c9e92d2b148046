package dev.jolm.catalog.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalCatalogLoaderTest extends SourceFixture {
    private static final String PACKAGE_FILE = "packageName: a\nchannels: [{name: stable, currentCSV: v2.0.0}]";

    @Test
    void bundlesFromSeveralPathsFormOnePackageBesideOtherKindsOfSource() {
        Path first = bundle("1.0.0");
        Path second = bundle("2.0.0");
        Path file = write("c.json", """
                {"schema": "olm.package", "name": "c", "defaultChannel": "x"}
                {"schema": "olm.channel", "package": "c", "name": "x", "entries": [{"name": "c1"}]}
                {"schema": "olm.bundle", "package": "c", "name": "c1", "image": "r.io/c",
                 "properties": [{"type": "olm.package", "value": {"packageName": "c", "version": "1.0.0"}}]}
                """);

        CatalogLoadResult loaded =
                read(first, second, first, Fixtures.bundle(tree, "b", "1.0.0").getParent(), file);

        assertThat(loaded.problems()).isEmpty();
        assertThat(loaded.catalog().packages()).containsOnlyKeys("a", "b", "c");
        assertThat(stable(loaded)).containsExactly("v1.0.0", "v2.0.0<v1.0.0");
    }

    @Test
    void theFolderOfACatalogImageIsACatalogWhateverItLooksLike() {
        write("c/metadata/annotations.yaml", "{schema: olm.package, name: c, defaultChannel: x}");
        write("c/rest.json", """
                {"schema": "olm.channel", "package": "c", "name": "x", "entries": [{"name": "c1"}]}
                {"schema": "olm.bundle", "package": "c", "name": "c1", "image": "r.io/c",
                 "properties": [{"type": "olm.package", "value": {"packageName": "c", "version": "1.0.0"}}]}
                """);

        CatalogLoadResult loaded = LocalCatalogLoader.inspect(
                List.of(LocalCatalogInput.unpacked("r.io/catalog", tree, true)), options, spool, step -> {});

        assertThat(loaded.catalog().packages()).containsOnlyKeys("c");
    }

    @ParameterizedTest
    @CsvSource({"a/1/,a/2/", "a/1.,a/2."})
    void readsPackageManifestsWithAFolderForEachVersionOrFlat(String first, String second) {
        write("a/a.package.yaml", PACKAGE_FILE);
        write(first + "csv.yaml", Fixtures.csv("1.0.0"));
        write(second + "csv.yaml", Fixtures.csv("2.0.0", "replaces: v1.0.0", Fixtures.crdLine("owned", "Box")));
        write(second + "crd.yaml", Fixtures.crd("Box"));

        CatalogLoadResult loaded = read();

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded)).containsExactly("v1.0.0", "v2.0.0<v1.0.0");
        assertThat(loaded.catalog()
                        .find("a")
                        .orElseThrow()
                        .bundle("v2.0.0")
                        .orElseThrow()
                        .details()
                        .get()
                        .objects())
                .hasSize(2);
    }

    @Test
    void inAFlatFolderABrokenCsvCostsOnlyItself() {
        write("package.yaml", PACKAGE_FILE);
        write("1.yaml", Fixtures.csv("1.0.0", "a: b: c"));
        write("2.yaml", Fixtures.csv("2.0.0", "replaces: v1.0.0"));

        CatalogLoadResult loaded = read();

        assertThat(stable(loaded)).containsExactly("v2.0.0<v1.0.0");
        assertThat(loaded.errors()).singleElement().asString().contains("1.yaml:7");
    }

    @Test
    void readsOnlyWhatIsAskedForAndWhatThatNeeds() {
        Path wanted = bundle("1.0.0", Fixtures.crdLine("required", "Box"));
        Fixtures.write(wanted.resolve("metadata/dependencies.yaml"), """
                dependencies:
                - {type: olm.constraint, value: {any: {constraints: [{package: {packageName: named, versionRange: 1.0.0}}]}}}
                - {type: olm.label, value: {label: fast}}
                """);
        Fixtures.bundle(
                tree,
                "named",
                "1.0.0",
                "apiservicedefinitions: {required: [{group: api.io, kind: Scale, version: v1}]}");
        Fixtures.bundle(
                tree,
                "server",
                "1.0.0",
                "description: " + "long ".repeat(2000),
                "apiservicedefinitions: {owned: [{group: api.io, kind: Scale, version: v1}]}");
        Fixtures.write(Fixtures.bundle(tree, "boxes", "1.0.0").resolve("manifests/x.yaml"), Fixtures.crd("Box"));
        Fixtures.write(
                Fixtures.bundle(tree, "labelled", "1.0.0").resolve("metadata/properties.yaml"),
                "properties: [{type: olm.label, value: {label: fast}}]");
        Fixtures.bundle(tree, "fellow-user", "1.0.0", Fixtures.crdLine("required", "Box"));
        Fixtures.bundle(tree, "broken", "1.0.0", "a: b: c");

        options = options.only(List.of("a"));
        assertThat(read().catalog().packages()).containsOnlyKeys("a");

        options = options.withDependenciesOf(List.of("a"));
        CatalogLoadResult loaded = read();
        assertThat(loaded.catalog().packages()).containsOnlyKeys("a", "named", "server", "boxes", "labelled");
        assertThat(loaded.problems()).isEmpty();
    }

    @Test
    void linksToPackagesMakeATreeAndLoopsDoNoHarm(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(
                tree.resolve("a"), Fixtures.bundle(elsewhere, "a", "1.0.0").getParent());
        Files.createSymbolicLink(tree.resolve("loop"), tree);

        assertThat(read().problems()).isEmpty();
    }

    @Test
    void aPathThatDoesNotExistIsRefused() {
        assertRefused(tree.resolve("nowhere"), "nowhere: no such file or directory");
    }

    @Test
    void aFolderWithNoBundleIsRefused() {
        write("docs/notes.yaml", "a: b");
        assertRefused(tree, "contains no bundle");
    }

    @Test
    void brokenYamlInTheOnlyBundleIsRefused() {
        assertRefused(bundle("1.0.0", "a: b: c"), "manifests/csv.yaml:7: not valid YAML");
    }

    @Test
    void aBundleWithoutMetadataIsRefused() {
        write("manifests/csv.yaml", Fixtures.csv("1.0.0"));
        assertRefused(tree, "has no metadata/annotations.yaml");
    }

    @Test
    void aFileOfABundleIsRefused() {
        assertRefused(bundle("1.0.0").resolve("manifests/csv.yaml"), "specify its directory");
    }

    @Test
    void anUnknownPackageIsRefusedWithTheClosestFirst() {
        bundle("1.0.0");
        Fixtures.bundle(tree, "my-kafka", "1.0.0");
        options = options.only(List.of("kafka"));

        assertRefused(tree, "choose from my-kafka, a");
    }

    @Test
    void aBrokenPackageThatWasAskedForIsRefused() {
        bundle("1.0.0");
        Fixtures.bundle(tree, "b", "1.0.0", "a: b: c");
        options = options.only(List.of("a", "b"));

        assertRefused(tree, "b/1.0.0/manifests/csv.yaml:7");
    }

    private void assertRefused(Path path, String message) {
        assertThatThrownBy(() -> read(path)).isInstanceOf(InputException.class).hasMessageContaining(message);
    }
}
