package dev.jolm.manager.v0.install;

import com.google.common.cache.CacheBuilder;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.engine.plan.BundleRef;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The bundles that preflight found invalid as published, for resolution to pass over. They are kept per namespace, so
 * that what happens in one can never change another's upgrades.
 */
public final class InvalidBundleStore {
    private static final int MAX_PER_NAMESPACE = 1000;

    private record Key(String name, String digest) {}

    /** Entries expire so that deleted namespaces are forgotten. Preflight finds an expired one again. */
    private final Map<String, Map<Key, SkippedRelease>> byNamespace = CacheBuilder.newBuilder()
            .expireAfterAccess(Duration.ofDays(7))
            .<String, Map<Key, SkippedRelease>>build()
            .asMap();

    private volatile Consumer<String> listener = namespace -> {};

    /** The listener receives the namespace of each new entry. */
    public void onChange(Consumer<String> onAdded) {
        listener = onAdded;
    }

    public void add(String namespace, BundleRef bundle, String cause) {
        Map<Key, SkippedRelease> invalid = byNamespace.computeIfAbsent(
                namespace,
                any -> CacheBuilder.newBuilder()
                        .maximumSize(MAX_PER_NAMESPACE)
                        .<Key, SkippedRelease>build()
                        .asMap());
        var release = new SkippedRelease(bundle.name(), bundle.digest(), cause);
        if (invalid.putIfAbsent(new Key(bundle.name(), bundle.digest()), release) == null) {
            listener.accept(namespace);
        }
    }

    public Optional<SkippedRelease> find(String namespace, BundleRef bundle) {
        return Optional.ofNullable(
                byNamespace.getOrDefault(namespace, Map.of()).get(new Key(bundle.name(), bundle.digest())));
    }

    public long count(String namespace) {
        return byNamespace.getOrDefault(namespace, Map.of()).size();
    }
}
