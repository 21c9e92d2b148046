package dev.jolm.catalog.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.fbc.BundleImageTemplate;
import dev.jolm.catalog.fbc.CatalogWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PackageFolderDeprecationsTest extends SourceFixture {
    private static final String FILE =
            "{schema: olm.deprecations, package: a, entries: [{reference: {schema: olm.bundle, name: %s}, message: %s}]}";

    @BeforeEach
    void writeBundles() {
        bundle("1.0.0");
        bundle("2.0.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/deprecations.yaml", "a/notices.yml", "deprecations.yaml"})
    void takesEffect(String file) {
        write(file, FILE.formatted("v1.0.0", "old"));

        assertThat(notices(read())).containsExactly("old", "");
    }

    @Test
    void updatesTheNoticesOfACatalogAndKeepsItsOthers(@TempDir Path published) {
        write("a/deprecations.yaml", FILE.formatted("v1.0.0", "old") + "\n---\n" + FILE.formatted("v2.0.0", "slow"));
        new CatalogWriter(CatalogWriter.Format.json, BundleImageTemplate.NONE).write(read(), published, step -> {});
        write("a/deprecations.yaml", FILE.formatted("v1.0.0", "unsafe"));

        assertThat(notices(read(published, tree))).containsExactly("unsafe", "slow");
    }

    @Test
    void aRangeDropsTheNoticesOfTheReleasesThatItDrops() {
        write("a/deprecations.yaml", FILE.formatted("v1.0.0", "old") + "\n---\n" + FILE.formatted("v2.0.0", "slow"));
        options = options.withDependenciesOf(List.of("a@>=2"));

        assertThat(notices(read())).containsExactly("slow");
    }

    @Test
    void aCatalogBesideTheBundlesIsNotADeprecationsFile() {
        write("a/catalog.yaml", "{schema: olm.package, name: a}\n---\n" + FILE.formatted("v9.0.0", "old"));

        assertThat(notices(read())).containsExactly("", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1.0.0         | v7.0.0        | v7.0.0 does not exist
            package: a       | package: b      | no olm.package has this name
            package: a,      | ' '             | package is missing
            olm.deprecations | olm.deprecation | schema is not olm.deprecations
            entries          | entires         | entires is not a known field
            old}             | old             | not valid
            """)
    void aMistakeIsAnErrorInThatFile(String text, String mistake, String message) {
        Path file = write("a/deprecations.yaml", FILE.formatted("v1.0.0", "old").replace(text, mistake));

        assertThat(LocalCatalogLoader.inspect(List.of(LocalCatalogInput.of(tree)), options, spool, step -> {})
                        .errors())
                .singleElement()
                .asString()
                .contains(file.toString(), message);
    }

    private static List<String> notices(CatalogLoadResult loaded) {
        assertThat(loaded.errors()).isEmpty();
        return loaded.catalog().find("a").orElseThrow().bundles().values().stream()
                .sorted(Bundle.ORDER)
                .map(Bundle::deprecation)
                .toList();
    }
}
