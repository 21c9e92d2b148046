package dev.jolm.manager.packages.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharStreams;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.net.http.HttpStatusException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A package of one CatalogSource, as seen from a namespace. It is readable while its {@link
 * PackageManifestCache.Snapshot} is open.
 */
public final class CachedPackageManifest {
    private final String namespace;
    private final CatalogSource source;
    private final RenderedPackageManifests.Item item;
    private final MemoryBudget budget;

    CachedPackageManifest(
            String namespace, CatalogSource source, RenderedPackageManifests.Item item, MemoryBudget budget) {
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

    /** For writing only: the status is copied from disk as it is serialized, so a list takes almost no memory. */
    public ObjectNode manifest(boolean summary) {
        ObjectNode object = identity();
        object.putObject("spec");
        return object.putPOJO(
                "status",
                new SpooledStatus(
                        summary ? item.summary() : item.status(),
                        Json.object()
                                .put("catalogSource", source.name())
                                .put("catalogSourceNamespace", source.namespace())
                                .put("catalogSourceDisplayName", source.spec().displayName())
                                .put("catalogSourcePublisher", source.spec().publisher())));
    }

    /** The package, its default channel and that channel's head, which determine the icon. */
    public String iconVersion() {
        return item.iconVersion();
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

    /** The fields of two JSON objects as one object. Neither may be empty. */
    private static final class SpooledStatus extends JsonSerializable.Base {
        private final Supplier<InputStream> spooled;
        private final ObjectNode ofSource;

        SpooledStatus(Supplier<InputStream> spooled, ObjectNode ofSource) {
            this.spooled = spooled;
            this.ofSource = ofSource;
        }

        @Override
        public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
            String first = ofSource.toString();
            out.writeRawValue(first.substring(0, first.length() - 1) + ",");
            try (Reader json = new InputStreamReader(spooled.get(), UTF_8)) {
                var chunk = new char[4096];
                CharStreams.skipFully(json, "{".length());
                for (int count = json.read(chunk); count > 0; count = json.read(chunk)) {
                    out.writeRaw(chunk, 0, count);
                }
            }
        }

        @Override
        public void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer type)
                throws IOException {
            serialize(out, provider);
        }
    }

    private static void addDefaultSupportLabel(Map<String, String> labels, String prefix, String usual) {
        if (labels.keySet().stream().noneMatch(key -> key.startsWith(prefix))) {
            labels.put(prefix + usual, "supported");
        }
    }
}
