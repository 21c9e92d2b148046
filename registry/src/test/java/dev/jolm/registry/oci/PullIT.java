package dev.jolm.registry.oci;

import static dev.jolm.registry.oci.Samples.csvName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.RegistryException;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import dev.jolm.testkit.TestImageLayerBuilder.Compression;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pulls from a real registry that asks for nothing. */
class PullIT {
    static LocalRegistry registry;

    @TempDir
    Path cache;

    final DiskSpool spool = DiskSpool.temporary();
    ImageClient images;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void create() {
        images = new ImageClient(RegistrySettings.of(cache));
    }

    @AfterEach
    void close() {
        spool.close();
    }

    @ParameterizedTest
    @EnumSource
    void pullsABundleInEachCompression(Compression compression) {
        TestImage image = TestImage.of(
                Map.of(),
                Samples.bundleLayer("a.v1")
                        .file("manifests/more.yaml", "{kind: Service}\n---\n{kind: Secret}")
                        .compressed(compression));
        registry.push("bundle:" + compression, image);

        PulledBundle pulled = images.bundle(
                ImageReference.parse(registry.address() + "/bundle:" + compression), RegistryCredentials.NONE);

        assertThat(pulled.digest()).isEqualTo(image.digest());
        assertThat(pulled.manifests().objects())
                .extracting(object -> object.path("kind").asText())
                .containsExactly("ClusterServiceVersion", "Service", "Secret");
    }

    @Test
    void readsIndexesAndDockerManifests() {
        assertThat(csvName(
                        images,
                        registry.push(
                                "oci:index",
                                TestImage.index(Map.of(
                                        "darwin/arm64",
                                        Samples.bundle("other"),
                                        "linux/amd64",
                                        Samples.bundle("linux"))))))
                .isEqualTo("linux");
        assertThat(csvName(
                        images,
                        registry.push(
                                "docker:list",
                                TestImage.index(Map.of(
                                                "linux/s390x",
                                                Samples.bundle("docker").asDocker()))
                                        .asDocker())))
                .isEqualTo("docker");
    }

    @Test
    void followsATagAsItMoves() {
        var tag = ImageReference.parse(registry.address() + "/moving:latest");
        for (String name : List.of("first", "second")) {
            TestImage image = TestImage.catalog(Samples.catalog(name));
            registry.push("moving:latest", image);
            assertThat(images.digest(tag, RegistryCredentials.NONE)).isEqualTo(image.digest());
            assertThat(packages(tag.toString(), "")).containsExactly(name);
        }
    }

    @Test
    void takesTheCatalogFromItsLabelElseFromTheGivenFolder() {
        var layer = new TestImageLayerBuilder()
                .file("configs/a.yaml", Samples.catalog("labelled"))
                .file("other/b.yaml", Samples.catalog("given"));
        assertThat(packages(registry.push("where:label", TestImage.of(TestImage.CATALOG_LABELS, layer)), "/other"))
                .containsExactly("labelled");
        String unlabelled = registry.push("where:none", TestImage.of(Map.of(), layer));
        assertThat(packages(unlabelled, "/other/")).containsExactly("given");
        assertThatThrownBy(() -> packages(unlabelled, ""))
                .isInstanceOf(NoCatalogException.class)
                .hasMessageContaining("does not have the label");
        assertThatThrownBy(() -> packages(unlabelled, "/absent"))
                .isInstanceOf(NoCatalogException.class)
                .hasMessageContaining("has no directory /absent");
    }

    @Test
    void takesManifestsFromTheFolderThatTheAnnotationsName() {
        var layer = new TestImageLayerBuilder()
                .file("deploy/csv.yaml", Samples.csv("moved"))
                .file(
                        "metadata/annotations.yaml",
                        "annotations: {" + ImageContentReader.MANIFESTS_LABEL + ": deploy/}");
        assertThat(csvName(images, registry.push("moved:1", TestImage.of(Map.of(), layer))))
                .isEqualTo("moved");
    }

    @Test
    void explainsImagesOfTheWrongKind() {
        String sqlite = registry.push(
                "kind:sqlite",
                TestImage.of(
                        Map.of("operators.operatorframework.io.index.database.v1", "/index.db"),
                        new TestImageLayerBuilder().file("index.db", "")));
        assertThatThrownBy(() -> packages(sqlite, ""))
                .isInstanceOf(NoCatalogException.class)
                .hasMessageContaining("is an SQLite index");
        String catalog = registry.push("kind:catalog", TestImage.catalog(Samples.catalog("a")));
        assertThatThrownBy(() -> csvName(images, catalog)).hasMessageContaining("it is a catalog, not a bundle");
    }

    @Test
    void namesABrokenFileAsTheImageDoes() {
        String image = registry.push("broken:1", TestImage.catalog("schema: [unclosed"));
        assertThatThrownBy(() -> packages(image, ""))
                .isInstanceOf(RegistryException.class)
                .hasMessageStartingWith("cannot read " + image + ": /configs/catalog.yaml:1: not valid YAML");
    }

    @Test
    void passesOnTheRegistrysOwnError() {
        String image = registry.address() + "/absent:1";
        assertThatThrownBy(() -> images.digest(ImageReference.parse(image), RegistryCredentials.NONE))
                .hasMessage(
                        "cannot pull " + image
                                + ": the registry returned 404 (MANIFEST_UNKNOWN: manifest unknown); check the image's name and its tag or digest");
    }

    @Test
    void refusesALayerWithAPathThatLeadsOut() {
        String image = registry.push(
                "escape:1", TestImage.of(Map.of(), Samples.bundleLayer("a").file("manifests/../../escaped", "x")));
        assertThatThrownBy(() -> csvName(images, image))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("\"manifests/../../escaped\", which points outside the image");
        assertThat(cache.resolve("unpacking")).isEmptyDirectory();
    }

    @Test
    void pullsABundleOfTenMegabytes() {
        String big = "{kind: ConfigMap, data: {a: " + "x".repeat(10 << 20) + "}}";
        var image = ImageReference.parse(registry.push(
                "big:1", TestImage.of(Map.of(), Samples.bundleLayer("a").file("manifests/big.yaml", big))));
        assertThat(images.bundle(image, RegistryCredentials.NONE)
                        .manifests()
                        .others()
                        .get(0)
                        .json()
                        .at("/data/a")
                        .asText())
                .hasSize(10 << 20);
    }

    @Test
    void pullsFromMirrorsInOrderAndNeverFromTheOrigin() {
        registry.push("copies/b/bundle:1", Samples.bundle("mirrored"));
        try (var origin = FaultInjectingRegistryProxy.before(registry)) {
            List<RegistryMirror> mirrors = Stream.of("/copies/a", "/copies/b")
                    .map(path -> RegistryMirror.parse(origin.address() + "/team=" + registry.address() + path))
                    .toList();
            var mirrored =
                    new ImageClient(new RegistrySettings(cache, 1 << 20, List.of(), List.of(), mirrors, Map.of()));

            assertThat(csvName(mirrored, origin.address() + "/team/bundle:1")).isEqualTo("mirrored");
            assertThatThrownBy(() -> csvName(mirrored, origin.address() + "/team/bundle:2"))
                    .hasMessageContainingAll(
                            "at the mirror " + registry.address() + "/copies/a/bundle, ",
                            "/copies/b/bundle, the registry returned 404");
            assertThat(origin.calls()).isEmpty();
        }
    }

    private Set<String> packages(String image, String catalogDir) {
        return images.catalog(ImageReference.parse(image), RegistryCredentials.NONE, catalogDir, spool)
                .catalog()
                .packages()
                .keySet();
    }
}
