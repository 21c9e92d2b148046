package dev.jolm.manager.packages.cache;

import static java.util.Comparator.comparing;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.Catalog;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a {@link RenderedPackageManifests} for each catalog's current content. It is rendered when the content changes, or by an
 * earlier request.
 */
public final class PackageManifestCache implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(PackageManifestCache.class);
    private static final Duration MAX_CATCH_UP_WAIT = Duration.ofSeconds(5);
    private static final Duration CHECK_FOR_ROOM = Duration.ofSeconds(30);

    private final OlmCaches olm;
    private final CatalogStore catalogStore;
    private final String globalNamespace;
    private final Path scratch;
    private final MemoryBudgetedLoader loader;
    private final Map<ObjectKey, Slot> slots = new ConcurrentHashMap<>();
    private final Object changes = new Object();
    private Consumer<ObjectKey> wake = key -> {};

    public PackageManifestCache(
            OlmCaches olm,
            CatalogStore catalogStore,
            String globalNamespace,
            Path scratch,
            MemoryBudgetedLoader loader) {
        this.olm = olm;
        this.catalogStore = catalogStore;
        this.globalNamespace = globalNamespace;
        this.scratch = scratch;
        this.loader = loader;
    }

    /** The packages of a namespace's own catalogs, then of the global ones. An empty namespace means all catalogs. */
    public Snapshot open(String namespace, Predicate<ObjectKey> wanted) {
        String preferred = namespace.isEmpty() ? globalNamespace : namespace;
        List<CatalogSource> sources = olm.catalogSources.all().stream()
                .filter(source -> namespace.isEmpty()
                        || source.namespace().equals(namespace)
                        || source.namespace().equals(globalNamespace))
                .filter(source -> wanted.test(source.key()))
                .sorted(comparing((CatalogSource source) -> !source.namespace().equals(preferred))
                        .thenComparing(source -> source.spec().priority(), Comparator.reverseOrder()))
                .toList();
        catchUp(sources);
        var snapshot = new Snapshot();
        try {
            for (CatalogSource source : sources) {
                try {
                    acquire(source.key())
                            .ifPresentOrElse(
                                    rendered -> snapshot.add(namespace, source, rendered, loader.budget()),
                                    () -> snapshot.warnMissing(
                                            source,
                                            catalogStore.of(source.key()).isBeingRead()
                                                    ? "is still loading"
                                                    : "cannot be read; see its status"));
                } catch (MemoryBudgetException e) {
                    snapshot.warnMissing(source, "is too large: " + e.getMessage());
                }
            }
            return snapshot;
        } catch (RuntimeException e) {
            snapshot.close();
            throw e;
        }
    }

    /** A catalog that another replica or an earlier run has loaded, but this one has not yet. */
    public Optional<ObjectKey> lagging(boolean onlyGlobal) {
        return olm.catalogSources.all().stream()
                .filter(source ->
                        lags(source) && (!onlyGlobal || source.namespace().equals(globalNamespace)))
                .map(Resource::key)
                .findFirst();
    }

    @Override
    public String name() {
        return "package-shelves";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        wake = key -> triggers.wake(key, "an eviction");
        catalogStore.onChange(key -> {
            triggers.wake(key, "a content change");
            synchronized (changes) {
                changes.notifyAll();
            }
        });
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        try {
            acquire(key).ifPresent(RenderedPackageManifests::release);
        } catch (MemoryBudgetException e) {
            LOG.warn("The package API omits this catalog: {}", e.getMessage());
        }
        return Requeue.ON_CHANGE;
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(2);
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public void close() {
        slots.values().forEach(Slot::clear);
    }

    private boolean lags(CatalogSource source) {
        return catalogStore.of(source.key()).isBeingRead() && source.isIn(CatalogConnectionState.READY);
    }

    /** A client that has seen a catalog READY expects its packages from any replica. */
    private void catchUp(List<CatalogSource> sources) {
        long deadline = System.nanoTime() + MAX_CATCH_UP_WAIT.toNanos();
        synchronized (changes) {
            try {
                while (sources.stream().anyMatch(this::lags) && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(changes, deadline - System.nanoTime());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Optional<RenderedPackageManifests> acquire(ObjectKey key) {
        while (true) {
            Slot slot = slots.computeIfAbsent(key, Slot::new);
            synchronized (slot) {
                if (slot.equals(slots.get(key))) {
                    return slot.acquire();
                }
            }
        }
    }

    /** Remembered so that each request does not render the catalog again. */
    private record Refusal(Catalog content, MemoryBudgetException cause, long nanos) {
        @SuppressWarnings("ReferenceEquality")
        boolean appliesTo(Catalog current) {
            return content == current && (cause.isPermanent() || System.nanoTime() - nanos < CHECK_FOR_ROOM.toNanos());
        }
    }

    /** A lock per catalog, so that rendering one does not block the others. */
    private final class Slot {
        private final ObjectKey key;
        private @Nullable RenderedPackageManifests rendered;
        private @Nullable Refusal refusal;

        Slot(ObjectKey key) {
            this.key = key;
        }

        synchronized Optional<RenderedPackageManifests> acquire() {
            Catalog content = catalogStore.of(key).content();
            if (content == null) {
                clear();
                slots.remove(key, this);
                return Optional.empty();
            }
            if (rendered != null) {
                rendered.eviction().ifPresent(cause -> {
                    clear();
                    refusal = new Refusal(content, cause, System.nanoTime());
                });
            }
            if (refusal != null && refusal.appliesTo(content)) {
                throw refusal.cause;
            }
            if (rendered == null || !rendered.isOf(content)) {
                clear();
                try {
                    rendered = RenderedPackageManifests.render(key, content, scratch, loader, () -> wake.accept(key));
                } catch (MemoryBudgetException e) {
                    refusal = new Refusal(content, e, System.nanoTime());
                    throw e;
                }
            }
            return Optional.of(rendered.retain());
        }

        synchronized void clear() {
            refusal = null;
            if (rendered != null) {
                rendered.release();
                rendered = null;
            }
        }
    }

    /** A consistent view for one request. It stays readable until it is closed, even if the catalogs change. */
    public static final class Snapshot implements AutoCloseable {
        private final List<RenderedPackageManifests> held = new ArrayList<>();
        private final List<CachedPackageManifest> packages = new ArrayList<>();
        private final List<String> warnings = new ArrayList<>();

        Snapshot() {}

        /** Ordered by catalog priority, then by name. */
        public List<CachedPackageManifest> packages() {
            return packages;
        }

        /** A warning for each catalog whose packages are missing. */
        public List<String> warnings() {
            return warnings;
        }

        void add(String namespace, CatalogSource source, RenderedPackageManifests rendered, MemoryBudget budget) {
            held.add(rendered);
            rendered.items()
                    .forEach(item -> packages.add(new CachedPackageManifest(
                            namespace.isEmpty() ? source.namespace() : namespace, source, item, budget)));
        }

        /** {@code state} must not repeat the CatalogSource's status, which requires a separate permission. */
        void warnMissing(CatalogSource source, String state) {
            warnings.add("the packages of " + source.describe() + " are missing because it " + state);
        }

        @Override
        public void close() {
            held.forEach(RenderedPackageManifests::release);
        }
    }
}
