package dev.jolm.manager.source.catalog;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.registry.source.CatalogLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The packages of one CatalogSource, and the disk spools that hold most of their data. */
final class LastGoodCatalog implements AutoCloseable {
    private final Map<String, DiskSpool> spools = new HashMap<>();
    private @Nullable Catalog catalog;
    private List<CatalogProblem> problems = List.of();

    @Nullable
    Catalog catalog() {
        return catalog;
    }

    List<CatalogProblem> problems() {
        return problems;
    }

    /** Loads new content. An invalid package keeps its last good state. If all are invalid, nothing changes. */
    void replace(Path scratch, Function<DiskSpool, LoadedCatalog> load) {
        Set<DiskSpool> unused = new HashSet<>(spools.values());
        DiskSpool spool = DiskSpool.in(scratch);
        unused.add(spool);
        try {
            adopt(CatalogLoader.requireUsable(load.apply(spool)), spool);
        } finally {
            unused.removeAll(spools.values());
            unused.forEach(DiskSpool::close);
        }
    }

    private void adopt(LoadedCatalog loaded, DiskSpool spool) {
        Map<String, CatalogPackage> packages = new HashMap<>(loaded.catalog().packages());
        packages.keySet().forEach(name -> spools.put(name, spool));
        Catalog earlier = catalog;
        if (earlier != null) {
            // A file that cannot be parsed may have contained any package.
            Set<String> broken =
                    loaded.errors().stream().map(CatalogProblem::packageName).collect(toSet());
            earlier.packages().values().stream()
                    .filter(kept -> broken.contains(kept.name()) || broken.contains(""))
                    .forEach(kept -> packages.putIfAbsent(kept.name(), kept));
        }
        spools.keySet().retainAll(packages.keySet());
        catalog = Catalog.of(packages.values());
        problems = loaded.problems().stream()
                .sorted(comparing(CatalogProblem::level).thenComparing(CatalogProblem.ORDER))
                .toList();
    }

    @Override
    public void close() {
        Set.copyOf(spools.values()).forEach(DiskSpool::close);
    }
}
