package dev.jolm.registry.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.IntStream;

/** A catalog with image bundles, an inline bundle, skips, deprecations and a custom schema. */
final class SampleCatalog {
    static final String INLINE_CSV = """
            {"apiVersion":"operators.coreos.com/v1alpha1","kind":"ClusterServiceVersion","metadata":{"name":"app.v1"},\
            "spec":{"description":"An app","minKubeVersion":"1.25.0","installModes":[{"type":"OwnNamespace","supported":true}]}}""";
    static final String INLINE_CONFIG =
            "{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"settings\"}}";

    private SampleCatalog() {}

    static CatalogLoadResult load(Path folder, DiskSpool spool) throws IOException {
        String yaml = """
                schema: olm.package
                name: db
                defaultChannel: stable
                description: A database
                icon: {base64data: aWNvbg==, mediatype: image/png}
                ---
                schema: olm.channel
                package: db
                name: stable
                entries:
                - {name: db.v1}
                - {name: db.v2, replaces: db.v1}
                - {name: db.v3, replaces: db.v2, skips: [db.v0, db.v1], skipRange: <3.0.0}
                ---
                {schema: olm.channel, package: db, name: old, entries: [{name: db.v1}]}
                ---
                schema: olm.deprecations
                package: db
                entries:
                - {reference: {schema: olm.package}, message: use another}
                - {reference: {schema: olm.channel, name: old}, message: use stable}
                - {reference: {schema: olm.bundle, name: db.v1}, message: use v3}
                ---
                {schema: example.notes, package: db, text: hello, tags: [1, true, null]}
                ---
                {schema: olm.package, name: app, defaultChannel: main}
                ---
                {schema: olm.channel, package: app, name: main, entries: [{name: app.v1}]}
                ---
                schema: olm.bundle
                package: app
                name: app.v1
                properties:
                - {type: olm.package, value: {packageName: app, version: 1.0.0}}
                - {type: olm.gvk.required, value: {group: example.com, version: v1, kind: Db}}
                - {type: olm.package.required, value: {packageName: db, versionRange: '>=2.0.0'}}
                - {type: olm.label.required, value: {label: fast}}
                - {type: olm.bundle.object, value: {data: %s}}
                - {type: olm.bundle.object, value: {data: %s}}
                """.formatted(base64(INLINE_CSV), base64(INLINE_CONFIG));
        String bundles =
                IntStream.of(1, 2, 3).mapToObj(n -> """
                ---
                schema: olm.bundle
                package: db
                name: db.v#
                image: registry.example/db:#
                relatedImages: [{name: server, image: registry.example/server:#}]
                properties:
                - {type: olm.package, value: {packageName: db, version: #.0.0}}
                - {type: olm.gvk, value: {group: example.com, version: v1, kind: Db}}
                - type: olm.csv.metadata
                  value: {displayName: Db, annotations: {a: b}, crdDescriptions: {owned: [{name: dbs.example.com}]}}
                """.replace("#", "" + n)).collect(joining());
        CatalogLoadResult loaded =
                FileBasedCatalogReader.read(Files.writeString(folder.resolve("catalog.yaml"), yaml + bundles), spool);
        assertThat(loaded.errors()).isEmpty();
        return loaded;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
