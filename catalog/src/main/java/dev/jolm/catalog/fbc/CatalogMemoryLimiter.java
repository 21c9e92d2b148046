package dev.jolm.catalog.fbc;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.memory.HeapSizeEstimator;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Estimates and limits the memory that one catalog keeps, and charges it to the current {@link MemoryAccount}.
 * Thread-safe.
 */
public final class CatalogMemoryLimiter {
    private static final int MAX_MIB = 96;
    private static final int BYTES_PER_PART = 250;

    private static final int BYTES_PER_REFERENCE = 4;

    private final AtomicLong bytes = new AtomicLong();

    private final Map<BundleProperty, BundleProperty> shared = new ConcurrentHashMap<>();

    /** The releases of an operator repeat the same APIs, so equal properties are stored and charged once. */
    public BundleProperty share(BundleProperty property) {
        BundleProperty earlier = shared.putIfAbsent(property, property);
        if (earlier != null) {
            return earlier;
        }
        add(size(property));
        return property;
    }

    /** The properties of a bundle are charged by {@link #share}. */
    public void charge(CatalogFragment catalogFragment) {
        add(BYTES_PER_PART + size(catalogFragment.packageName()) + sizeOfContent(catalogFragment));
    }

    public void charge(Channel.Entry entry) {
        add(size(entry));
    }

    private void add(long more) {
        bytes.addAndGet(more);
        MemoryAccount.retain(more);
    }

    void check(SourceLocation reached) {
        if (bytes.get() > (long) MAX_MIB << 20) {
            throw new InputException(
                    reached,
                    "a catalog's names, edges and properties are limited to " + MAX_MIB + " MiB",
                    "split it into several catalogs");
        }
    }

    private static long sizeOfContent(CatalogFragment catalogFragment) {
        if (catalogFragment instanceof CatalogFragment.OfBundle listed) {
            Bundle bundle = listed.bundle();
            return size(bundle.name())
                    + size(bundle.image())
                    + 2L * bundle.deprecation().length()
                    + (bundle.needs() == null ? 0 : size(bundle.needs().minKubeVersion()))
                    + (long) BYTES_PER_REFERENCE * bundle.properties().size();
        }
        if (catalogFragment instanceof CatalogFragment.OfChannel listed) {
            Channel channel = listed.channel();
            return size(channel.name())
                    + channel.entries().stream()
                            .mapToLong(CatalogMemoryLimiter::size)
                            .sum()
                    + channel.properties().stream()
                            .mapToLong(CatalogMemoryLimiter::size)
                            .sum();
        }
        if (catalogFragment instanceof CatalogFragment.OfDeprecations listed) {
            return listed.notices().stream()
                    .mapToLong(notice -> size(List.of(notice.schema(), notice.name(), notice.message())))
                    .sum();
        }
        if (catalogFragment instanceof CatalogFragment.OfPackage declared) {
            return size(declared.defaultChannel());
        }
        return catalogFragment instanceof CatalogFragment.Custom custom
                ? size(custom.blob().schema())
                : size(((CatalogFragment.Reported) catalogFragment)
                        .problem()
                        .message()
                        .toString());
    }

    private static long size(Channel.Entry entry) {
        return size(List.of(entry.name(), entry.replaces(), entry.skipRange())) + size(entry.skips());
    }

    private static long size(BundleProperty property) {
        return size(property.type()) + HeapSizeEstimator.of(property.value());
    }

    private static long size(List<String> texts) {
        return texts.stream().mapToLong(CatalogMemoryLimiter::size).sum();
    }

    private static long size(String text) {
        return HeapSizeEstimator.of(text);
    }
}
