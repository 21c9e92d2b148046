package dev.jolm.manager.packages.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.HeapSizeEstimator;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.Icon;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rendered packages of one revision of a catalog. Reference-counted: the last release deletes its file. */
final class RenderedPackageManifests {
    /** The in-memory part of a package. Each supplier reads from disk. A status lacks its CatalogSource's fields. */
    record Item(
            CatalogPackage content,
            Map<String, String> labels,
            Supplier<InputStream> status,
            Supplier<InputStream> summary,
            String iconVersion,
            Optional<Supplier<Icon>> icon) {}

    private static final int BYTES_PER_ITEM = 400;

    private final Catalog content;
    private final DiskSpool spool;
    private final SortedMap<String, Item> items = new TreeMap<>();

    private final AtomicInteger references = new AtomicInteger(1);
    private volatile @Nullable MemoryAccount account;

    /** @throws MemoryBudgetException if there is no room to render it */
    static RenderedPackageManifests render(
            ObjectKey source, Catalog content, Path scratch, MemoryBudgetedLoader loader, Runnable onEviction) {
        var rendered = new RenderedPackageManifests(content, scratch);
        try {
            String input = "the " + content.packages().size() + " packages of CatalogSource " + source.name();
            var request = new MemoryBudgetedLoader.Request(source.namespace(), input, 0, () -> {}, onEviction);
            rendered.account = loader.load(request, rendered::renderAll).account();
            return rendered;
        } catch (RuntimeException e) {
            rendered.release();
            throw e;
        }
    }

    private RenderedPackageManifests(Catalog content, Path scratch) {
        this.content = content;
        this.spool = DiskSpool.in(scratch);
    }

    private RenderedPackageManifests renderAll() {
        for (CatalogPackage found : content.packages().values()) {
            try (ParseMemoryScope scope = ParseMemoryScope.open()) {
                Optional<PackageManifestContent> rendering = PackageManifestContent.of(found);
                if (rendering.isPresent()) {
                    add(found, rendering.get());
                    MemoryAccount.retain(BYTES_PER_ITEM
                            + HeapSizeEstimator.of(Json.tree(rendering.get().labels())));
                }
            }
        }
        return this;
    }

    private void add(CatalogPackage found, PackageManifestContent rendering) {
        PackageManifest.Status status = rendering.status();
        String head = status.channel(status.defaultChannel()).orElseThrow().currentCSV();
        items.put(
                found.name(),
                new Item(
                        found,
                        rendering.labels(),
                        putStatus(Json.tree(status, ObjectNode.class)),
                        putStatus(rendering.summary()),
                        String.join(".", status.packageName(), status.defaultChannel(), head),
                        rendering.icon().map(icon -> spool.put(icon, Icon.class))));
    }

    private Supplier<InputStream> putStatus(ObjectNode status) {
        return spool.putJson(status.remove(List.of(
                "catalogSource", "catalogSourceNamespace", "catalogSourceDisplayName", "catalogSourcePublisher")));
    }

    /** Why another namespace has taken its memory, if one has. */
    Optional<MemoryBudgetException> eviction() {
        return Optional.ofNullable(account).flatMap(MemoryAccount::refusal);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isOf(@Nullable Catalog other) {
        return content == other;
    }

    Collection<Item> items() {
        return items.values();
    }

    RenderedPackageManifests retain() {
        references.incrementAndGet();
        return this;
    }

    void release() {
        if (references.decrementAndGet() == 0) {
            Optional.ofNullable(account).ifPresent(MemoryAccount::close);
            spool.close();
        }
    }
}
