package dev.jolm.catalog.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.channels.UpgradeGraphMode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sources that are cut with {@code PACKAGE@RANGE}. */
class VersionRangeSelectionTest extends SourceFixture {
    private CatalogLoadResult cut(String... selection) {
        options = options.withDependenciesOf(List.of(selection));
        return read();
    }

    private void releases(String... versions) {
        Stream.of(versions).forEach(this::bundle);
    }

    @Test
    void theOldestKeptReleaseStillReplacesItsPredecessor() {
        releases("1.0.0", "1.1.0", "1.2.0", "2.0.0");

        CatalogLoadResult loaded = cut("a@>=1.1 <2");

        assertThat(stable(loaded)).containsExactly("v1.1.0<v1.0.0", "v1.2.0<v1.1.0");
        assertThat(loaded.problems()).isEmpty();
    }

    @Test
    void aStarKeepsTheOtherPackages() {
        releases("1.0.0", "1.1.0");
        Fixtures.bundle(tree, "b", "1.1.0");

        CatalogLoadResult loaded = cut("*", "a@!=1.1.0");

        assertThat(loaded.catalog().packages()).containsOnlyKeys("a", "b");
        assertThat(stable(loaded)).containsExactly("v1.0.0");
        assertThatThrownBy(() -> cut("*", "c@1")).hasMessageContaining("there is no package c");
    }

    @Test
    void aBrokenBundleOutsideTheRangeIsNoProblem() {
        Fixtures.write(
                bundle("1.0.0").resolve("metadata/dependencies.yaml"), "dependencies: [{type: olm.package, value: 3}]");
        releases("1.1.0");

        assertThat(cut("a@1.1").problems()).isEmpty();
        assertThat(cut("a@1").errors()).isNotEmpty();
    }

    @Test
    void withdrawingAReleaseKeepsPrereleases() {
        releases("1.0.0", "1.1.0", "1.2.0", "1.3.0-rc.1");

        assertThat(cut("a@!=1.1.0 !=1.2.0").catalog().find("a").orElseThrow().bundles())
                .containsOnlyKeys("v1.0.0", "v1.3.0-rc.1");
    }

    @Test
    void aGapIsBridgedWithAWarning() {
        releases("1.0.0", "1.1.0", "1.2.0");

        CatalogLoadResult loaded = cut("a@1.0", "a@1.2");

        assertThat(stable(loaded)).containsExactly("v1.0.0", "v1.2.0<v1.0.0[v1.1.0]");
        assertThat(loaded.problems()).singleElement().asString().contains("did not declare: v1.0.0 to v1.2.0");
        assertThat(stable(cut("a@1.0", "a"))).hasSize(3);
    }

    @Test
    void aReleaseThatOnlyTheRemovedHeadSkippedBecomesTheHead() {
        options = options.withMode(UpgradeGraphMode.SEMVER_SKIPPATCH);
        releases("1.0.0", "1.1.0", "1.1.1", "1.1.2");

        assertThat(stable(cut("a@<1.1.2"))).containsExactly("v1.0.0", "v1.1.0", "v1.1.1<v1.0.0[v1.1.0]");
    }

    @Test
    void whatIsRemovedTakesItsChannelsNoticesAndProblemsAlong() {
        write("catalog.yaml", """
                {schema: olm.package, name: a, defaultChannel: old}
                ---
                {schema: olm.channel, package: a, name: old, entries: [{name: v1}]}
                ---
                {schema: olm.channel, package: a, name: stable, entries: [{name: v1}, {name: v2, replaces: v1}]}
                ---
                {schema: olm.bundle, package: a, name: v1, image: 'oci://r.io/a:1',
                 properties: [{type: olm.package, value: {packageName: a, version: 1.0.0}}]}
                ---
                {schema: olm.bundle, package: a, name: v2, image: 'r.io/a:2',
                 properties: [{type: olm.package, value: {packageName: a, version: 2.0.0}}]}
                ---
                schema: olm.deprecations
                package: a
                entries:
                - {reference: {schema: olm.channel, name: old}, message: Gone}
                - {reference: {schema: olm.bundle, name: v1}, message: Gone}
                - {reference: {schema: olm.bundle, name: v2}, message: Kept}
                """);

        CatalogLoadResult loaded = cut("a@2").strict();

        CatalogPackage found = loaded.catalog().find("a").orElseThrow();
        assertThat(found.channels()).containsOnlyKeys("stable");
        assertThat(found.bundles().values()).extracting(Bundle::deprecation).containsExactly("Kept");
        assertThat(loaded.problems()).singleElement().asString().contains("so stable is the default");
        assertThat(cut("a@1").strict().errors()).singleElement().asString().contains("oci://r.io/a:1");
    }

    @Test
    void onlyTheKeptReleasesBringTheirDependencies() {
        requires(bundle("1.0.0"), "old", "1.0.0");
        requires(bundle("2.0.0"), "b", "2.0.0");
        Fixtures.bundle(tree, "old", "1.0.0");
        Fixtures.bundle(tree, "b", "1.0.0");
        Fixtures.bundle(tree, "b", "2.0.0");

        CatalogLoadResult loaded = cut("a@2");

        assertThat(loaded.catalog().packages()).containsOnlyKeys("a", "b");
        assertThat(loaded.problems()).isEmpty();
        assertThat(cut("a@2", "b@1").problems()).singleElement().asString().contains("widen the range of b");
    }

    private static void requires(Path bundle, String name, String version) {
        Fixtures.write(
                bundle.resolve("metadata/dependencies.yaml"),
                "dependencies: [{type: olm.package, value: {packageName: %s, version: %s}}]".formatted(name, version));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a@3 | has no release in "3"; its versions are 2.0.0, 1.0.0
            a@latest | "a@latest" has neither a version nor a range
            a@ | has neither a version nor a range
            @1 | names no package
            *@1 | names no package
            b@1 | there is no package b
            """)
    void aSelectionThatMatchesNothingIsRefused(String selection, String message) {
        releases("1.0.0", "2.0.0");

        assertThatThrownBy(() -> cut(selection))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
