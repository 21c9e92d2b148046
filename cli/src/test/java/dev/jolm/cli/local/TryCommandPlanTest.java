package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.options.DurationConverter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is decided before a cluster starts. */
class TryCommandPlanTest {
    private final DiskSpool spool = DiskSpool.temporary();

    @TempDir
    Path catalog;

    @BeforeEach
    void copyExamples() throws IOException {
        Examples.copyTo(catalog);
    }

    @AfterEach
    void closeSpool() {
        spool.close();
    }

    @Test
    void theExamplesAreFlawless() {
        assertThat(read().problems()).isEmpty();
        assertThat(trial("", "").forecast().isFeasible()).isTrue();
    }

    @Test
    void aBrokenOlderReleaseMattersOnlyIfItIsOnTheWay() throws IOException {
        Path csv = spoil("guestbook/1.0.0");

        assertThat(trial("", "").head()).isEqualTo("guestbook.v1.1.0");
        assertThatThrownBy(() -> trial("", "1.0.0"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(csv.toString());
    }

    @Test
    void aBrokenPackageMattersOnlyToThoseThatNeedIt() throws IOException {
        spoil("guestbook/1.0.0");
        spoil("guestbook/1.1.0");

        assertThat(trial("notebook", "").forecast().isFeasible()).isTrue();
        assertThatThrownBy(() -> trial("", "")).hasMessageContaining("not valid YAML");
    }

    @Test
    void aBrokenDependencyIsNamedAsTheCause() throws IOException {
        Path csv = spoil("notebook/1.0.0");

        assertThatThrownBy(() -> trial("guestbook", ""))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(csv.toString());
    }

    @Test
    void pointsToANewerReleaseInAnotherChannel() throws IOException {
        assertThat(trial("", "").newerChannel()).isEmpty();
        Path annotations = catalog.resolve("guestbook/1.1.0/metadata/annotations.yaml");
        Files.writeString(
                annotations, Files.readString(annotations).replace("channels.v1: stable", "channels.v1: fast"));

        assertThat(trial("", "").newerChannel().orElseThrow())
                .contains("guestbook.v1.1.0")
                .endsWith("--channel fast");
    }

    @Test
    void aPackageWithoutItsTreeIsPointedThere() {
        CommandResult result = CommandResult.run("try", catalog.resolve("guestbook"));

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("requires package notebook", "jolm try " + catalog + " guestbook");
    }

    @ParameterizedTest
    @CsvSource({"a, ''", "a b, b", "a ./b, ''", "a example.com/b:1, ''", "a b.yaml, ''", "a ./b c, c", ". src, src"})
    void tellsAPackageFromASource(String arguments, String packageName) {
        assertThat(TryArguments.of(List.of(arguments.split(" ", -1))).packageName())
                .isEqualTo(packageName);
    }

    @ParameterizedTest
    @CsvSource({"90, PT1M30S", "90s, PT1M30S", "1h30m, PT1H30M", "0.5s, PT0.5S"})
    void readsTimeoutsAsKubectlSpellsThem(String text, Duration expected) {
        assertThat(new DurationConverter().convert(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-1s", "soon", "99999999999999999999h"})
    void refusesOtherTimeouts(String text) {
        assertThatThrownBy(() -> new DurationConverter().convert(text)).hasMessageContaining("not a valid duration");
    }

    private Path spoil(String bundle) throws IOException {
        return Examples.edit(catalog, bundle, "kind: ClusterServiceVersion", "kind: a: b");
    }

    private TryCommandPlan trial(String packageName, String from) {
        return TryCommandPlan.of(read(), "catalog", new TryCommandPlan.Choice(packageName, "", from, ""), false);
    }

    private CatalogLoadResult read() {
        return LocalCatalogLoader.read(List.of(catalog), LocalCatalogLoader.Options.DEFAULT, spool, step -> {});
    }
}
