package dev.jolm.manager.packages.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.net.http.HttpStatusException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A package of one CatalogSource, as seen from a namespace. It is readable while its {@link
 * PackageManifestCache.Snapshot} is open.
 */
public final class OfferedPackage {
    private final String namespace;
    private final CatalogSource source;
    private final CatalogPackageManifests.Item item;
    private final MemoryBudget budget;

    OfferedPackage(String namespace, CatalogSource source, CatalogPackageManifests.Item item, MemoryBudget budget) {
        this.namespace = namespace;
        this.source = source;
        this.item = item;
        this.budget = budget;
    }

    public ObjectKey key() {
        return new ObjectKey(namespace, item.content().name());
    }

    public CatalogSource source() {
        return source;
    }

    public Map<String, String> labels() {
        Map<String, String> labels = new TreeMap<>(source.labels());
        labels.put("catalog", source.name());
        labels.put("catalog-namespace", source.namespace());
        labels.putAll(item.labels());
        addDefaultSupportLabel(labels, "operatorframework.io/os.", "linux");
        addDefaultSupportLabel(labels, "operatorframework.io/arch.", "amd64");
        return labels;
    }

    /** Its type and metadata, which need no disk read. */
    public ObjectNode identity() {
        ObjectNode object =
                PackageManifest.TYPE.newObject(namespace, item.content().name());
        ObjectNode metadata = object.withObjectProperty("metadata");
        metadata.put("creationTimestamp", source.text("/metadata/creationTimestamp"))
                .set("labels", Json.tree(labels()));
        if (item.icon().isEmpty()) {
            metadata.putObject("annotations").put(PackageManifest.NO_ICON, "true");
        }
        return object;
    }

    public ObjectNode manifest(boolean summary) {
        ObjectNode object = identity();
        object.putObject("spec");
        return object.set(
                "status",
                read(summary ? item.summary() : item.status())
                        .put("catalogSource", source.name())
                        .put("catalogSourceNamespace", source.namespace())
                        .put("catalogSourceDisplayName", source.spec().displayName())
                        .put("catalogSourcePublisher", source.spec().publisher()));
    }

    public Optional<IconImage> icon() {
        return item.icon().map(this::read).flatMap(IconImage::of);
    }

    /** Reads a part of the package from disk, within the memory budget. */
    <T> T read(Supplier<T> spooled) {
        try {
            return budget.read(source.namespace(), spooled);
        } catch (MemoryBudgetException e) {
            throw new HttpStatusException(
                    503, "package " + item.content().name() + " cannot be read: " + e.getMessage());
        }
    }

    CatalogPackage content() {
        return item.content();
    }

    private static void addDefaultSupportLabel(Map<String, String> labels, String prefix, String usual) {
        if (labels.keySet().stream().noneMatch(key -> key.startsWith(prefix))) {
            labels.put(prefix + usual, "supported");
        }
    }
}
