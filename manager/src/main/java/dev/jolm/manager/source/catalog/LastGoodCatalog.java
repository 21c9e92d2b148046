package dev.jolm.manager.source.catalog;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.registry.oci.VerifiedSignature;
import dev.jolm.registry.source.CatalogLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The packages of one CatalogSource, with the disk spools that hold most of their data and the memory that the rest is
 * charged to. Thread-safe, because another namespace's load can evict it.
 */
final class LastGoodCatalog implements AutoCloseable {
    /** What one load occupies. */
    private record Storage(DiskSpool spool, MemoryAccount account, Optional<VerifiedSignature> signature) {
        void close() {
            account.close();
            spool.close();
        }
    }

    private final Map<String, Storage> byPackage = new HashMap<>();
    private final Set<Storage> inUse = new HashSet<>();
    private @Nullable Catalog catalog;
    private List<CatalogProblem> problems = List.of();
    private Optional<MemoryBudgetException> eviction = Optional.empty();

    synchronized @Nullable Catalog catalog() {
        return catalog;
    }

    /** By package, because one that has become invalid is still that of an earlier image. */
    synchronized Map<String, VerifiedSignature> signatures() {
        Map<String, VerifiedSignature> signatures = new HashMap<>();
        byPackage.forEach((name, storage) -> storage.signature.ifPresent(found -> signatures.put(name, found)));
        return signatures;
    }

    synchronized List<CatalogProblem> problems() {
        return problems;
    }

    /** Loads new content. An invalid package keeps its last good state. If all are invalid, nothing changes. */
    void replace(
            Path scratch,
            Optional<VerifiedSignature> signature,
            Function<DiskSpool, MemoryBudgetedLoader.Loaded<CatalogLoadResult>> load) {
        DiskSpool spool = DiskSpool.in(scratch);
        MemoryBudgetedLoader.Loaded<CatalogLoadResult> loaded;
        try {
            loaded = load.apply(spool);
        } catch (RuntimeException | StackOverflowError e) {
            spool.close();
            throw e;
        }
        var storage = new Storage(spool, loaded.account(), signature);
        try {
            adopt(CatalogLoader.requireUsable(loaded.content()), storage);
        } catch (RuntimeException e) {
            storage.close();
            throw e;
        }
    }

    /** Drops all content if any of it has lost its memory, and returns why. */
    synchronized Optional<MemoryBudgetException> dropIfEvicted() {
        Optional<MemoryBudgetException> cause = inUse.stream()
                .flatMap(storage -> storage.account.refusal().stream())
                .findFirst();
        if (cause.isPresent()) {
            close();
            eviction = cause;
        }
        return cause;
    }

    /** Why the content was dropped since the last call, unless it has been replaced. */
    synchronized Optional<MemoryBudgetException> takeEviction() {
        Optional<MemoryBudgetException> taken = eviction;
        eviction = Optional.empty();
        return taken;
    }

    private synchronized void adopt(CatalogLoadResult loaded, Storage storage) {
        storage.account.refusal().ifPresent(evicted -> {
            throw evicted;
        });
        Map<String, CatalogPackage> packages = new HashMap<>(loaded.catalog().packages());
        packages.keySet().forEach(name -> byPackage.put(name, storage));
        Catalog earlier = catalog;
        if (earlier != null) {
            // A file that cannot be parsed may have contained any package.
            Set<String> broken =
                    loaded.errors().stream().map(CatalogProblem::packageName).collect(toSet());
            earlier.packages().values().stream()
                    .filter(kept -> broken.contains(kept.name()) || broken.contains(""))
                    .forEach(kept -> packages.putIfAbsent(kept.name(), kept));
        }
        byPackage.keySet().retainAll(packages.keySet());
        catalog = Catalog.of(packages.values());
        problems = loaded.problems().stream()
                .sorted(comparing(CatalogProblem::level).thenComparing(CatalogProblem.ORDER))
                .toList();
        eviction = Optional.empty();
        Set<Storage> needed = new HashSet<>(byPackage.values());
        needed.add(storage);
        keepOnly(needed);
    }

    private void keepOnly(Set<Storage> needed) {
        inUse.stream().filter(storage -> !needed.contains(storage)).forEach(Storage::close);
        inUse.clear();
        inUse.addAll(needed);
    }

    @Override
    public synchronized void close() {
        catalog = null;
        problems = List.of();
        byPackage.clear();
        keepOnly(Set.of());
    }
}
