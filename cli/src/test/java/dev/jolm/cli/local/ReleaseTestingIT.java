package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An author tests a working bundle against a published catalog, which names its bundles by image. */
class ReleaseTestingIT {
    static LocalRegistry registry;

    @TempDir
    Path temp;

    Path sources;
    Path working;

    @BeforeAll
    static void start() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @BeforeEach
    void addAnIntegerField() throws IOException {
        sources = Examples.copyTo(Files.createDirectory(temp.resolve("sources")));
        working = sources.resolve("guestbook/1.1.0");
        addField("1.0.0", "integer");
    }

    @Test
    void checkComparesTheBundleWithItsPublishedPredecessor() throws IOException {
        addField("1.1.0", "string");
        Path directory = publish();
        String image = succeed("catalog", "push", directory, registry.address() + "/catalog:compared")
                .strip();

        for (Object catalog : List.of(directory, image)) {
            CommandResult check = jolm("check", catalog, working);

            assertThat(check.out())
                    .startsWith(working.resolve("manifests/guestbooks.crd.yaml").toString())
                    .contains(
                            "since guestbook.v1.0.0",
                            "spec.pages changes from integer to string",
                            "[crd-upgrade-refused]");
            assertThat(check.exit()).isEqualTo(1);
        }
    }

    @Test
    void checkLeavesOutUpgradesThatArePublishedAlready() throws IOException {
        addField("1.1.0", "string");
        succeed("catalog", "build", sources, "--out", temp.resolve("published"));
        Examples.edit(sources, "guestbook/1.1.0", "1.1.0", "1.2.0");
        Examples.edit(sources, "guestbook/1.1.0", "guestbook.v1.0.0", "guestbook.v1.1.0");

        assertThat(jolm("check", temp.resolve("published")).exit()).isEqualTo(1);
        assertThat(succeed("check", temp.resolve("published"), working)).contains("4 bundles: 0 errors, 0 warnings");
    }

    @Test
    void checkReadsBundleImagesOnRequest() throws IOException {
        Examples.edit(sources, "notebook/1.0.0", "strategy: deployment", "strategy: helm");
        Path catalog = publish();

        assertThat(jolm("check", catalog)).satisfies(check -> {
            assertThat(check.err()).contains("refers to 2 of them by image", "--pull");
            assertThat(check.exit()).isZero();
        });
        assertThat(jolm("check", catalog, "--pull")).satisfies(check -> {
            assertThat(check.out())
                    .containsPattern("/notebook:1.0.0/manifests/.*yaml:\\d+: error: .*install-strategy")
                    .contains("Checked 2 bundles: 1 error");
            assertThat(check.exit()).isEqualTo(1);
        });
    }

    @Test
    void checkSaysWhichImagesAreMissingOrWrong() throws IOException {
        addField("1.1.0", "integer");
        Path catalog = publish();
        replace(catalog.resolve("guestbook/catalog.json"), "/guestbook:1.0.0", "/absent:1.0.0");
        replace(catalog.resolve("notebook/catalog.json"), "/notebook:1.0.0", "/guestbook:1.0.0");

        assertThat(succeed("check", catalog, working))
                .contains("warning: guestbook.v1.0.0 was not compared with the new bundle");
        assertThat(jolm("check", catalog, "--pull").out())
                .contains(
                        "error: the image of guestbook.v1.0.0 cannot be read",
                        "error: the image of notebook.v1.0.0 holds guestbook.v1.0.0");
    }

    @Test
    void checkDoesNotBlameTheBundleForAPublishedRelease() throws IOException {
        addField("1.1.0", "integer");
        Examples.edit(sources, "notebook/1.0.0", "strategy: deployment", "strategy: helm");
        succeed("catalog", "build", sources.resolve("notebook"), "--out", temp.resolve("published"));

        assertThat(jolm("check", temp.resolve("published")).exit()).isEqualTo(1);
        assertThat(succeed("check", temp.resolve("published"), working)).doesNotContain("install-strategy");
    }

    @Test
    void checkFailsIfThePolicyRejectsThePredecessor() throws IOException {
        addField("1.1.0", "integer");
        Path policy = Files.writeString(
                temp.resolve("policy.yaml"), "registries: [{prefix: elsewhere.invalid, allowUnsigned: true}]");

        CommandResult check = jolm("check", publish(), working, "--signature-policy", policy);

        assertThat(check.err()).contains("the signature policy has no entry");
        assertThat(check.exit()).isEqualTo(1);
    }

    @Test
    void aStrictPushRejectsWhatCheckRejects() throws IOException {
        addField("1.1.0", "string");
        Path catalog = publish();
        String target = registry.address() + "/strict:1";

        CommandResult upgrade = jolm("catalog", "push", catalog, working, target, "--strict");
        Examples.edit(sources, "guestbook/1.1.0", "strategy: deployment", "strategy: helm");
        CommandResult bundle = jolm("bundle", "push", working, target, "--strict");

        assertThat(upgrade.err()).contains("[crd-upgrade-refused]", "nothing was pushed");
        assertThat(bundle.err()).contains("[install-strategy]", "nothing was pushed");
        assertThat(List.of(upgrade.exit(), bundle.exit())).containsOnly(1);
        assertThat(jolm("check", target).err()).contains("MANIFEST_UNKNOWN");
    }

    @Test
    void aStrictPushStillRefersToABundleImage() throws IOException {
        String bundle = succeed(
                        "bundle",
                        "push",
                        sources.resolve("notebook/1.0.0"),
                        registry.address() + "/sound:1",
                        "--strict")
                .strip();
        String catalog = succeed("catalog", "push", bundle, registry.address() + "/sound-catalog:1", "--strict")
                .strip();

        assertThat(succeed("catalog", "images", catalog).lines()).contains(bundle);
    }

    @Test
    void tryFailsBecauseTheClusterRefusesToInvalidateAnExample() throws IOException {
        addField("1.1.0", "string");
        Examples.edit(sources, "guestbook/1.0.0", "\"title\":", "\"pages\": 3, \"title\":");

        CommandResult result = JolmProcess.run(
                "try", publish(), working, "--from", "1.0.0", "-o", "json", "--cache-dir", temp.resolve("cache"));

        assertThat(result.err())
                .containsPattern("error: guestbook failed to upgrade.*rejects existing objects.*lobby.*spec.pages");
        assertThat(Json.texts(result.json().path("examples"))).containsExactly("Guestbook lobby");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void tryFailsForAFieldThatNoExampleSets() throws IOException {
        addField("1.1.0", "string");

        CommandResult result = JolmProcess.run("try", sources, "--from", "1.0.0");

        assertThat(result.err())
                .contains("The examples are intact")
                .containsPattern(
                        "error: guestbook failed to upgrade. UnsafeCrdChange: .*spec.pages changes from integer to string");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    @Tag("long")
    void tryFailsIfTheScopeChanges() throws IOException {
        replace(working.resolve("manifests/guestbooks.crd.yaml"), "Namespaced", "Cluster");

        CommandResult result = JolmProcess.run("try", sources, "--from", "1.0.0");

        assertThat(result.err()).containsPattern("error: guestbook failed to upgrade.*from Namespaced to Cluster");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    @Tag("long")
    void tryFailsIfAnExampleWouldLoseAValue() throws IOException {
        Examples.edit(sources, "guestbook/1.0.0", "\"title\":", "\"pages\": 3, \"title\":");

        CommandResult result = JolmProcess.run("try", sources, "--from", "1.0.0");

        assertThat(result.err()).containsPattern("error: guestbook failed to upgrade.*removes spec.pages");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    @Tag("long")
    void tryFailsIfTheWorkingBundleIsNotReached() throws IOException {
        Examples.edit(sources, "guestbook/1.1.0", "minKubeVersion: 1.25.0", "minKubeVersion: 9.0.0");

        CommandResult result =
                JolmProcess.run("try", publish(), working, "--from", "1.0.0", "--cache-dir", temp.resolve("cache"));

        assertThat(result.err()).containsPattern("error: .*guestbook.v1.1.0 was not reached.*9\\.0\\.0");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void tryRefusesAStartThatDoesNotLeadToTheWorkingBundle() {
        jolm("try", sources, sources.resolve("guestbook/1.0.0"), "--from", "1.1.0")
                .assertRefused("guestbook.v1.1.0 does not upgrade to guestbook.v1.0.0");
        String image =
                succeed("catalog", "push", sources, repository() + "/catalog:1").strip();
        jolm("try", sources.resolve("guestbook/1.0.0"), image, "--from", "previous")
                .assertRefused("guestbook.v1.0.0 replaces no release");
    }

    /** Pushes the first release of each package, and returns the directory of a catalog that names those images. */
    private Path publish() {
        Path catalog = temp.resolve("catalog");
        for (String name : List.of("guestbook", "notebook")) {
            succeed("bundle", "push", sources.resolve(name + "/1.0.0"), repository() + "/" + name + ":1.0.0");
        }
        succeed(
                "catalog",
                "build",
                sources.resolve("guestbook/1.0.0"),
                sources.resolve("notebook/1.0.0"),
                "--out",
                catalog,
                "--image-template",
                repository() + "/{package}:{version}");
        return catalog;
    }

    private String repository() {
        return registry.address() + "/" + temp.getFileName().toString().replaceAll("\\W", "");
    }

    private void addField(String version, String type) throws IOException {
        replace(
                sources.resolve("guestbook/" + version + "/manifests/guestbooks.crd.yaml"),
                "                title:\n",
                "                pages: {type: " + type + "}\n                title:\n");
    }

    private static void replace(Path file, String text, String replacement) throws IOException {
        assertThat(file).content().contains(text);
        Files.writeString(file, Files.readString(file).replace(text, replacement));
    }

    private String succeed(Object... args) {
        CommandResult result = jolm(args);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    private CommandResult jolm(Object... args) {
        return CommandResult.run(Stream.concat(Stream.of(args), Stream.of("--cache-dir", temp.resolve("cache")))
                .toArray());
    }
}
