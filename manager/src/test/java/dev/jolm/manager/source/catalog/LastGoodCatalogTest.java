package dev.jolm.manager.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LastGoodCatalogTest {
    private final MemoryBudget budget = new MemoryBudget("olm", 1 << 20, 2);

    @TempDir
    Path scratch;

    @Test
    void aPackageThatNewContentBreaksKeepsItsLastGoodStateAndOneThatIsRemovedGoes() {
        try (var content = new LastGoodCatalog()) {
            content.replace(
                    scratch, Optional.empty(), spool -> loaded(spool, "old", List.of(), "kept", "broken", "removed"));
            content.replace(scratch, Optional.empty(), spool -> loaded(spool, "new", List.of(error("broken")), "kept"));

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
            content.replace(scratch, Optional.empty(), spool -> loaded(spool, "old", List.of(), "a"));

            assertThatThrownBy(() -> content.replace(
                            scratch, Optional.empty(), spool -> loaded(spool, "new", List.of(error("")))))
                    .hasMessage("catalog.yaml:3: wrong");
            assertThat(content.catalog().find("a").orElseThrow().display().get().description())
                    .isEqualTo("old");
        }
    }

    @Test
    void aLoadIsChargedForAsLongAsAnyOfItsPackagesIsInUse() {
        try (var content = new LastGoodCatalog()) {
            content.replace(scratch, Optional.empty(), spool -> loaded(spool, "first", List.of(), "a", "b"));
            content.replace(scratch, Optional.empty(), spool -> loaded(spool, "second", List.of(error("b")), "a"));
            assertThatThrownBy(() -> content.replace(
                            scratch, Optional.empty(), spool -> loaded(spool, "third", List.of(error("")))))
                    .hasMessageContaining("wrong");
            assertThat(budget.contentBytesByNamespace()).containsEntry("team", 2000L);

            content.replace(scratch, Optional.empty(), spool -> loaded(spool, "fourth", List.of(), "a", "b"));
            assertThat(budget.contentBytesByNamespace()).containsEntry("team", 1000L);
        }
        assertThat(budget.contentBytesByNamespace()).isEmpty();
    }

    private static CatalogProblem error(String packageName) {
        return CatalogProblem.error(new SourceLocation("catalog.yaml", 3), packageName, new MessageWithRemedy("wrong"));
    }

    private MemoryBudgetedLoader.Loaded<CatalogLoadResult> loaded(
            DiskSpool spool, String description, List<CatalogProblem> problems, String... packages) {
        MemoryAccount account = budget.open("team", new MemoryAccount.Listener() {});
        account.reserve(1000);
        var loaded = new CatalogLoadResult(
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
        return new MemoryBudgetedLoader.Loaded<>(loaded, account);
    }
}
