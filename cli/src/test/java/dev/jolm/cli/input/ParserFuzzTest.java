package dev.jolm.cli.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.VersionRange;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.engine.subscription.NamespaceResolutionInputs;
import dev.jolm.engine.subscription.SubscriptionResolver;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.testkit.Fuzzer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParserFuzzTest {
    private static final Fuzzer QUICK = new Fuzzer(4000, InputException.class);
    private static final Fuzzer SLOW = new Fuzzer(600, InputException.class);
    private static final List<Version> VERSIONS =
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

    @TempDir
    Path folder;

    @Test
    void yamlScalars() {
        List<String> samples = List.of(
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
                ">-\n  folded\n");
        assertBoth(QUICK.text(samples, scalar -> readBack("key: " + scalar)));
    }

    @Test
    void yamlDocuments() {
        List<String> samples = List.of(
                "%YAML 1.1\n---\nbase: &a {x: 1, y: [2, 3]}\nmore:\n  <<: [*a]\n  ? z\n  : - !!str 4\n...\n--- # next\n- b\n",
                "{\"a\": [1, -2.5e3, true, null, \"\\u00e9\"]}\n{\"b\": {}}");
        assertBoth(QUICK.text(samples, ParserFuzzTest::readBack));
    }

    @Test
    void versionRanges() {
        List<String> samples = List.of(">=1.0.0 <2.0.0", "1.x || !1.2.3-rc.1", "> 1.2.x", "<=4.1.0+build.5", "!=2.x.x");
        assertBoth(QUICK.text(samples, text -> {
            VersionRange range = VersionRange.parse(text);
            assertThat(range.warnings()).extracting(MessageWithRemedy::cause).doesNotContain("");
            assertThat(VERSIONS.stream().filter(range::contains).toList())
                    .isEqualTo(VERSIONS.stream()
                            .filter(VersionRange.parse(range.toString())::contains)
                            .toList());
        }));
    }

    @Test
    void pins() {
        assertBoth(QUICK.text(List.of("1.2.3", "v1.2", "~1.2", "^0.3.1", ">=1.2, <2 || 3.x", "!=1.1.0"), text -> {
            VersionPin pin = VersionPin.parse(text);
            assertThat(VERSIONS.stream().filter(pin::contains).toList())
                    .isEqualTo(VERSIONS.stream()
                            .filter(VersionPin.parse(pin.toString())::contains)
                            .toList());
        }));
    }

    @Test
    void imageReferences() {
        List<String> samples = List.of(
                "busybox",
                "registry.invalid:5000/a/b_c-d:v1.2",
                "[::1]:5000/app:1",
                "localhost/app:1@sha256:" + "a".repeat(64));
        assertBoth(new Fuzzer(4000, RegistryException.class).text(samples, text -> {
            ImageReference image = ImageReference.parse(text);
            assertThat(ImageReference.parse(image.toString())).isEqualTo(image);
        }));
    }

    @Test
    void theTextOfCatalogs() {
        assertBoth(SLOW.text(List.of(CATALOG), this::readAndResolve));
    }

    @Test
    void theValuesOfCatalogs() {
        JsonNode blobs = Json.tree(
                Yaml.read(CATALOG, "sample").stream().map(YamlDocument::json).toList());
        assertBoth(SLOW.trees(
                blobs,
                changed -> readAndResolve(
                        changed.valueStream().map(JsonNode::toString).collect(joining("\n")))));
    }

    @Test
    void aCrashFailsTheFuzzer() {
        assertThatThrownBy(() -> QUICK.text(List.of("12"), Integer::parseInt))
                .hasMessageStartingWith("no clear error for");
    }

    private static void readBack(String text) {
        for (YamlDocument document : Yaml.read(text, "fuzzed")) {
            JsonNode wrapped = Json.object().set("value", document.json());
            assertThat(Yaml.object(YamlWriter.write(wrapped))).hasToString(wrapped.toString());
        }
    }

    private void readAndResolve(String content) throws IOException {
        Path file = Files.write(folder.resolve("catalog.yaml"), content.getBytes(StandardCharsets.UTF_8));
        try (DiskSpool spool = DiskSpool.in(folder)) {
            LoadedCatalog loaded = FileBasedCatalogReader.read(file, spool);
            Subscription subscription = Subscription.of(
                    Yaml.object(
                            "{metadata: {namespace: team, name: app}, spec: {name: app, source: fuzzed, sourceNamespace: team}}"));
            var catalog = VisibleCatalog.of(new ObjectKey("team", "fuzzed"), 0, loaded.catalog());
            var scope = NamespaceResolutionInputs.standalone("team", catalog, Version.parse("1.34.0"), Set.of());
            assertThat(new SubscriptionResolver(scope, List.of(subscription), List.of()).resolve())
                    .hasSize(1);
            if (!loaded.errors().isEmpty()) {
                throw new InputException(loaded.errors().toString());
            }
        }
    }

    private static void assertBoth(Fuzzer.Counts counts) {
        assertThat(counts.accepted()).as("accepted").isGreaterThan(20);
        assertThat(counts.refused()).as("refused").isGreaterThan(20);
    }
}
