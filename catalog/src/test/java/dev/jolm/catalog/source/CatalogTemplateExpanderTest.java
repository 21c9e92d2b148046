package dev.jolm.catalog.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.Fixtures;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTemplateExpanderTest extends SourceFixture {
    @BeforeEach
    void unpackImagesFromTheirTags() {
        options = options.withImages(
                image -> bundle(image.substring(image.indexOf(':') + 1).replace('_', '+')), false);
    }

    private CatalogLoadResult expand(String template) {
        return read(write("template.yaml", template));
    }

    private static String tier(String name, String... versions) {
        return name + ":\n  Bundles:\n"
                + Stream.of(versions)
                        .map(version -> "  - Image: r.io/a:" + version + "\n")
                        .collect(joining());
    }

    @Test
    void aBasicTemplateGetsItsBundlesFromImages() {
        CatalogLoadResult loaded = expand("""
                schema: olm.template.basic
                entries:
                - {schema: olm.package, name: a, defaultChannel: stable}
                - {schema: olm.channel, package: a, name: stable, entries: [{name: v1.0.0}]}
                - {schema: olm.bundle, image: 'r.io/a:1.0.0', name: ignored, package: '', properties: null}
                """);

        assertThat(loaded.problems()).isEmpty();
        assertThat(loaded.catalog()
                        .find("a")
                        .orElseThrow()
                        .bundle("v1.0.0")
                        .orElseThrow()
                        .image())
                .isEqualTo("r.io/a:1.0.0");
    }

    @Test
    void aBasicTemplateMayNotSetWhatComesFromTheImage() {
        assertThatThrownBy(
                        () -> expand(
                                "schema: olm.template.basic\nentries:\n- {schema: olm.bundle, image: 'r.io/a:1.0.0', package: a}"))
                .hasMessageContaining("template.yaml:3: entries[0].package must not be set");
    }

    private CatalogLoadResult substitute(String substitutions) {
        return expand("""
                schema: olm.template.substitutes
                entries:
                - {schema: olm.package, name: a, defaultChannel: stable}
                - schema: olm.channel
                  package: a
                  name: stable
                  entries: [{name: v1.0.0}, {name: v1.1.0, replaces: v1.0.0, skips: [v0.9.0]}, {name: v2.0.0, replaces: v1.1.0}]
                - {schema: olm.bundle, image: 'r.io/a:1.0.0'}
                - {schema: olm.bundle, image: 'r.io/a:1.1.0'}
                - {schema: olm.bundle, package: a, name: v2.0.0, image: 'r.io/never-pulled',
                   properties: [{type: olm.package, value: {packageName: a, version: 2.0.0}}]}
                substitutions: [%s]
                """.formatted(substitutions));
    }

    @Test
    void aSubstituteTakesTheEdgesOfItsBaseAndCanHaveASubstituteItself() {
        CatalogLoadResult loaded =
                substitute("{name: 'r.io/a:1.1.1', base: v1.1.0}, {name: 'r.io/a:1.1.2', base: v1.1.1}");

        assertThat(loaded.problems()).isEmpty();
        assertThat(stable(loaded))
                .containsExactly(
                        "v1.0.0",
                        "v1.1.0",
                        "v1.1.1",
                        "v1.1.2<v1.0.0[v0.9.0, v1.1.0, v1.1.1]",
                        "v2.0.0<v1.1.2[v1.1.0, v1.1.1]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {name: '', base: ''} | substitutions[0].base is missing or empty
            {base: v1.1.0} | substitutions[0].name is missing or empty
            {image: 'r.io/a:1.1.1', base: v1.1.0} | image is not a known field
            {name: 'r.io/a:1.1.1', base: v1.1} | the base v1.1 is not a bundle of the package a
            {name: 'r.io/a:1.0.1', base: v1.1.0} | is not newer than its base
            {name: 'r.io/a:1.1.0', base: v1.0.0} | is already in the catalog
            {name: 'r.io/a:1.1.1', base: v1.1.0}, {name: 'r.io/a:1.1.2', base: v1.1.0} | already has a substitute
            """)
    void aMalformedSubstitutionIsRefused(String substitutions, String message) {
        assertThatThrownBy(() -> substitute(substitutions)).hasMessageContainingAll("template.yaml:12", message);
    }

    @Test
    void semverEdgesLeadToTheNewestPatchAndStayWithinAMajor() {
        CatalogLoadResult loaded =
                expand("Schema: olm.semver\nGenerateMajorChannels: true\nGenerateMinorChannels: true\n"
                        + tier("Stable", "1.1.1", "1.0.0", "1.0.1", "1.1.0", "2.0.0")
                        + tier("Candidate", "2.0.0", "3.0.0"));

        assertThat(loaded.catalog().find("a").orElseThrow().channels().keySet())
                .containsExactly(
                        "candidate-v2",
                        "candidate-v2.0",
                        "candidate-v3",
                        "candidate-v3.0",
                        "stable-v1",
                        "stable-v1.0",
                        "stable-v1.1",
                        "stable-v2",
                        "stable-v2.0");
        assertThat(Fixtures.edges(loaded, "a", "stable-v1"))
                .containsExactly("v1.0.0", "v1.0.1[v1.0.0]", "v1.1.0", "v1.1.1<v1.0.1[v1.0.0, v1.1.0]");
        assertThat(Fixtures.edges(loaded, "a", "stable-v1.1"))
                .containsExactly("v1.1.0", "v1.1.1<v1.0.1[v1.0.0, v1.1.0]");
        assertThat(Fixtures.edges(loaded, "a", "stable-v2")).containsExactly("v2.0.0");
        assertThat(defaultChannel(loaded)).isEqualTo("stable-v2.0");
    }

    @Test
    void thePreferenceForAMajorChannelHoldsWithSeveralMinors() {
        CatalogLoadResult loaded = expand(
                "schema: olm.semver\ngenerateMajorChannels: true\ngenerateMinorChannels: true\ndefaultChannelTypePreference: major\n"
                        + tier("fast", "1.0.0", "1.1.0", "1.2.0"));

        assertThat(defaultChannel(loaded)).isEqualTo("fast-v1");
        assertThat(Fixtures.edges(loaded, "a", "fast-v1"))
                .containsExactly("v1.0.0", "v1.1.0<v1.0.0", "v1.2.0<v1.1.0[v1.0.0]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            stable: {} | lists no bundle
            stabel: {} | stabel is not a known field
            defaultChannelTypePreference: major | that type of channel must be generated
            fast: {bundles: [{image: 'r.io/a:1.0.0'}, {image: 'r.io/a:1.0.0'}]} | list each version once
            fast: {bundles: [{image: 'r.io/a:1.0.0_a'}, {image: 'r.io/a:1.0.0_b'}]} | list each version once
            fast: {bundles: [{image: 'not an image'}]} | is not an image reference
            """)
    void aMalformedSemverTemplateIsRefused(String line, String message) {
        assertThatThrownBy(() -> expand("schema: olm.semver\n" + line))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
