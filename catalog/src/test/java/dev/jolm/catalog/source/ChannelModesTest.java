package dev.jolm.catalog.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelModesTest extends SourceFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            updateGraph: replaces-mode     | v1.0.0 v1.1.1<v1.0.0
            updateGraph: semver-mode       | v1.0.0 v1.1.0<v1.0.0 v1.1.1<v1.1.0
            updateGraph: semver-skippatch  | v1.0.0 v1.1.0 v1.1.1<v1.0.0[v1.1.0]
            'fbc: {enabled: true}'         | v1.0.0 v1.1.0<v1.0.0 v1.1.1<v1.1.0
            reviewers: []                  | v1.0.0 v1.1.1<v1.0.0
            """)
    void theSettingsFileChoosesTheMode(String settings, String edges) {
        bundle("1.0.0");
        bundle("1.1.0");
        bundle("1.1.1", "replaces: v1.0.0");
        write("a/ci.yaml", settings);

        assertThat(String.join(" ", stable(read()))).isEqualTo(edges);
    }

    @Test
    void theOptionCountsOnlyWhereTheSettingsSayNothing() {
        bundle("1.0.0");
        bundle("1.0.1");
        assertThat(stable(read())).containsExactly("v1.0.0", "v1.0.1<v1.0.0");

        options = options.withMode(UpgradeGraphMode.SEMVER_SKIPPATCH);
        assertThat(stable(read())).containsExactly("v1.0.0", "v1.0.1[v1.0.0]");

        write("a/ci.yaml", "updateGraph: replaces-mode");
        CatalogLoadResult loaded = read();
        assertThat(stable(loaded)).containsExactly("v1.0.1");
        assertThat(loaded.problems()).singleElement().asString().contains("not reachable in any channel: v1.0.0");
    }

    @Test
    void aChannelHoldsWhatItsHeadReachesEvenIfThatListsAnother() {
        Fixtures.channels(bundle("1.0.0"), "alpha", "alpha");
        Fixtures.channels(bundle("1.0.1"), "alpha", "alpha");
        Fixtures.channels(bundle("2.0.0", "replaces: v1.0.0", "skips: [v1.0.1, v0.1.0]"), "stable", "stable");

        CatalogLoadResult loaded = read();

        assertThat(stable(loaded)).containsExactly("v1.0.0", "v1.0.1", "v2.0.0<v1.0.0[v1.0.1, v0.1.0]");
        assertThat(defaultChannel(loaded)).isEqualTo("stable");
        assertThat(loaded.problems()).isEmpty();
    }

    @Test
    void theGraphIsMendedAroundABrokenBundle() {
        bundle("1.0.0");
        bundle("2.0.0", "replaces: [");
        bundle("3.0.0", "replaces: v2.0.0");

        CatalogLoadResult loaded = read();

        assertThat(stable(loaded)).containsExactly("v1.0.0", "v3.0.0<v1.0.0[v2.0.0]");
        assertThat(loaded.errors())
                .singleElement()
                .asString()
                .contains("2.0.0/manifests/csv.yaml:8: package a: not valid YAML");
        assertThat(loaded.problems()).last().asString().contains("so it replaces v1.0.0 instead");
    }

    @Test
    void aLoneBundleKeepsItsEdgeToAnAbsentOne() {
        CatalogLoadResult loaded = read(bundle("2.0.0", "replaces: v1.0.0"));

        assertThat(stable(loaded)).containsExactly("v2.0.0<v1.0.0");
        assertThat(loaded.problems()).extracting(CatalogProblem::level).containsExactly(CatalogProblem.Level.WARNING);
    }

    @Test
    void aSkippedLinkOfTheChainIsBridged() {
        bundle("1.0.0");
        bundle("2.0.0", "replaces: v1.0.0");
        bundle("3.0.0", "replaces: v2.0.0", "skips: [v2.0.0]");

        assertThat(stable(read())).containsExactly("v1.0.0", "v2.0.0<v1.0.0", "v3.0.0<v1.0.0[v2.0.0]");
    }

    @Test
    void ofTwoBundlesWithOneNameTheOneInItsOwnFolderStays() {
        Fixtures.write(bundle("1.0.0").resolve("manifests/csv.yaml"), Fixtures.csv("2.0.0"));
        bundle("2.0.0");

        assertThat(read().errors())
                .singleElement()
                .asString()
                .containsSubsequence("a/1.0.0/", "the name v2.0.0 is also used by", "a/2.0.0/");
    }

    @Test
    void aMissingDefaultChannelIsReplacedWithAWarning() {
        Fixtures.channels(bundle("1.0.0"), "alpha,beta", "beta");
        Fixtures.channels(bundle("2.0.0"), "alpha", "stable");

        CatalogLoadResult loaded = read();

        assertThat(defaultChannel(loaded)).isEqualTo("beta");
        assertThat(loaded.problems()).singleElement().asString().contains("no bundle is in the default channel stable");
    }

    @Test
    void whateverEdgesCsvsDeclareThePackageIsValid() {
        var random = new Random(1);
        Supplier<String> anyName = () -> "v" + random.nextInt(7) + ".0.0";
        options = options.withMode(UpgradeGraphMode.REPLACES);
        for (int round = 0; round < 150; round++) {
            for (int major = 1; major <= 5; major++) {
                String skips = Stream.generate(anyName).limit(random.nextInt(3)).collect(joining(","));
                Path bundle = bundle(major + ".0.0", "replaces: " + anyName.get(), "skips: [" + skips + "]");
                Fixtures.channels(bundle, random.nextBoolean() ? "stable" : "fast", "");
            }
            assertThat(read().errors()).as("round %d", round).isEmpty();
        }
    }
}
