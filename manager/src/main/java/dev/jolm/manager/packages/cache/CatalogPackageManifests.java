package dev.jolm.manager.packages.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.memory.MemoryEstimates;
import dev.jolm.api.memory.ParseScope;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.manager.source.BudgetedLoader;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rendered packages of one revision of a catalog. Reference-counted: the last release deletes its file. */
final class CatalogPackageManifests {
    /** The in-memory part of a package. Each supplier reads from disk. */
    record Item(
            CatalogPackage content,
            Map<String, String> labels,
            Supplier<ObjectNode> status,
            Supplier<ObjectNode> summary,
            Optional<Supplier<Icon>> icon) {}

    private static final int BYTES_PER_ITEM = 400;

    private final Catalog content;
    private final DiskSpool spool;
    private final SortedMap<String, Item> items = new TreeMap<>();

    private final AtomicInteger references = new AtomicInteger(1);

    /** @throws MemoryBudgetException if there is no room to render it */
    static CatalogPackageManifests render(ObjectKey source, Catalog content, Path scratch, BudgetedLoader loader) {
        var rendered = new CatalogPackageManifests(content, scratch);
        try {
            String input = "the " + content.packages().size() + " packages of CatalogSource " + source.name();
            long bytes = loader.read(source.namespace(), input, rendered::renderAll);
            return loader.budget().track(source.namespace(), rendered, bytes);
        } catch (RuntimeException e) {
            rendered.release();
            throw e;
        }
    }

    private CatalogPackageManifests(Catalog content, Path scratch) {
        this.content = content;
        this.spool = DiskSpool.in(scratch);
    }

    /** Returns the size of what stays in memory. */
    private long renderAll() {
        long bytes = 0;
        for (CatalogPackage found : content.packages().values()) {
            try (ParseScope scope = ParseScope.open()) {
                Optional<PackageManifestContent> rendering = PackageManifestContent.of(found);
                if (rendering.isPresent()) {
                    add(found, rendering.get());
                    long kept = BYTES_PER_ITEM
                            + MemoryEstimates.of(Json.tree(rendering.get().labels()));
                    MemoryAccount.borrow(kept);
                    bytes += kept;
                }
            }
        }
        return bytes;
    }

    private void add(CatalogPackage found, PackageManifestContent rendering) {
        items.put(
                found.name(),
                new Item(
                        found,
                        rendering.labels(),
                        spool.put(Json.tree(rendering.status(), ObjectNode.class), ObjectNode.class),
                        spool.put(rendering.summary(), ObjectNode.class),
                        rendering.icon().map(icon -> spool.put(icon, Icon.class))));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOf(@Nullable Catalog other) {
        return content == other;
    }

    Collection<Item> items() {
        return items.values();
    }

    CatalogPackageManifests retain() {
        references.incrementAndGet();
        return this;
    }

    void release() {
        if (references.decrementAndGet() == 0) {
            spool.close();
        }
    }
}
