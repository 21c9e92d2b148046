package dev.jolm.catalog.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A catalog and a bundle as sources. */
class AddReleaseTest extends SourceFixture {
    private Path publish(Path... bundles) {
        return write(read(bundles), "published");
    }

    private Path write(CatalogLoadResult loaded, String name) {
        Path out = tree.resolve(name);
        new CatalogWriter(CatalogWriter.Format.json, BundleImageTemplate.NONE).write(loaded, out, step -> {});
        return out;
    }

    private Path ranged(String version, String range, String... spec) {
        Path root = bundle(version);
        Fixtures.write(
                root.resolve("manifests/csv.yaml"),
                Fixtures.csv(version, spec)
                        .replace("metadata:", "metadata:\n  annotations: {olm.skipRange: '" + range + "'}"));
        return root;
    }

    private static CatalogPackage found(CatalogLoadResult loaded) {
        return loaded.catalog().find("a").orElseThrow();
    }

    private void assertSameAsFromAllBundles(Path catalog, Path... added) {
        CatalogLoadResult loaded =
                read(Stream.concat(Stream.of(catalog), Stream.of(added)).toArray(Path[]::new));

        assertThat(loaded.problems()).isEmpty();
        assertThat(write(loaded, "added").resolve("a/catalog.json"))
                .hasSameTextualContentAs(write(read(tree.resolve("a")), "whole").resolve("a/catalog.json"));
    }

    @Test
    void aReleaseWithoutEdgesReplacesTheHead() {
        assertSameAsFromAllBundles(
                publish(bundle("1.0.0"), bundle("1.1.0", "description: Old")),
                bundle("2.0.0", "description: New"),
                ranged("1.2.0", "<1.2.0", "description: Between"));
    }

    @Test
    void aReleaseKeepsTheEdgesThatItDeclares() {
        assertSameAsFromAllBundles(
                publish(bundle("1.0.0"), bundle("1.1.0", "replaces: v1.0.0")),
                ranged("1.2.0", "<1.0.0", "replaces: v1.0.0", "skips: [v1.1.0]"));
    }

    @Test
    void aBackportGoesBetweenItsNeighbours() {
        assertThat(stable(read(bundle("1.0.1"), publish(bundle("1.0.0"), bundle("1.1.0")))))
                .containsExactlyInAnyOrder("v1.0.0", "v1.0.1<v1.0.0", "v1.1.0<v1.0.1");
    }

    @Test
    void skippingTheHeadStrandsNothing() {
        Path catalog =
                publish(bundle("1.0.0"), bundle("1.1.0"), bundle("1.2.0", "replaces: v1.0.0", "skips: [v1.1.0]"));

        CatalogLoadResult loaded = read(catalog, bundle("1.3.0", "skips: [v1.2.0]"));

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded)).contains("v1.3.0<v1.0.0[v1.2.0, v1.1.0]");
    }

    @Test
    void skipPatchSkipsTheLowerPatches() {
        options = options.withMode(UpgradeGraphMode.SEMVER_SKIPPATCH);
        Path catalog = publish(bundle("1.0.0"), bundle("1.0.2"), bundle("1.1.0"));

        CatalogLoadResult loaded = read(catalog, bundle("1.1.1"), bundle("1.0.1"));

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded)).contains("v1.0.2[v1.0.0, v1.0.1]", "v1.1.1<v1.0.2[v1.1.0]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1.0.0 | v2.0.0<v1.1.0 | which is not the installable release before it, so in channel stable it replaces v1.1.0
            v1.5.0 | v2.0.0<v1.1.0[v1.5.0] | which is not in the catalog, so in channel stable it replaces v1.1.0
            v2.0.0 | v2.0.0<v1.1.0 | so in channel stable it replaces v1.1.0
            """)
    void aReleaseThatMissesTheHeadStillFollowsIt(String replaces, String edge, String warning) {
        CatalogLoadResult loaded =
                read(publish(bundle("1.0.0"), bundle("1.1.0")), bundle("2.0.0", "replaces: " + replaces));

        assertThat(stable(loaded)).containsExactly("v1.0.0", "v1.1.0<v1.0.0", edge);
        assertThat(loaded.problems()).singleElement().asString().contains(warning);
    }

    @Test
    void aChannelGainsWhatItsNewHeadReachesAndTheNewestReleaseChoosesTheDefault() {
        Path catalog =
                publish(bundle("1.0.0"), Fixtures.channels(bundle("1.1.0", "replaces: v1.0.0"), "fast", "stable"));

        CatalogLoadResult loaded =
                read(catalog, Fixtures.channels(bundle("2.0.0", "replaces: v1.1.0"), "stable,next", "next"));

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded)).containsExactly("v1.0.0", "v1.1.0<v1.0.0", "v2.0.0<v1.1.0");
        assertThat(Fixtures.edges(loaded, "a", "next")).isEqualTo(stable(loaded));
        assertThat(Fixtures.edges(loaded, "a", "fast")).hasSize(2);
        assertThat(defaultChannel(loaded)).isEqualTo("next");
        assertThat(defaultChannel(read(catalog, Fixtures.channels(bundle("1.0.1"), "old", "old"))))
                .isEqualTo("stable");
    }

    @Test
    void theSameReleaseAgainChangesNothingButCanJoinAChannel() {
        Path second = bundle("1.1.0");
        Path catalog = publish(bundle("1.0.0"), second);
        assertSameAsFromAllBundles(catalog, second);

        CatalogLoadResult promoted = read(catalog, Fixtures.channels(second, "fast", ""));
        assertThat(Fixtures.edges(promoted, "a", "fast")).containsExactly("v1.1.0");
        assertThat(stable(promoted)).containsExactly("v1.0.0", "v1.1.0<v1.0.0");
    }

    @Test
    void aChangedReleaseTakesThePlaceAndTheDeprecationOfThePublishedOne() {
        Path catalog = publish(bundle("1.0.0"), bundle("1.1.0"));
        write(
                "published/a/old.yaml",
                "{schema: olm.deprecations, package: a, entries: [{reference: {schema: olm.bundle, name: v1.1.0}, message: Old}]}");

        CatalogLoadResult loaded = read(catalog, ranged("1.1.0", "<1.1.0"));

        assertThat(loaded.problems()).singleElement().asString().contains("takes the place", "v1.1.0 changed");
        assertThat(found(loaded).channel("stable").orElseThrow().head())
                .isEqualTo(new Channel.Entry("v1.1.0", "v1.0.0", List.of(), "<1.1.0"));
        Bundle changed = found(loaded).bundle("v1.1.0").orElseThrow();
        assertThat(changed.deprecation()).isEqualTo("Old");
        assertThat(changed.details().get().objects().toString()).contains("olm.skipRange");
    }

    @Test
    void aBundleThatCannotBeAddedStopsTheCommand() {
        Path catalog = publish(bundle("1.0.0"));
        Path renamed = bundle("1.0.1");
        Fixtures.write(
                renamed.resolve("manifests/csv.yaml"), Fixtures.csv("1.0.0").replace("v1.0.0", "other"));

        assertThatThrownBy(() -> read(catalog, renamed)).hasMessageContaining("which v1.0.0 already has");
        assertThatThrownBy(() -> read(catalog, bundle("2.0.0", "a: b: c"))).hasMessageContaining("not valid YAML");
    }
}
