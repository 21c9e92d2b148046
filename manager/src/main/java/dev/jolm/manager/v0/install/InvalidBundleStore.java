package dev.jolm.manager.v0.install;

import com.google.common.cache.CacheBuilder;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.engine.plan.BundleRef;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The bundles that preflight found invalid as published, for resolution to pass over. They are kept per namespace, so
 * that what happens in one can never change another's upgrades.
 */
public final class InvalidBundleStore {
    private static final int MAX_ENTRIES = 10_000;

    private record Key(String namespace, String name, String digest) {}

    private final Map<Key, SkippedRelease> invalid = CacheBuilder.newBuilder()
            .maximumSize(MAX_ENTRIES)
            .<Key, SkippedRelease>build()
            .asMap();
    private volatile Consumer<String> listener = namespace -> {};

    /** The listener receives the namespace of each new entry. */
    public void onChange(Consumer<String> onAdded) {
        listener = onAdded;
    }

    public void add(String namespace, BundleRef bundle, String cause) {
        var release = new SkippedRelease(bundle.name(), bundle.digest(), cause);
        if (invalid.putIfAbsent(new Key(namespace, bundle.name(), bundle.digest()), release) == null) {
            listener.accept(namespace);
        }
    }

    public Optional<SkippedRelease> find(String namespace, BundleRef bundle) {
        return Optional.ofNullable(invalid.get(new Key(namespace, bundle.name(), bundle.digest())));
    }

    public long count(String namespace) {
        return invalid.keySet().stream()
                .filter(key -> key.namespace.equals(namespace))
                .count();
    }
}
