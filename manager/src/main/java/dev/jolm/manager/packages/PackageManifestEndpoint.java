package dev.jolm.manager.packages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.IconImage;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.manager.packages.cache.CachedPackageManifest;
import dev.jolm.manager.packages.cache.PackageManifestCache;
import dev.jolm.manager.packages.cache.ReleasesSubresourceBuilder;
import dev.jolm.net.http.HttpServerExchange;
import dev.jolm.net.http.HttpStatusException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves authorized GET requests for packages. */
final class PackageManifestEndpoint {
    static final String RESOURCE =
            PackageManifest.TYPE.plural() + "." + PackageManifest.TYPE.gvk().group();
    static final List<String> SUBRESOURCES = List.of(PackageManifest.ICON, PackageReleasesResponse.SUBRESOURCE);

    private static final int MAX_WARNINGS = 10;
    private static final IconImage PLACEHOLDER =
            IconImage.of("""
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 48" fill="none" stroke="#8a8f98" stroke-width="3" \
            stroke-linejoin="round"><path d="M24 5l17 9v20l-17 9-17-9V14zM7 14l17 9 17-9M24 23v20"/></svg>
            """.getBytes(UTF_8)).orElseThrow();

    private final PackageManifestCache cache;
    private final ReleasesSubresourceBuilder reader;
    private final Supplier<Instant> now;

    PackageManifestEndpoint(PackageManifestCache cache, ReleasesSubresourceBuilder reader, Supplier<Instant> now) {
        this.cache = cache;
        this.reader = reader;
        this.now = now;
    }

    void list(HttpServerExchange exchange, String namespace) throws IOException, InterruptedException {
        Predicate<Map<String, String>> labels = SelectorQueryParser.labels(exchange.parameter("labelSelector"));
        Predicate<ObjectKey> fields = SelectorQueryParser.fields(exchange.parameter("fieldSelector"));
        var writer = new ResponseWriter(exchange, now.get());
        try (PackageManifestCache.Snapshot snapshot = open(exchange, namespace)) {
            writer.all(snapshot.packages().stream()
                    .filter(found -> fields.test(found.key()) && labels.test(found.labels()))
                    .toList());
        }
    }

    void get(HttpServerExchange exchange, ObjectKey key, String subresource) throws IOException, InterruptedException {
        try (PackageManifestCache.Snapshot snapshot = open(exchange, key.namespace())) {
            CachedPackageManifest found = snapshot.packages().stream()
                    .filter(one -> one.key().equals(key))
                    .findFirst()
                    .orElseThrow(() -> new HttpStatusException(404, RESOURCE + " \"" + key.name() + "\" not found"));
            switch (subresource) {
                case PackageManifest.ICON -> icon(exchange, found);
                case PackageReleasesResponse.SUBRESOURCE -> releases(exchange, found);
                default -> new ResponseWriter(exchange, now.get()).one(found);
            }
        }
    }

    private PackageManifestCache.Snapshot open(HttpServerExchange exchange, String namespace) {
        String catalog = exchange.parameter(PackageManifest.CATALOG);
        PackageManifestCache.Snapshot snapshot = cache.open(
                namespace,
                source -> List.of("", source.name(), source.toString()).contains(catalog));
        // kubectl prints these warnings.
        snapshot.warnings().stream()
                .limit(MAX_WARNINGS)
                .map(text -> text.replaceAll("[^ -~]|[\"\\\\]", "?"))
                .forEach(text -> exchange.responseHeaders().add("Warning", "299 - \"" + text + "\""));
        return snapshot;
    }

    private void releases(HttpServerExchange exchange, CachedPackageManifest found) throws IOException {
        String release = exchange.parameter(PackageReleasesResponse.RELEASE);
        PackageReleasesResponse.Contents contents = release.isEmpty()
                ? null
                : reader.read(found, release)
                        .orElseThrow(() -> new HttpStatusException(
                                404, "package " + found.key().name() + " has no release " + release));
        exchange.replyJson(200, Json.tree(ReleasesSubresourceBuilder.releases(found, contents)));
    }

    private static void icon(HttpServerExchange exchange, CachedPackageManifest found) throws IOException {

        String tag = '"' + found.iconVersion().replaceAll("[^!#-~]|,", "_") + '"';
        boolean known = Stream.of(exchange.header("If-None-Match").split(","))
                .map(held -> held.strip().replaceFirst("^W/", ""))
                .anyMatch(held -> held.equals(tag) || held.equals("*"));
        IconImage iconImage = found.icon().orElse(PLACEHOLDER);
        exchange.responseHeaders().put("ETag", tag).put("Content-Security-Policy", IconImage.CONTENT_SECURITY_POLICY);
        exchange.reply(known ? 304 : 200, iconImage.mediaType(), known ? new byte[0] : iconImage.content());
    }

    /** Streams packages in the requested format, with one in memory at a time. */
    private static final class ResponseWriter {
        private final HttpServerExchange exchange;
        private final Instant now;
        private final AcceptedResponseFormat format;
        private final boolean summary;
        private final String includeObject;

        ResponseWriter(HttpServerExchange exchange, Instant now) {
            this.exchange = exchange;
            this.now = now;
            this.format = AcceptedResponseFormat.accepted(exchange.header("Accept"));
            this.summary = exchange.parameter(PackageManifest.VIEW).equals(PackageManifest.SUMMARY);
            this.includeObject = exchange.parameter("includeObject");
        }

        void one(CachedPackageManifest found) throws IOException, InterruptedException {
            if (format.isTable()) {
                all(List.of(found));
            } else {
                exchange.replyJson(200, item(found));
            }
        }

        void all(List<CachedPackageManifest> found) throws IOException, InterruptedException {
            exchange.responseHeaders().put("Content-Type", HttpServerExchange.JSON);
            exchange.stream(body -> {
                JsonGenerator out = Json.MAPPER.createGenerator(body);
                out.writeStartObject();
                out.writeStringField(
                        "kind",
                        format.isFullObject()
                                ? PackageManifest.TYPE.kind() + "List"
                                : format.isTable() ? "Table" : "PartialObjectMetadataList");
                out.writeStringField(
                        "apiVersion",
                        format.isFullObject() ? PackageManifest.TYPE.gvk().apiVersion() : format.apiVersion());
                out.writeObjectField("metadata", Json.object());
                if (format.isTable()) {
                    columns(out);
                }
                out.writeArrayFieldStart(format.isTable() ? "rows" : "items");
                for (CachedPackageManifest one : found) {
                    out.writeTree(format.isTable() ? row(one) : item(one));
                }
                out.writeEndArray();
                out.writeEndObject();
                out.close();
            });
        }

        private ObjectNode item(CachedPackageManifest found) {
            return format.isFullObject()
                    ? found.manifest(summary)
                    : found.identity().put("kind", "PartialObjectMetadata").put("apiVersion", format.apiVersion());
        }

        private ObjectNode row(CachedPackageManifest found) {
            ObjectNode row = Json.object();
            row.putArray("cells")
                    .add(UntrustedTextFormatter.oneLine(found.key().name()))
                    .add(UntrustedTextFormatter.oneLine(found.source().spec().displayName()))
                    .add(KubeTimeFormat.age(found.source().text("/metadata/creationTimestamp"), now));
            return includeObject.equals("None")
                    ? row
                    : row.set("object", includeObject.equals("Object") ? found.manifest(summary) : item(found));
        }

        private static void columns(JsonGenerator out) throws IOException {
            out.writeObjectField(
                    "columnDefinitions",
                    List.of(
                            column("Name", "name", "The package's name."),
                            column("Catalog", "", "The display name of its CatalogSource."),
                            column("Age", "", "The age of its CatalogSource.")));
        }

        private static ObjectNode column(String name, String format, String description) {
            return Json.object()
                    .put("name", name)
                    .put("type", "string")
                    .put("format", format)
                    .put("description", description)
                    .put("priority", 0);
        }
    }
}
