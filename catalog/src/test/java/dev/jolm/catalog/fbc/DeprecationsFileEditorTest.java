package dev.jolm.catalog.fbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.edit.DeprecationTarget;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeprecationsFileEditorTest {
    private static final String YAML = """
            # Mine.
            schema: olm.package
            name: a
            defaultChannel: stable
            ---
            {schema: olm.channel, package: a, name: stable, entries: [{name: a1}]}  # The only one.
            """;
    private static final String BUNDLE = """
            {"schema": "olm.bundle", "package": "a", "name": "a1", "image": "r.io/a:1",
             "properties": [{"type": "olm.package", "value": {"packageName": "a", "version": "1.0.0"}}]}
            """;
    private static final String JSON = """
            {"schema": "olm.package", "name": "a", "defaultChannel": "stable"}
            {"schema": "olm.channel", "package": "a", "name": "stable", "entries": [{"name": "a1"}]}
            """ + BUNDLE;
    private static final String NOTICE = """
            {"schema": "olm.deprecations", "package": "a",
             "entries": [{"reference": {"schema": "olm.package"}, "message": "Old"}]}
            """;
    private static final String MESSAGE = "Use b:\n---\n# now";

    @TempDir
    Path folder;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private void deprecate(String message) {
        var editor = new DeprecationsFileEditor(PathWithDisplayName.of(folder), "a", spool);
        editor.write(new DeprecationTarget(List.of(), List.of(), Optional.empty()).apply(editor.current(), message));

        CatalogLoadResult loaded = FileBasedCatalogReader.read(folder, spool);
        assertThat(loaded.problems()).isEmpty();
        assertThat(loaded.catalog().find("a").orElseThrow().deprecation()).isEqualTo(message);
    }

    static Stream<String> catalogs() {
        return Stream.of(YAML + "---\n" + BUNDLE, (YAML + "---\n" + BUNDLE).replace("\n", "\r\n"), JSON);
    }

    @ParameterizedTest
    @MethodSource("catalogs")
    void undoingRestoresEveryByte(String catalog) {
        Path file = Fixtures.write(folder.resolve("catalog.yaml"), catalog);

        deprecate("First");
        deprecate(MESSAGE);
        assertThat(file).content().startsWith(catalog).doesNotContain("First");

        deprecate("");
        assertThat(file).content().isEqualTo(catalog);
    }

    @ParameterizedTest
    @ValueSource(strings = {"---\n", "--- ", "---\n# Why.\n"})
    void noticesAmongOtherObjectsChangeWhereTheyAre(String separator) {
        String rest = "\n# The first.\n---\n" + BUNDLE;
        Path file = Fixtures.write(folder.resolve("catalog.yaml"), YAML + separator + NOTICE + rest);

        deprecate(MESSAGE);
        assertThat(file).content().startsWith(YAML).endsWith(rest).doesNotContain("Old");

        deprecate("");
        assertThat(file).content().startsWith(YAML).endsWith(rest);
    }

    @Test
    void aFileOfNoticesGoesWithTheLastOne() {
        Path catalog = Fixtures.write(folder.resolve("a/catalog.json"), JSON);
        Path notices = Fixtures.write(folder.resolve("a/deprecations.json"), NOTICE);

        deprecate(MESSAGE);
        deprecate("");

        assertThat(notices).doesNotExist();
        assertThat(catalog).hasContent(JSON);
    }

    @Test
    void objectsThatShareALineAreLeftAlone() {
        String catalog = (JSON + NOTICE).replace("\n", "");
        Path file = Fixtures.write(folder.resolve("catalog.json"), catalog);

        assertThatThrownBy(() -> deprecate("New")).hasMessageContaining("start each object on a line of its own");
        assertThat(file).hasContent(catalog);
        assertThat(folder.toFile().list()).containsExactly("catalog.json");
    }
}
