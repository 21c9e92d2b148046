package dev.jolm.catalog.fbc;

import static dev.jolm.catalog.Fixtures.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.v0.Icon;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileBasedCatalogReaderTest {
    static final String VALID = """
            schema: olm.package
            name: a
            defaultChannel: stable
            description: The A.
            icon: {base64data: AAAA, mediatype: image/png}
            properties: [{type: tier, value: 1}]
            ---
            schema: olm.channel
            package: a
            name: stable
            entries: [{name: a.v1}, {name: a.v2, replaces: a.v1, skipRange: '<2.0.0'}]
            properties: [{type: pace, value: slow}]
            ---
            schema: olm.bundle
            package: a
            name: a.v1
            image: r.io/a:1
            properties:
            - {type: olm.package, value: {packageName: a, version: 1.0.0}}
            - {type: olm.csv.metadata, value: {minKubeVersion: 1.25.0, installModes: [{type: OwnNamespace, supported: true}]}}
            relatedImages: [{name: op, image: r.io/op:1}]
            ---
            schema: olm.bundle
            package: a
            name: a.v2
            image: r.io/a:2
            properties:
            - {type: olm.package, value: {packageName: a, version: 2.0.0}}
            - {type: olm.package.required, value: {packageName: b, versionRange: '>=1.0.0'}}
            - {type: olm.constraint, value: {all: {constraints: [{cel: {rule: 'true'}}]}}}
            ---
            schema: olm.deprecations
            package: a
            entries:
            - {reference: {schema: olm.bundle, name: a.v1}, message: Old.}
            - {reference: {schema: olm.package}, message: Gone.}
            ---
            {schema: example.note, package: a, text: hello}
            """;

    private static final String OTHER = """
            {"Schema": "olm.package", "Name": "b", "DefaultChannel": "x"}
            {"schema": "olm.channel", "PACKAGE": "b", "name": "x", "Entries": [{"Name": "b.v1"}]}
            {"schema": "olm.bundle", "package": "b", "name": "b.v1", "Image": "r.io/b",
             "Properties": [{"Type": "olm.package", "Value": {"PackageName": "b", "Version": "1.0.0"}}]}
            """;

    @TempDir
    Path root;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private CatalogLoadResult read(String content) {
        write(root.resolve("a/catalog.yaml"), content);
        write(root.resolve(".hidden"), OTHER);
        return FileBasedCatalogReader.read(root, "image:/configs", spool);
    }

    private CatalogLoadResult readWith(String original, String replacement) {
        assertThat(VALID).contains(original);
        return read(VALID.replace(original, replacement.replace("\\n", "\n")));
    }

    @Test
    void readsEverySchema() {
        CatalogLoadResult loaded = read(VALID);

        CatalogPackage found = loaded.catalog().find("a").orElseThrow();
        Bundle first = found.bundle("a.v1").orElseThrow();
        assertThat(loaded.problems()).isEmpty();
        assertThat(Fixtures.edges(loaded, "a", "stable")).containsExactly("a.v1", "a.v2<a.v1");
        assertThat(found.deprecation()).isEqualTo("Gone.");
        assertThat(found.display().get().icon()).isEqualTo(new Icon("AAAA", "image/png"));
        assertThat(first.deprecation()).isEqualTo("Old.");
        assertThat(first.properties()).containsExactly(BundleProperty.ofPackage("a", "1.0.0"));
        assertThat(first.needs()).isEqualTo(new BundleClusterRequirements("1.25.0", Set.of(InstallMode.OwnNamespace)));
        assertThat(found.bundle("a.v2").orElseThrow().needs()).isNull();
        assertThat(loaded.customBlobs())
                .singleElement()
                .satisfies(blob ->
                        assertThat(blob.content().get().path("text").asText()).isEqualTo("hello"));
    }

    @Test
    void fieldNamesMatchInAnyCase() {
        assertThat(read(VALID)
                        .catalog()
                        .find("b")
                        .orElseThrow()
                        .bundle("b.v1")
                        .orElseThrow()
                        .properties())
                .containsExactly(BundleProperty.ofPackage("b", "1.0.0"));
    }

    @Test
    void takesNeedsFromAnInlineCsvInYaml() {
        String csv = Fixtures.csv(
                "2.0.0", "minKubeVersion: 1.30.0", "installModes: [{type: AllNamespaces, supported: true}]");
        String data = Base64.getEncoder().encodeToString(csv.getBytes(UTF_8));

        Bundle bundle = readWith(
                        "image: r.io/a:2\nproperties:",
                        "properties:\n- {type: olm.bundle.object, value: {data: " + data + "}}")
                .catalog()
                .find("a")
                .orElseThrow()
                .bundle("a.v2")
                .orElseThrow();

        assertThat(bundle.needs())
                .isEqualTo(new BundleClusterRequirements("1.30.0", Set.of(InstallMode.AllNamespaces)));
        assertThat(bundle.details().get().objects()).containsExactly(Yaml.object(csv));
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            defaultChannel: stable | defaultChannel: beta | 1 | defaultChannel "beta" is not a channel
            defaultChannel: stable | defaultChannel: 4.10 | 3 | put 4.10 in quotes
            description: The A. | Name: a | 4 | with different capitalization
            AAAA | A*A | 5 | is not base64
            schema: olm.package\\nname | schema: x\\nname | 8 | no olm.package has this name
            {schema: example.note, package: a, | {schema: olm.package, name: a, | 38 | also defined at image:/configs/a/catalog.yaml:1
            {schema: example.note, | { | 38 | has no schema
            replaces: a.v1, | `` | 8 | has 2 heads
            {name: a.v1}, | {name: a.v1, replaces: a.v2}, | 8 | has no head
            {name: a.v1}, | {name: a.v1, replaces: a.v1}, | 8 | has a cycle
            {name: a.v1}, | {name: a.v1}, {name: a.v1}, | 8 | lists a.v1 twice
            {name: a.v1}, | {name: a.v1, replaces: a.v0}, {name: a.v0}, | 8 | which has no olm.bundle
            {name: a.v1}, | `` | 14 | bundle a.v1 is in no channel
            {name: a.v1}, | {name: a.v1, skips: ['']}, | 11 | skips[0] is missing or empty
            image: r.io/a:1 | `` | 14 | image is missing
            version: 2.0.0 | version: v2.0.0 | 28 | is not a semantic version
            packageName: a, version: 2 | packageName: c, version: 2 | 23 | set its packageName to a
            version: 2.0.0 | version: 2.0.0, release: 1 | 23 | must be named a-v2.0.0-1
            version: 2.0.0 | version: 2.0.0+b, release: 1 | 23 | both a release and build metadata
            version: 2.0.0 | version: 2.0.0, release: '01' | 28 | no leading zero
            {type: olm.package, value: {packageName: a, version: 2 | {type: x, value: {version: 2 | 27 | has 0 of type olm.package
            relatedImages: | - {type: olm.csv.metadata, value: {}}\\nx: | 21 | a second olm.csv.metadata
            relatedImages: | - {type: olm.bundle.object, value: {data: YQ==}}\\nx: | 21 | must be a base64-encoded JSON or YAML manifest
            olm.bundle, name: a.v1} | olm.channel, name: beta} | 35 | olm.channel beta does not exist
            olm.bundle, name: a.v1} | olm.package} | 36 | is deprecated twice
            {schema: olm.package} | {schema: olm.package, name: a} | 36 | must not be set
            Gone. | '' | 36 | message is missing or empty
            """)
    void anInvalidPackageIsReportedAndCostsOnlyItself(String original, String replacement, int line, String message) {
        CatalogLoadResult loaded = readWith(original.replace("\\n", "\n"), replacement);

        assertThat(loaded.catalog().packages()).containsOnlyKeys("b");
        assertThat(loaded.errors())
                .singleElement()
                .asString()
                .startsWith("image:/configs/a/catalog.yaml:" + line + ": package a: ")
                .contains(message);
    }

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '<2.0.0' | '<2.0' | 11 | is not a version range
            r.io/op:1 | r.io/Op:1 | 21 | is not an image reference
            r.io/op:1 | 'oci://r.io/op:1' | 21 | is not an image reference
            image: r.io/a:1 | image: r.io/A:1 | 17 | is not an image reference
            version: 2.0.0 | version: 1.0.0 | 23 | both have version 1.0.0
            """)
    void whatOlderOpmPublishedIsServedButNotValid(String original, String replacement, int line, String message) {
        assertTolerated(readWith(original, replacement), "a", line, message);
    }

    @Test
    void anEntryBelowASkippedOneIsStrandedButServed() {
        CatalogLoadResult loaded =
                read(VALID.replace("'<2.0.0'}", "'<2.0.0'}, {name: a.v3, replaces: a.v2, skips: [a.v2]}") + """
                ---
                {schema: olm.bundle, package: a, name: a.v3, image: r.io/a:3,
                 properties: [{type: olm.package, value: {packageName: a, version: 3.0.0}}]}
                """);

        assertTolerated(loaded, "a", 8, "there is no upgrade path from a.v1 to the head a.v3");
    }

    @Test
    void aPackageNameIsServedIfItFitsInALabel() {
        assertTolerated(read(VALID.replaceAll(": a\\b(?!\\.)", ": My_App")), "My_App", 1, "lower-case letters");
        assertThat(read(VALID.replaceAll(": a\\b(?!\\.)", ": my/app")).catalog().packages())
                .containsOnlyKeys("b");
    }

    @Test
    void aMalformedRangeIsIgnoredAndAMalformedImageIsNotMirrored() {
        CatalogPackage found = read(VALID.replace("'<2.0.0'", "soon").replace("r.io/op:1", "'oci://r.io/op:1'"))
                .catalog()
                .find("a")
                .orElseThrow();

        Bundle first = found.bundle("a.v1").orElseThrow();
        assertThat(found.channel("stable").orElseThrow().head().skipRange()).isEmpty();
        assertThat(first.details().get().relatedImages())
                .singleElement()
                .asString()
                .contains("oci://r.io/op:1");
        assertThat(RelatedImageCollector.of(first)).containsExactly("r.io/a:1");
    }

    private static void assertTolerated(CatalogLoadResult loaded, String name, int line, String message) {
        assertThat(loaded.catalog().packages()).containsOnlyKeys(name, "b");
        assertThat(loaded.errors()).isEmpty();
        assertThat(loaded.problems()).hasSize(1);
        assertThat(loaded.strict().errors())
                .singleElement()
                .asString()
                .startsWith("image:/configs/a/catalog.yaml:" + line + ": package " + name + ": ")
                .contains(message);
        assertThat(CatalogWriter.validPart(loaded).catalog().packages()).containsOnlyKeys("b");
    }

    @ParameterizedTest(name = "{2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '>=1.0.0' | ^1.0.0 | is not a version range
            {cel: {rule: 'true'}} | {package: {name: b}} | constraints[0].package.name is not a known field
            {cel: {rule: 'true'}} | {failureMessage: x} | needs one of gvk, package
            """)
    void aMalformedRequirementIsAnErrorButThePackageStaysUsable(String original, String replacement, String message) {
        CatalogLoadResult loaded = readWith(original, replacement);

        assertThat(loaded.errors()).singleElement().asString().contains(message);
        assertThat(loaded.catalog().packages()).containsOnlyKeys("a", "b");
        assertThat(CatalogWriter.validPart(loaded).catalog().packages()).containsOnlyKeys("b");
    }

    @Test
    void warnsOfRangesThatSurprise() {
        CatalogLoadResult loaded = readWith("'<2.0.0'", "1.x.x");

        assertThat(loaded.errors()).isEmpty();
        assertThat(loaded.problems())
                .singleElement()
                .asString()
                .contains(":11:", "write 1.x for the whole major version");
    }

    @Test
    void anUnparsableFileFailsTheLoadUnlessItIsIgnored() {
        write(root.resolve("a/README.md"), "# A\n\nUse: this: way");
        assertThatThrownBy(() -> read(VALID))
                .hasMessageContainingAll("image:/configs/a/README.md:3", "list it in .indexignore");

        write(root.resolve(".indexignore"), "*.md");
        assertThat(read(VALID).problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void anIgnoreFileMayHaveAByteOrderMark(String charset) throws IOException {
        write(root.resolve("README.md"), "# A\n\nUse: this: way");
        Files.writeString(root.resolve(".indexignore"), "\uFEFF*.md\r\n", Charset.forName(charset));

        assertThat(read(VALID).problems()).isEmpty();
    }

    @Test
    void refusesALinkOutOfTheCatalog(@TempDir Path elsewhere) throws IOException {
        Files.createSymbolicLink(root.resolve("link"), write(elsewhere.resolve("token"), "secret: value"));

        assertThatThrownBy(() -> read(VALID)).hasMessageContaining("is a symlink that points outside image:/configs");
    }
}
