package dev.jolm.catalog.diff;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogDiffTest {
    private static final String CATALOG = """
            {schema: olm.package, name: a, defaultChannel: stable}
            ---
            {schema: olm.channel, package: a, name: stable, entries: [{name: a1, replaces: a0}, {name: a2, replaces: a1}]}
            ---
            {schema: olm.channel, package: a, name: fast, entries: [{name: a1}, {name: a2, skips: [a1]}]}
            ---
            {schema: olm.bundle, package: a, name: a1, image: 'r.io/a:1', relatedImages: [{image: 'r.io/op:1'}],
             properties: [{type: olm.package, value: {packageName: a, version: 1.0.0}}]}
            ---
            {schema: olm.bundle, package: a, name: a2, image: 'r.io/a:2',
             properties: [{type: olm.package, value: {packageName: a, version: 2.0.0}}, {type: olm.csv.metadata, value: {keywords: []}}]}
            ---
            {schema: olm.deprecations, package: a, entries: [{reference: {schema: olm.channel, name: fast}, message: Old}]}
            ---
            {schema: mine, size: 1}
            """;

    @TempDir
    Path folder;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private CatalogLoadResult read(String text) {
        CatalogLoadResult loaded =
                FileBasedCatalogReader.read(Fixtures.write(folder.resolve("catalog.yaml"), text), spool);
        assertThat(loaded.problems()).isEmpty();
        return loaded;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            keywords: [] | provider: {} | false | ``
            keywords: [] | keywords: [x] | true | ~ release a2; CSV metadata changed
            r.io/a:2 | r.io/b:2 | true | ~ release a2; image: r.io/a:2 -> r.io/b:2
            r.io/op:1 | r.io/op:2 | true | ~ release a1; related image r.io/op:1 removed; related image r.io/op:2 added
            defaultChannel: stable | defaultChannel: fast | false | ~ package a; defaultChannel: stable -> fast
            skips: [a1] | replaces: a1 | false | ~ a2 in channel a/fast; replaces: a1; skips: a1 -> (none)
            {name: a1}, {name: a2, skips | {name: a2, skips | true | - a1 in channel a/fast
            , replaces: a0 | `` | true | ~ a1 in channel a/stable; replaces: a0 -> (none); - the upgrade from a0 in channel a/stable
            message: Old | message: Older | false | ~ deprecation of channel a/fast; Older
            olm.channel, name: fast} | olm.package} | true | + deprecation of package a; Old; - deprecation of channel a/fast; Old
            size: 1 | size: 2 | false | - object; {"schema":"mine","size":1}; + object; {"schema":"mine","size":2}
            """)
    void namesEachChangeAndWhetherItIsDestructive(String old, String now, boolean destructive, String lines) {
        List<CatalogChange> changes = CatalogDiff.of(read(CATALOG), read(CATALOG.replace(old, now)));

        assertThat(changes.stream()
                        .flatMap(change -> change.lines().stream())
                        .map(String::strip)
                        .collect(joining("; ")))
                .isEqualTo(lines);
        assertThat(changes.stream().anyMatch(CatalogChange::isDestructive)).isEqualTo(destructive);
    }

    @Test
    void aRemovedPackageListsWhatItHeld() {
        assertThat(CatalogDiff.of(read(CATALOG), read("{schema: mine, size: 1}")))
                .flatMap(CatalogChange::lines)
                .containsExactly(
                        "- package a", "- release a1", "- release a2", "- channel a/fast", "- channel a/stable");
    }
}
