package dev.jolm.manager.packages.shelf;

import static java.util.Comparator.comparing;

import dev.jolm.catalog.Catalog;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.CatalogConnectionState;
import dev.jolm.model.api.CatalogSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link Shelf} for each catalog's present content. It is made when that changes, or by a request that comes first. */
public final class Shelves implements Reconciler {
    private static final Duration CATCHING_UP = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final Catalogs catalogs;
    private final String globalNamespace;
    private final Path scratch;
    private final Map<Key, Slot> slots = new ConcurrentHashMap<>();
    private final Object changes = new Object();

    public Shelves(Cluster cluster, Catalogs catalogs, String globalNamespace, Path scratch) {
        this.cluster = cluster;
        this.catalogs = catalogs;
        this.globalNamespace = globalNamespace;
        this.scratch = scratch;
    }

    /** The packages of a namespace's own catalogs and then of the global ones; of every catalog if it is empty. */
    public Stock open(String namespace, Predicate<Key> wanted) {
        String preferred = namespace.isEmpty() ? globalNamespace : namespace;
        List<CatalogSource> sources = cluster.catalogSources.all().stream()
                .filter(source -> namespace.isEmpty()
                        || source.namespace().equals(namespace)
                        || source.namespace().equals(globalNamespace))
                .filter(source -> wanted.test(source.key()))
                .sorted(comparing((CatalogSource source) -> !source.namespace().equals(preferred))
                        .thenComparing(source -> source.spec().priority(), Comparator.reverseOrder()))
                .toList();
        catchUp(sources);
        var stock = new Stock();
        try {
            for (CatalogSource source : sources) {
                hold(source.key())
                        .ifPresentOrElse(
                                shelf -> stock.add(namespace, source, shelf),
                                () -> stock.lack(
                                        source, catalogs.of(source.key()).isBeingRead()));
            }
            return stock;
        } catch (RuntimeException e) {
            stock.close();
            throw e;
        }
    }

    /** A catalog that another replica, or an earlier run, has read and this one has not yet. */
    public Optional<Key> lagging() {
        return cluster.catalogSources.all().stream()
                .filter(this::lags)
                .map(Resource::key)
                .findFirst();
    }

    @Override
    public String name() {
        return "package-shelves";
    }

    @Override
    public void watch(Triggers triggers) {
        catalogs.onChange(key -> {
            triggers.wake(key, "its content");
            synchronized (changes) {
                changes.notifyAll();
            }
        });
    }

    @Override
    public Next reconcile(Key key) {
        hold(key).ifPresent(Shelf::release);
        return Next.ON_CHANGE;
    }

    @Override
    public int workers() {
        return 1;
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
        return catalogs.of(source.key()).isBeingRead() && source.isIn(CatalogConnectionState.READY);
    }

    /** Whoever has seen a catalog READY expects its packages, from whichever replica answers. */
    private void catchUp(List<CatalogSource> sources) {
        long deadline = System.nanoTime() + CATCHING_UP.toNanos();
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

    private Optional<Shelf> hold(Key key) {
        while (true) {
            Slot slot = slots.computeIfAbsent(key, Slot::new);
            synchronized (slot) {
                if (slot.equals(slots.get(key))) {
                    return slot.hold();
                }
            }
        }
    }

    /** Its lock lets one thread render a catalog while those of other catalogs go on. */
    private final class Slot {
        private final Key key;
        private @Nullable Shelf shelf;

        Slot(Key key) {
            this.key = key;
        }

        synchronized Optional<Shelf> hold() {
            Catalog content = catalogs.of(key).content();
            if (content == null) {
                clear();
                slots.remove(key, this);
                return Optional.empty();
            }
            if (shelf == null || !shelf.isOf(content)) {
                clear();
                shelf = new Shelf(content, scratch);
            }
            return Optional.of(shelf.hold());
        }

        synchronized void clear() {
            if (shelf != null) {
                shelf.release();
                shelf = null;
            }
        }
    }
}
