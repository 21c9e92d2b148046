package dev.jolm.cli.input;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.VersionRange;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.source.ConfigMapCatalogReader;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.testkit.FuzzTarget;
import dev.jolm.testkit.Fuzzer;
import dev.jolm.testkit.TempDirectoryCleaner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParserFuzzTest {
    private static final List<Version> PROBES =
            List.of(Version.parse("0.0.0"), Version.parse("1.2.3-rc.1"), Version.parse("2.0.0"));
    private static final String CATALOG = """
            {schema: olm.package, name: app, defaultChannel: stable, icon: {base64data: AA==, mediatype: image/png}}
            ---
            schema: olm.channel
            package: app
            name: stable
            entries: [{name: app.v1}, {name: app.v2, replaces: app.v1, skips: [app.v0], skipRange: "<2.0.0"}]
            ---
            schema: olm.bundle
            package: app
            name: app.v1
            image: registry.invalid/app:1
            properties:
            - {type: olm.package, value: {packageName: app, version: 1.0.0}}
            - {type: olm.bundle.object, value: {data: eyJraW5kIjoiU2VydmljZSJ9}}
            ---
            schema: olm.bundle
            package: app
            name: app.v2
            image: registry.invalid/app:2
            relatedImages: [{name: side, image: "registry.invalid/side:1"}]
            properties:
            - {type: olm.package, value: {packageName: app, version: 2.0.0}}
            - {type: olm.gvk, value: {group: example.com, version: v1, kind: App}}
            - {type: olm.gvk.required, value: {group: example.com, version: v1, kind: Db}}
            - {type: olm.package.required, value: {packageName: db, versionRange: ">=1.0.0 <2.x"}}
            - {type: olm.csv.metadata, value: {minKubeVersion: 1.25.0, installModes: [{type: OwnNamespace, supported: true}]}}
            - type: olm.constraint
              value:
                failureMessage: needs a database
                any:
                  constraints:
                  - {cel: {rule: "properties.exists(p, p.type == 'olm.label')"}}
                  - {not: {constraints: [{package: {packageName: db, versionRange: 3.0.0}}]}}
            ---
            {schema: olm.deprecations, package: app, entries: [{reference: {schema: olm.bundle, name: app.v1}, message: old}]}
            ---
            {schema: olm.package, name: db, defaultChannel: stable}
            ---
            {schema: olm.channel, package: db, name: stable, entries: [{name: db.v1}]}
            ---
            schema: olm.bundle
            package: db
            name: db.v1
            image: registry.invalid/db:1
            properties:
            - {type: olm.package, value: {packageName: db, version: 1.0.0}}
            - {type: olm.gvk, value: {group: example.com, version: v1, kind: Db}}
            - {type: olm.label, value: {label: sql}}
            """;

    private static final String CSV = """
            kind: ClusterServiceVersion
            metadata:
              name: app.v1
              annotations:
                olm.skipRange: "<1.0.0"
                olm.properties: '[{"type": "olm.label", "value": {"label": "sql"}}]'
            spec:
              version: 1.0.0
              minKubeVersion: 1.25.0
              skips: [app.v0]
              icon: [{base64data: AA==, mediatype: image/png}]
              installModes: [{type: OwnNamespace, supported: true}]
              relatedImages: [{name: side, image: "registry.invalid/side:1"}]
              customresourcedefinitions:
                owned: [{name: apps.example.com, version: v1, kind: App}]
              install:
                strategy: deployment
                spec:
                  permissions: [{serviceAccountName: app, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}]
                  deployments: [{name: app, spec: {template: {spec: {containers: [{name: app, image: "app:1"}]}}}}]
            """;
    private static final String CRD = """
            kind: CustomResourceDefinition
            apiVersion: apiextensions.k8s.io/v1
            metadata: {name: apps.example.com}
            spec: {group: example.com, names: {plural: apps, kind: App}, versions: [{name: v1, served: true}]}
            """;

    static final FuzzTarget<String> YAML_SCALARS = FuzzTarget.text(
            InputException.class,
            List.of(
                    "0x1F",
                    "-0o17",
                    "0b1_01",
                    "+12_000",
                    "6.02e+23",
                    "-.inf",
                    "1:30",
                    "Yes",
                    "~",
                    "2001-12-14",
                    "!!int '7'",
                    "!!binary aGk=",
                    "\"a\\u00e9\\x41\\U0001F600\\n\"",
                    "'it''s'",
                    "|2+\n   text\n",
                    ">-\n  folded\n"),
            scalar -> readBack("key: " + scalar));

    static final FuzzTarget<String> YAML = FuzzTarget.text(
            InputException.class,
            List.of(
                    "%YAML 1.1\n---\nbase: &a {x: 1, y: [2, 3]}\nmore:\n  <<: [*a]\n  ? z\n  : - !!str 4\n...\n--- # next\n- b\n",
                    "{\"a\": [1, -2.5e3, true, null, \"\\u00e9\"]}\n{\"b\": {}}"),
            ParserFuzzTest::readBack);

    static final FuzzTarget<String> JSON = FuzzTarget.text(
            InputException.class,
            List.of("{\"a\": [1, -2.5e3, true, null, \"\\u00e9\"], \"b\": {}}", "[[0.10], 12345678901234567890]"),
            text -> assertThat(Json.canonical(Yaml.json(text, "fuzzed", new ParseMemoryLimiter("a file"))))
                    .isEqualTo(Json.canonical(Json.parse(text))));

    static final FuzzTarget<String> VERSIONS = FuzzTarget.text(
            InputException.class,
            List.of("1.2.3", " v01.2", "1.0.0-rc.1.x+build.07", "18446744073709551615.0.0"),
            text -> {
                Version version = Version.parseTolerant(text);
                assertThat(Version.parse(version.toString())).isEqualTo(version);
                assertThat(PROBES)
                        .allMatch(other ->
                                Integer.signum(version.compareTo(other)) == -Integer.signum(other.compareTo(version)));
            });

    static final FuzzTarget<String> VERSION_RANGES = FuzzTarget.text(
            InputException.class,
            List.of(">=1.0.0 <2.0.0", "1.x || !1.2.3-rc.1", "> 1.2.x", "<=4.1.0+build.5", "!=2.x.x"),
            text -> {
                VersionRange range = VersionRange.parse(text);
                assertThat(range.warnings())
                        .extracting(MessageWithRemedy::cause)
                        .doesNotContain("");
                assertSameVersions(range::contains, VersionRange.parse(range.toString())::contains);
            });

    static final FuzzTarget<String> PINS = FuzzTarget.text(
            InputException.class, List.of("1.2.3", "v1.2", "~1.2", "^0.3.1", ">=1.2, <2 || 3.x", "!=1.1.0"), text -> {
                VersionPin pin = VersionPin.parse(text);
                assertSameVersions(pin::contains, VersionPin.parse(pin.toString())::contains);
            });

    static final FuzzTarget<String> IMAGE_REFERENCES = FuzzTarget.text(
            RegistryException.class,
            List.of(
                    "busybox",
                    "registry.invalid:5000/a/b_c-d:v1.2",
                    "[::1]:5000/app:1",
                    "localhost/app:1@sha256:" + "a".repeat(64)),
            text -> {
                ImageReference image = ImageReference.parse(text);
                assertThat(ImageReference.parse(image.toString())).isEqualTo(image);
            });

    static final FuzzTarget<String> CATALOG_TEXT =
            FuzzTarget.text(InputException.class, List.of(CATALOG), ParserFuzzTest::readCatalog);

    static final FuzzTarget<JsonNode> CATALOG_VALUES = FuzzTarget.trees(
            InputException.class,
            Json.tree(Yaml.read(CATALOG, "sample").stream()
                    .map(YamlDocument::json)
                    .toList()),
            blobs -> readCatalog(blobs.valueStream().map(JsonNode::toString).collect(joining("\n"))));

    static final FuzzTarget<JsonNode> CONFIGMAP_CATALOGS = FuzzTarget.trees(
            InputException.class,
            Json.tree(new TreeMap<>(Map.of(
                    "customResourceDefinitions",
                    List.of(Yaml.object(CRD)),
                    "clusterServiceVersions",
                    List.of(Yaml.object(CSV)),
                    "packages",
                    List.of(Yaml.object(
                            "{packageName: app, defaultChannel: a, channels: [{name: a, currentCSV: app.v1}]}"))))),
            lists -> {
                try (DiskSpool spool = DiskSpool.temporary()) {
                    resolve(ConfigMapCatalogReader.read(eachAsText(lists), "ConfigMap team/fuzzed", spool));
                }
            });

    static final FuzzTarget<JsonNode> UPSTREAM_CONFIGMAPS = FuzzTarget.trees(
            InputException.class,
            Json.tree(new TreeMap<>(Map.of(
                    "csv.yaml",
                    Yaml.object(CSV),
                    "crds",
                    Map.of("kind", "List", "apiVersion", "v1", "items", List.of(Yaml.object(CRD)))))),
            files -> assertThat(UpstreamBundleConfigMap.digest(
                            UpstreamBundleConfigMap.read(unpacked(eachAsText(files), true))))
                    .isEqualTo(UpstreamBundleConfigMap.digest(
                            UpstreamBundleConfigMap.read(unpacked(eachAsText(files), false)))));

    static final FuzzTarget<String> BUNDLE_METADATA =
            FuzzTarget.text(InputException.class, List.of("""
            annotations:
              operators.operatorframework.io.bundle.mediatype.v1: registry+v1
              operators.operatorframework.io.bundle.manifests.v1: /manifests/
              operators.operatorframework.io.bundle.package.v1: app
              operators.operatorframework.io.bundle.channels.v1: stable, beta
            """), ParserFuzzTest::readBundle);

    @ParameterizedTest
    @MethodSource("quickTargets")
    void aSyntax(FuzzTarget<?> target) {
        Fuzzer.run(target, 4000).assertBothAbove(20);
    }

    static Stream<Named<FuzzTarget<?>>> quickTargets() {
        return Stream.of(
                named("YAML scalars", YAML_SCALARS),
                named("YAML", YAML),
                named("JSON", JSON),
                named("versions", VERSIONS),
                named("ranges", VERSION_RANGES),
                named("pins", PINS),
                named("image references", IMAGE_REFERENCES));
    }

    @Test
    void theTextOfCatalogs() {
        Fuzzer.run(CATALOG_TEXT, 600).assertBothAbove(20);
    }

    @Test
    void theValuesOfCatalogs() {
        Fuzzer.run(CATALOG_VALUES, 600).assertBothAbove(20);
    }

    @Test
    void configMaps() {
        Fuzzer.run(CONFIGMAP_CATALOGS, 200).assertBothAbove(20);
        Fuzzer.run(UPSTREAM_CONFIGMAPS, 200).assertBothAbove(20);
    }

    @Test
    void bundleMetadata() {
        Fuzzer.run(BUNDLE_METADATA, 200).assertBothAbove(10);
    }

    @Test
    void aRejectionMayQuoteEscapedInputThatLooksLikeJava() {
        assertThat(Fuzzer.accepts(IMAGE_REFERENCES, "b\033Exception")).isFalse();
    }

    @Test
    void longRunsOfOneCharacterDoNotHang() {
        assertThat(Fuzzer.accepts(IMAGE_REFERENCES, "a" + " ".repeat(1 << 20) + "b"))
                .isFalse();
        assertThat(Fuzzer.accepts(
                        BUNDLE_METADATA,
                        "annotations: {operators.operatorframework.io.bundle.manifests.v1: a" + "/".repeat(1 << 20)
                                + "b}"))
                .isTrue();
    }

    @Test
    void aCrashFailsTheFuzzer() {
        assertThatThrownBy(
                        () -> Fuzzer.run(FuzzTarget.text(InputException.class, List.of("12"), Integer::parseInt), 4000))
                .hasMessageStartingWith("no clear error for");
    }

    private static void readBack(String text) {
        for (YamlDocument document : Yaml.read(text, "fuzzed")) {
            JsonNode wrapped = Json.object().set("value", document.json());
            assertThat(Yaml.object(YamlWriter.write(wrapped))).hasToString(wrapped.toString());
        }
    }

    private static void assertSameVersions(Predicate<Version> one, Predicate<Version> other) {
        assertThat(PROBES.stream().filter(one).toList())
                .isEqualTo(PROBES.stream().filter(other).toList());
    }

    private static void readCatalog(String content) throws IOException {
        Path file = Files.write(Files.createTempFile("catalog", ".yaml"), content.getBytes(StandardCharsets.UTF_8));
        try (DiskSpool spool = DiskSpool.temporary()) {
            resolve(FileBasedCatalogReader.read(file, spool));
        } finally {
            Files.delete(file);
        }
    }

    private static void readBundle(String annotations) throws IOException {
        Path root = Files.createTempDirectory("bundle");
        try {
            Files.writeString(Files.createDirectory(root.resolve("manifests")).resolve("csv.yaml"), CSV);
            Files.write(
                    Files.createDirectory(root.resolve("metadata")).resolve("annotations.yaml"),
                    annotations.getBytes(StandardCharsets.UTF_8));
            assertThat(BundleManifestReader.read(root, "bundle").csv().name()).isEqualTo("app.v1");
        } finally {
            TempDirectoryCleaner.delete(root);
        }
    }

    private static void resolve(CatalogLoadResult loaded) {
        Subscription subscription = Subscription.of(Yaml.object(
                "{metadata: {namespace: team, name: app}, spec: {name: app, source: fuzzed, sourceNamespace: team}}"));
        var catalog = VisibleCatalog.of(new ObjectKey("team", "fuzzed"), 0, loaded.catalog());
        var scope = NamespaceResolutionScope.standalone("team", catalog, Version.parse("1.34.0"), Set.of());
        assertThat(new SubscriptionResolver(scope, List.of(subscription), List.of()).resolve())
                .hasSize(1);
        if (!loaded.errors().isEmpty()) {
            throw new InputException(loaded.errors().toString());
        }
    }

    private static Map<String, String> eachAsText(JsonNode values) {
        return values.propertyStream()
                .collect(toMap(Map.Entry::getKey, value -> value.getValue().toString()));
    }

    /** A ConfigMap as upstream OLM unpacks a bundle into it. */
    private static KubeObject unpacked(Map<String, String> files, boolean compressed) throws IOException {
        ObjectNode configMap = Yaml.object("{kind: ConfigMap, metadata: {namespace: team, name: fuzzed}}");
        if (!compressed) {
            return new KubeObject(configMap.set("data", Json.tree(files)));
        }
        configMap.withObject("/metadata/annotations").put("olm.contentEncoding", "gzip+base64");
        for (Map.Entry<String, String> file : files.entrySet()) {
            var packed = new ByteArrayOutputStream();
            try (var out = new GZIPOutputStream(Base64.getEncoder().wrap(packed))) {
                out.write(file.getValue().getBytes(StandardCharsets.UTF_8));
            }
            configMap
                    .withObject("/binaryData")
                    .put(file.getKey(), Base64.getEncoder().encodeToString(packed.toByteArray()));
        }
        return new KubeObject(configMap);
    }
}
