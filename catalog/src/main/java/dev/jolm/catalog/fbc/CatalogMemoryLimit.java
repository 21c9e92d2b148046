package dev.jolm.catalog.fbc;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Limits the memory one catalog uses. The size is estimated from the content, so every machine gets the same result.
 */
final class CatalogMemoryLimit {
    private static final int MAX_MIB = 96;
    private static final int BYTES_PER_PART = 250;
    private static final int BYTES_PER_VALUE = 100;
    private static final int BYTES_PER_TEXT = 40;
    private static final int BYTES_PER_REFERENCE = 4;

    private final AtomicLong bytes = new AtomicLong();

    /** Call only for a property that is not shared with an earlier bundle. */
    void charge(BundleProperty property) {
        bytes.addAndGet(size(property));
    }

    void charge(CatalogFragment catalogFragment) {
        bytes.addAndGet(BYTES_PER_PART + size(catalogFragment.packageName()) + sizeOfContent(catalogFragment));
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
                    + (long) BYTES_PER_REFERENCE * bundle.properties().size();
        }
        if (catalogFragment instanceof CatalogFragment.OfChannel listed) {
            Channel channel = listed.channel();
            return size(channel.name())
                    + channel.entries().stream()
                            .mapToLong(CatalogMemoryLimit::size)
                            .sum()
                    + channel.properties().stream()
                            .mapToLong(CatalogMemoryLimit::size)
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
        return size(property.type()) + size(property.value());
    }

    private static long size(JsonNode value) {
        return BYTES_PER_VALUE
                + value.asText().length()
                + value.propertyStream()
                        .mapToLong(field -> field.getKey().length())
                        .sum()
                + value.valueStream().mapToLong(CatalogMemoryLimit::size).sum();
    }

    private static long size(List<String> texts) {
        return texts.stream().mapToLong(CatalogMemoryLimit::size).sum();
    }

    private static long size(String text) {
        return (long) BYTES_PER_TEXT + text.length();
    }
}
