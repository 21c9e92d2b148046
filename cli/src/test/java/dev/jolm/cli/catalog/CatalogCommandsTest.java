package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandsTest {
    private static final Path EXAMPLES = Path.of("../examples/catalog");
    private static final String CATALOG = """
            {schema: olm.package, name: a, defaultChannel: stable}
            ---
            {schema: olm.channel, package: a, name: stable, entries: [{name: a1}]}
            ---
            {schema: olm.channel, package: a, name: fast, entries: [{name: a2, replaces: a1}]}
            ---
            {schema: olm.bundle, package: a, name: a1, image: 'r.io/a:1', relatedImages: [{image: 'r.io/op:1'}],
             properties: [{type: olm.package, value: {packageName: a, version: 1.0.0}}]}
            ---
            {schema: olm.bundle, package: a, name: a2, image: 'r.io/a:2',
             properties: [{type: olm.package, value: {packageName: a, version: 2.0.0}}]}
            """;

    @TempDir
    Path folder;

    private Path file(String content) throws IOException {
        return Files.writeString(folder.resolve("catalog.yaml"), content);
    }

    private Path invalid() throws IOException {
        return file(CATALOG.replace("defaultChannel: stable", "defaultChannel: \"\\e[31m\""));
    }

    @Test
    void whatBuildWritesIsValid() {
        CommandResult built = CommandResult.run("catalog", "build", EXAMPLES, "--out", folder);

        assertThat(built)
                .isEqualTo(new CommandResult(0, "Wrote 2 packages, 2 channels, 3 bundles to " + folder + "\n", ""));
        assertThat(CommandResult.run("catalog", "validate", folder))
                .isEqualTo(
                        new CommandResult(0, "Valid: 2 packages, 2 channels, 3 bundles; 0 errors, 0 warnings\n", ""));
    }

    @Test
    void buildGoesOnPastAnErrorUnlessStrict() throws IOException {
        Path out = folder.resolve("out");

        assertThat(CommandResult.run("catalog", "build", EXAMPLES, invalid(), "--out", out, "--strict")
                        .exit())
                .isEqualTo(1);
        assertThat(out).doesNotExist();

        CommandResult built = CommandResult.run("catalog", "build", EXAMPLES, invalid(), "--out", out);
        assertThat(built.exit()).isZero();
        assertThat(built.err()).contains("catalog.yaml:1: package a: defaultChannel");
        assertThat(out.toFile().list()).containsExactlyInAnyOrder(".indexignore", "guestbook", "notebook");
    }

    @Test
    void validateFailsOnAnErrorInTextAndInJson() throws IOException {
        CommandResult text = CommandResult.run("catalog", "validate", invalid());
        CommandResult json = CommandResult.run("catalog", "validate", invalid(), "-o", "json");

        assertThat(List.of(text.exit(), json.exit())).containsOnly(1);
        assertThat(text.out())
                .startsWith("error: ")
                .contains("choose from fast, stable")
                .doesNotContain("\u001b");
        assertThat(json.json().path("valid").asBoolean(true)).isFalse();
        assertThat(json.json().at("/problems/0/line").asInt()).isEqualTo(1);
    }

    @Test
    void whatOlderOpmPublishedIsReadWithAWarningButNeitherValidNorPublished() throws IOException {
        Path old = file(CATALOG.replace("{image: 'r.io/op:1'}", "{image: 'r.io/op:1'}, {image: 'oci://r.io/shim:1'}"));

        CommandResult images = CommandResult.run("catalog", "images", old, "--channel", "stable");
        assertThat(images.out()).isEqualTo("r.io/a:1\nr.io/op:1\n");
        assertThat(images.err()).contains("oci://r.io/shim:1").doesNotContain("not usable");

        CommandResult validated = CommandResult.run("catalog", "validate", old);
        assertThat(validated.exit()).isEqualTo(1);
        assertThat(validated.out()).startsWith("error: ").contains("oci://r.io/shim:1");
        assertThat(CommandResult.run("check", old).exit()).isEqualTo(1);
        CommandResult.run("catalog", "build", old, "--out", folder.resolve("out"))
                .assertRefused("oci://r.io/shim:1");
    }

    @Test
    void unreadableInputGetsOneMessage() throws IOException {
        CommandResult.run("catalog", "validate", folder).assertRefused("contains no bundle");
        CommandResult.run("catalog", "build", folder.resolve("nowhere"), "--out", folder)
                .assertRefused("no such file or directory");
        CommandResult.run("catalog", "graph", file("schema: olm.package\nname: a: b"))
                .assertRefused("catalog.yaml:2: not valid YAML");
        CommandResult.run("catalog", "graph", EXAMPLES, "--channel", "beta")
                .assertRefused("no channel beta; choose from stable");
        CommandResult.run("catalog", "build", EXAMPLES, "--out", file("")).assertRefused("is a file");
    }

    @Test
    void aRangeCutsAPackageAndBringsItsDependencies() {
        assertThat(CommandResult.run("catalog", "validate", EXAMPLES, "-p", "guestbook@>1.0,<2")
                        .out())
                .startsWith("Valid: 2 packages, 2 channels, 2 bundles;");
        assertThat(CommandResult.run(
                                "catalog", "validate", EXAMPLES, "-p", "guestbook@1.1", "--with-dependencies=false")
                        .out())
                .startsWith("Valid: 1 package, 1 channel, 1 bundle;");
        assertThat(CommandResult.run("catalog", "validate", EXAMPLES, "-p", "guestbook@1.0,notebook")
                        .out())
                .startsWith("Valid: 2 packages, 2 channels, 2 bundles;");
        CommandResult.run("catalog", "graph", EXAMPLES, "-p", "guestbook@2")
                .assertRefused("its versions are 1.1.0, 1.0.0");
    }

    @Test
    void graphDrawsOnlyTheChosenPackage() {
        assertThat(CommandResult.run("catalog", "graph", EXAMPLES, "-p", "guestbook", "-o", "dot")
                        .out())
                .contains("guestbook.v1.1.0", "c0n0 -> c0n1;")
                .doesNotContain("notebook");
    }

    @Test
    void imagesListsAChannelAndOwnsUpToGaps() throws IOException {
        assertThat(CommandResult.run("catalog", "images", file(CATALOG), "--channel", "stable"))
                .isEqualTo(new CommandResult(0, "r.io/a:1\nr.io/op:1\n", ""));

        CommandResult all = CommandResult.run("catalog", "images", file(CATALOG));
        assertThat(all.out()).isEqualTo("r.io/a:1\nr.io/a:2\nr.io/op:1\n");
        assertThat(all.err()).contains("incomplete", "a2");
    }
}
