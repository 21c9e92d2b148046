package dev.jolm.manager.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastGoodCatalogTest {
    @TempDir
    Path scratch;

    @Test
    void aPackageThatNewContentBreaksKeepsItsLastGoodStateAndOneThatIsRemovedGoes() {
        try (var content = new LastGoodCatalog()) {
            content.replace(scratch, spool -> loaded(spool, "old", List.of(), "kept", "broken", "removed"));
            content.replace(scratch, spool -> loaded(spool, "new", List.of(error("broken")), "kept"));

            assertThat(content.catalog().packages().values())
                    .extracting(
                            found -> found.name() + " " + found.display().get().description())
                    .containsExactly("broken old", "kept new");
            assertThat(content.problems()).containsExactly(error("broken"));
        }
    }

    @Test
    void contentThatIsAllBrokenChangesNothing() {
        try (var content = new LastGoodCatalog()) {
            content.replace(scratch, spool -> loaded(spool, "old", List.of(), "a"));

            assertThatThrownBy(() -> content.replace(scratch, spool -> loaded(spool, "new", List.of(error("")))))
                    .hasMessage("catalog.yaml:3: wrong");
            assertThat(content.catalog().find("a").orElseThrow().display().get().description())
                    .isEqualTo("old");
        }
    }

    private static CatalogProblem error(String packageName) {
        return CatalogProblem.error(new SourceLocation("catalog.yaml", 3), packageName, new MessageWithRemedy("wrong"));
    }

    private static LoadedCatalog loaded(
            DiskSpool spool, String description, List<CatalogProblem> problems, String... packages) {
        return new LoadedCatalog(
                Catalog.of(Stream.of(packages)
                        .map(name -> new CatalogPackage(
                                name,
                                "",
                                new TreeMap<>(),
                                Map.of(),
                                "",
                                spool.put(new CatalogPackage.Display(description, null))))
                        .toList()),
                problems);
    }
}
