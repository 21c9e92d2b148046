package dev.jolm.kube.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
import dev.jolm.kube.election.Leadership;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The caches that a controller's reconcilers share, one watch each, and the discovery data that goes with them. */
public final class CacheRegistry implements AutoCloseable {
    private static final Duration LIST_TIMEOUT = Duration.ofSeconds(30);

    private record OnDemand(ObjectCache<KubeObject> cache, CompletableFuture<@Nullable Void> listed) {}

    private final KubeClient kube;
    private final DiscoveryCache discoveryCache;
    private final CacheRelistCoordinator relists;
    private final Predicate<String> keptFieldManagers;
    private final CacheScope onDemandScope;
    private final List<ObjectCache<?>> caches = new ArrayList<>();
    private final Map<ApiType, OnDemand> onDemand = new ConcurrentHashMap<>();
    private final List<Consumer<ObjectCache<KubeObject>>> onDemandListeners = new CopyOnWriteArrayList<>();

    /**
     * @param keptFieldManagers the controller's own field managers, whose managed fields are cached
     * @param onDemandScope the scope of the caches that {@link #watching} starts
     */
    public CacheRegistry(KubeClient kube, Clock clock, Predicate<String> keptFieldManagers, CacheScope onDemandScope) {
        this.kube = kube;
        this.discoveryCache = new DiscoveryCache(kube, clock);
        this.relists = new CacheRelistCoordinator(kube);
        this.keptFieldManagers = keptFieldManagers;
        this.onDemandScope = onDemandScope;
    }

    public ObjectCache<KubeObject> add(ApiType type, CacheScope scope) {
        return add(type, scope, KubeObject::new);
    }

    /** Call this before {@link #start}. An object for which {@code bind} throws {@link InputException} is ignored. */
    public <T extends Resource> ObjectCache<T> add(ApiType type, CacheScope scope, Function<ObjectNode, T> bind) {
        var cache = new ObjectCache<>(type, scope, keptFieldManagers, bind);
        caches.add(cache);
        discoveryCache.alwaysServed(type);
        return cache;
    }

    /** Keeps discovery data and on-demand caches in sync with a cache of CRDs or APIServices. */
    public void trackApisIn(ObjectCache<KubeObject> definitions) {
        definitions.onChange(this::apiChanged);
    }

    public DiscoveryCache apis() {
        return discoveryCache;
    }

    /** An object from whichever cache holds it. */
    public Optional<Resource> find(Gvk gvk, ObjectKey key) {
        return cachesOf(gvk).<Resource>flatMap(cache -> cache.get(key).stream()).findFirst();
    }

    /** The cache for any kind. If there is none yet, starts one and waits until it has synced. */
    public ObjectCache<?> watching(ApiType type) {
        return caches.stream()
                .filter(cache -> cache.type().matches(type.gvk()))
                .findFirst()
                .orElseGet(() -> startOnDemand(type));
    }

    /** Notifies the listener of each cache that {@link #watching} starts, before it syncs. */
    public void onNewCache(Consumer<ObjectCache<KubeObject>> listener) {
        onDemandListeners.add(listener);
    }

    /** Completes when every cache has synced. */
    public CompletableFuture<?> start() {
        List<ListWatcher> watches = relists.start(() -> caches.stream()
                .map(cache -> cache.start(
                        kube, () -> relists.begin("the watch on " + cache.type().plural() + " broke off")))
                .toList());
        return CompletableFuture.allOf(watches.stream().map(ListWatcher::listed).toArray(CompletableFuture[]::new));
    }

    /** Whether the caches are being listed again after an outage, and may contradict each other meanwhile. */
    public boolean isRelisting() {
        return relists.isRunning();
    }

    /** Says why, once a relist has lasted longer than the client's timeout. */
    public Optional<String> lastingRelist() {
        return relists.lastingReason();
    }

    /** The leadership of a replica, suspended while {@link #isRelisting}. */
    public Leadership whileConsistent(Leadership replica) {
        return new Leadership() {
            @Override
            public boolean isLeading() {
                return !isRelisting() && replica.isLeading();
            }

            @Override
            public void onChange(Runnable listener) {
                relists.onChange(listener);
                replica.onChange(listener);
            }
        };
    }

    /**
     * Names a watch whose thread has died or is blocked, or that has failed for minutes while the server answered other
     * requests. An outage does not count, nor does an on-demand API that fails, because a restart would not help.
     */
    public Optional<String> stuckWatch() {
        return relists.stuckWatch();
    }

    /**
     * Updates the caches with the response to a write. If it was in flight during a relist, reads the object again.
     *
     * @param sentAtNanos {@link System#nanoTime} before the request was sent
     */
    public void recordWrite(KubeObject reply, long sentAtNanos) {
        for (ObjectCache<?> cache : cachesOf(reply.gvk()).toList()) {
            if (!cache.recordWrite(reply, sentAtNanos)) {
                long now = System.nanoTime();
                kube.get(cache.type(), reply.key()).ifPresent(live -> recordWrite(live, now));
                return;
            }
        }
    }

    private Stream<ObjectCache<?>> cachesOf(Gvk gvk) {
        return Stream.concat(caches.stream(), onDemand.values().stream().map(OnDemand::cache))
                .filter(cache -> cache.type().gvk().equals(gvk));
    }

    private ObjectCache<KubeObject> startOnDemand(ApiType type) {
        OnDemand started = onDemand.computeIfAbsent(type, unused -> {
            var cache = new ObjectCache<>(type, onDemandScope, keptFieldManagers, KubeObject::new);
            onDemandListeners.forEach(listener -> listener.accept(cache));
            return new OnDemand(cache, cache.start(kube, () -> {}).listed());
        });
        try {
            started.listed.get(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return started.cache;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while listing " + type.plural(), e);
        } catch (ExecutionException | TimeoutException e) {
            throw new InputException(
                    "jolm cannot list " + type.gvk()
                            + " objects; check that this API is available and that jolm has permission to list it",
                    e);
        }
    }

    private void apiChanged(@Nullable KubeObject before, @Nullable KubeObject after) {
        if (before == null) {
            return;
        }
        String group = before.text("/spec/group");
        discoveryCache.forget(group);
        if (after == null) {
            onDemand.forEach((type, started) -> {
                if (before.name().equals(type.plural() + "." + type.gvk().group()) && onDemand.remove(type, started)) {
                    started.cache.close();
                }
            });
        }
    }

    @Override
    public void close() {
        relists.close();
        caches.forEach(ObjectCache::close);
        onDemand.values().forEach(started -> started.cache.close());
    }
}
