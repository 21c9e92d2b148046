package dev.jolm.kube.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The watched objects of one kind. It also stores the responses to the controller's own writes, so a reconciler never
 * reads state that is older than its last write.
 */
public final class ObjectCache<T extends Resource> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ObjectCache.class);

    /** {@code before} is null for a new object, {@code after} for a deleted one. */
    public interface Listener<T> {
        void changed(@Nullable T before, @Nullable T after);
    }

    private final ApiType type;
    private final CacheScope scope;
    private final Predicate<String> keptFieldManagers;
    private final Function<ObjectNode, T> bind;
    private final ConcurrentSkipListMap<ObjectKey, T> objects = new ConcurrentSkipListMap<>();
    private final List<Listener<T>> indexes = new CopyOnWriteArrayList<>();
    private final List<Listener<T>> listeners = new CopyOnWriteArrayList<>();

    private volatile boolean listing;

    // All guarded by this.
    private final Map<ObjectKey, Long> aheadOfWatch = new HashMap<>();
    private long watchVersion;
    private long listedAtNanos = System.nanoTime();
    private @Nullable ListWatcher watch;

    ObjectCache(ApiType type, CacheScope scope, Predicate<String> keptFieldManagers, Function<ObjectNode, T> bind) {
        this.type = type;
        this.scope = scope;
        this.keptFieldManagers = keptFieldManagers;
        this.bind = bind;
    }

    public ApiType type() {
        return type;
    }

    /** Whether it holds every object of the kind, so that a cache miss means that the object does not exist. */
    public boolean holdsAll() {
        return scope.selection().labels().isEmpty();
    }

    public Optional<T> get(ObjectKey key) {
        return Optional.ofNullable(objects.get(key));
    }

    public Optional<T> get(String namespace, String name) {
        return get(new ObjectKey(namespace, name));
    }

    /** Sorted by name. */
    public List<T> in(String namespace) {
        return List.copyOf(objects.subMap(new ObjectKey(namespace, ""), new ObjectKey(namespace + "\0", ""))
                .values());
    }

    /** Sorted by namespace and name. */
    public List<T> all() {
        return List.copyOf(objects.values());
    }

    public List<ObjectKey> keys() {
        return List.copyOf(objects.keySet());
    }

    public List<ObjectKey> keysIn(String namespace) {
        return in(namespace).stream().map(Resource::key).toList();
    }

    /** Adds an index. The returned function looks up the objects that have a term, sorted by key. */
    public synchronized <K> Function<K, List<T>> index(Function<? super T, Collection<K>> terms) {
        Map<K, SortedMap<ObjectKey, T>> byTerm = new HashMap<>();
        Listener<T> index = (before, after) -> {
            if (before != null) {
                terms.apply(before)
                        .forEach(term -> byTerm.computeIfPresent(term, (unused, found) -> {
                            found.remove(before.key());
                            return found.isEmpty() ? null : found;
                        }));
            }
            if (after != null) {
                terms.apply(after)
                        .forEach(term -> byTerm.computeIfAbsent(term, unused -> new TreeMap<>())
                                .put(after.key(), after));
            }
        };
        objects.values().forEach(object -> index.changed(null, object));
        indexes.add(index);
        return term -> {
            synchronized (this) {
                return List.copyOf(
                        byTerm.getOrDefault(term, Collections.emptySortedMap()).values());
            }
        };
    }

    public void onChange(Listener<T> listener) {
        listeners.add(listener);
    }

    /** Whether changes come from a list, and so may undo earlier ones, as after an etcd restore. */
    public boolean isListing() {
        return listing;
    }

    /** Checks with the server whether the watch has caught up. */
    public boolean isCurrent(KubeClient kube) {
        Map<ObjectKey, Long> listed = new HashMap<>();
        kube.forEach(
                type,
                scope.selection().onlyMetadata(),
                live -> listed.put(live.key(), version(live.resourceVersion())));
        synchronized (this) {
            return listed.keySet().containsAll(objects.keySet())
                    && listed.values().stream().allMatch(version -> version <= watchVersion);
        }
    }

    /** @param onInterruption runs when the watch breaks off */
    synchronized ListWatcher start(KubeClient kube, Runnable onInterruption) {
        watch = kube.watch(type, scope.selection(), new Feed(onInterruption));
        return watch;
    }

    /**
     * Updates the cache with the response to a write. Returns false if a list has started since the request was sent,
     * because the response may then be from before an etcd restore.
     */
    boolean recordWrite(KubeObject reply, long sentAtNanos) {
        var outdated = new AtomicBoolean();
        if (scope.includes().test(reply)) {
            Optional<T> bound = bind(reply);
            change(reply.key(), () -> {
                long version = version(reply.resourceVersion());
                outdated.set(sentAtNanos - listedAtNanos < 0);
                if (outdated.get()
                        || version <= watchVersion
                        || version <= aheadOfWatch.getOrDefault(reply.key(), 0L)) {
                    return get(reply.key());
                }
                aheadOfWatch.put(reply.key(), version);
                return bound;
            });
        }
        return !outdated.get();
    }

    /** Forgets all resource versions, which may go backwards. The list then overrules every write so far. */
    private synchronized void listing() {
        listing = true;
        listedAtNanos = System.nanoTime();
        watchVersion = 0;
        aheadOfWatch.replaceAll((key, version) -> 0L);
    }

    /** Returns whether the cache holds the response to a write in place of this listed object. */
    private synchronized boolean isOverwritten(KubeObject listed) {
        watchVersion = Math.max(watchVersion, version(listed.resourceVersion()));
        return aheadOfWatch.containsKey(listed.key());
    }

    /** Returns whether the cache already holds this version, from the response to a write. That saves binding it. */
    private synchronized boolean confirmsWrite(KubeObject watched) {
        long version = version(watched.resourceVersion());
        if (!objects.containsKey(watched.key()) || !aheadOfWatch.remove(watched.key(), version)) {
            return false;
        }
        watchVersion = Math.max(watchVersion, version);
        return true;
    }

    private void watched(KubeObject object, Optional<T> state) {
        change(object.key(), () -> {
            long version = version(object.resourceVersion());
            watchVersion = Math.max(watchVersion, version);
            long written = aheadOfWatch.getOrDefault(object.key(), 0L);
            if (version < written) {
                return get(object.key());
            }
            aheadOfWatch.remove(object.key());
            return version == written && state.isPresent() ? get(object.key()) : state;
        });
    }

    /** An object that was written before a list and is missing from it was deleted, or lost in an etcd restore. */
    private void listed(long version) {
        List<ObjectKey> unseen;
        synchronized (this) {
            watchVersion = version;
            unseen = List.copyOf(aheadOfWatch.keySet());
        }
        unseen.forEach(key -> change(
                key,
                () -> aheadOfWatch.getOrDefault(key, Long.MAX_VALUE) <= version && aheadOfWatch.remove(key) != null
                        ? Optional.empty()
                        : get(key)));
        listing = false;
    }

    /**
     * Computes an object's next state under the lock, and notifies listeners outside it because they read other caches.
     */
    @SuppressWarnings("ReferenceEquality")
    private void change(ObjectKey key, Supplier<Optional<T>> decide) {
        T before;
        T after;
        synchronized (this) {
            after = decide.get().orElse(null);
            before = after == null ? objects.remove(key) : objects.put(key, after);
            if (before == after) {
                return;
            }
            indexes.forEach(index -> index.changed(before, after));
        }
        for (Listener<T> listener : listeners) {
            try {
                listener.changed(before, after);
            } catch (RuntimeException e) {
                LOG.error("Failed to handle a change to {} {}", type.kind(), key, e);
            }
        }
    }

    private Optional<T> bind(KubeObject object) {
        try {
            return Optional.of(bind.apply(scope.prune(object.json(), keptFieldManagers)));
        } catch (InputException e) {
            LOG.warn("Ignoring {}: {}", object.describe(), e.getMessage());
            return Optional.empty();
        }
    }

    private static long version(String resourceVersion) {
        return Long.parseLong(resourceVersion);
    }

    @Override
    public synchronized void close() {
        if (watch != null) {
            watch.close();
        }
    }

    private final class Feed implements ListWatcher.Listener {
        private final Runnable onInterruption;

        Feed(Runnable onInterruption) {
            this.onInterruption = onInterruption;
        }

        @Override
        public void interrupted() {
            onInterruption.run();
        }

        @Override
        public void listing() {
            ObjectCache.this.listing();
        }

        @Override
        public void unchanged(KubeObject object) {
            if (isOverwritten(object)) {
                changed(object);
            }
        }

        @Override
        public void changed(KubeObject object) {
            if (!confirmsWrite(object)) {
                watched(object, bind(object));
            }
        }

        @Override
        public void deleted(KubeObject object) {
            watched(object, Optional.empty());
        }

        @Override
        public void listed(String resourceVersion) {
            ObjectCache.this.listed(version(resourceVersion));
        }
    }
}
