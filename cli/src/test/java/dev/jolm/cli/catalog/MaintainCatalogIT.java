package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps a catalog over several releases, in a real registry and on disk. */
class MaintainCatalogIT {
    private static final Path EXAMPLES = JolmProcess.ROOT.resolve("examples/catalog");
    private static final Path FIRST = EXAMPLES.resolve("guestbook/1.0.0");
    private static final Path SECOND = EXAMPLES.resolve("guestbook/1.1.0");

    @AutoClose
    static final LocalRegistry REGISTRY = LocalRegistry.start();

    @TempDir
    Path temp;

    @Test
    void aSecondReleaseIsAddedComparedDeprecatedAndCut() throws IOException {
        String catalog = image("story:latest");
        String bundle = succeeds("bundle", "push", SECOND, image("story-bundle:1.1.0"));
        String before = succeeds("catalog", "push", catalog, FIRST, EXAMPLES.resolve("notebook"), catalog);

        CommandResult wiping = executable("catalog", "push", bundle, catalog);
        assertThat(wiping.exit()).isEqualTo(2);
        assertThat(wiping.err())
                .contains("- release guestbook.v1.0.0", "- package notebook", "name it as a source too", "--yes");

        assertThat(executable("catalog", "push", catalog, bundle, catalog).exit())
                .isZero();
        assertThat(executable("catalog", "deprecate", catalog, "guestbook@<1.1", "-m", "Upgrade to 1.1.")
                        .exit())
                .isZero();
        CommandResult diff = executable("catalog", "diff", before, catalog);
        assertThat(diff.exit()).isEqualTo(1);
        assertThat(diff.out()).isEqualTo("""
                + deprecation of release guestbook.v1.0.0
                    Upgrade to 1.1.
                + release guestbook.v1.1.0
                ~ channel guestbook/stable
                    head: guestbook.v1.0.0 -> guestbook.v1.1.0
                + guestbook.v1.1.0 in channel guestbook/stable
                    replaces: guestbook.v1.0.0
                """);
        assertThat(executable("catalog", "validate", catalog, "-p", "guestbook@>=1.1")
                        .out())
                .isEqualTo("Valid: 2 packages, 2 channels, 2 bundles; 0 errors, 0 warnings\n");

        succeeds("catalog", "deprecate", catalog, "guestbook", "--bundle", "guestbook.v1.0.0", "--undo");
        assertThat(succeeds("catalog", "diff", catalog, before, bundle)).isEmpty();
    }

    @Test
    void aSubstitutesTemplateShipsARebuild() throws IOException {
        Path rebuilt = copy(
                FIRST,
                text -> text.replace("name: guestbook.v1.0.0", "name: guestbook-v1.0.0-1")
                        .replace("\n  version: 1.0.0", "\n  version: 1.0.0\n  release: '1'"));
        Path template = Files.writeString(temp.resolve("template.yaml"), """
                schema: olm.template.substitutes
                entries:
                - {schema: olm.package, name: guestbook, defaultChannel: stable}
                - {schema: olm.channel, package: guestbook, name: stable, entries: [{name: guestbook.v1.0.0}]}
                - {schema: olm.bundle, image: '%s'}
                substitutions: [{name: '%s', base: guestbook.v1.0.0}]
                """.formatted(
                        succeeds("bundle", "push", FIRST, image("base:1")),
                        succeeds("bundle", "push", rebuilt, image("rebuilt:1"))));

        assertThat(executable("catalog", "diff", FIRST, template).out())
                .contains("head: guestbook.v1.0.0 -> guestbook-v1.0.0-1", "skips: guestbook.v1.0.0");
    }

    @Test
    void aChangedReleaseIsPushedOnlyWithConsent() throws IOException {
        Path changed = copy(FIRST, text -> text.replace("guestbook:1.0.0", "guestbook:next"));
        for (String kind : List.of("bundle", "catalog")) {
            String tag = image("changed-" + kind + ":1");
            String digest = succeeds(kind, "push", FIRST, tag);

            CommandResult refused = jolm(kind, "push", changed, tag);
            assertThat(refused.exit()).isEqualTo(2);
            assertThat(refused.err()).contains(kind.equals("bundle") ? "~ manifests/" : "guestbook:next added");
            assertThat(succeeds(kind, "push", FIRST, tag)).isEqualTo(digest);

            assertThat(succeeds(kind, "push", changed, tag, "--yes")).isNotEqualTo(digest);
        }
        assertThat(jolm("catalog", "push", FIRST, image("changed-bundle:1")).err())
                .contains("the bundle that it holds", "--yes");
        assertThat(jolm("bundle", "push", FIRST, image("changed-catalog:1")).err())
                .contains("the catalog that it holds", "--yes");
    }

    @Test
    void anImageTemplateIsAppliedBeforeTheComparison() {
        String template = "--image-template=example.com/{package}:v{version}";
        succeeds("catalog", "push", FIRST, image("templated:1"), template);

        succeeds("catalog", "push", FIRST, SECOND, image("templated:1"), template);

        assertThat(jolm("catalog", "push", FIRST, SECOND, image("templated:1")).err())
                .contains("image: example.com/guestbook:v1.0.0 -> (embedded)");
    }

    @ParameterizedTest
    @CsvSource({"/manifests/, 1, cannot be read", "/blobs/, 2, content that cannot be read"})
    void aTagThatCannotBeReadIsNotTakenForAnEmptyOne(String path, int exit, String message) {
        String name = "unreadable" + exit + ":1";
        succeeds("catalog", "push", EXAMPLES, image(name));
        try (var proxy = FaultInjectingRegistryProxy.before(REGISTRY)) {
            proxy.behave(call -> {
                if (call.path().contains(path) && List.of("GET", "HEAD").contains(call.method())) {
                    call.reply(403, Map.of(), "");
                } else {
                    call.forward();
                }
            });

            CommandResult push = jolm("catalog", "push", FIRST, proxy.address() + "/" + name);

            assertThat(push.err()).contains(message, "403", "--yes");
            assertThat(push.exit()).isEqualTo(exit);
            assertThat(proxy.calls()).noneMatch(call -> call.method().equals("PUT"));
        }
    }

    @Test
    void aPushThatLosesARaceChangesNothing() {
        succeeds("catalog", "push", FIRST, image("race:1"));
        try (var proxy = FaultInjectingRegistryProxy.before(REGISTRY)) {
            proxy.behave(call -> {
                if (call.path().contains("/manifests/sha256:") && call.method().equals("GET")) {
                    succeeds("catalog", "push", EXAMPLES, image("race:1"));
                }
                call.forward();
            });

            CommandResult push = jolm("catalog", "push", FIRST, SECOND, proxy.address() + "/race:1");

            assertThat(push.err()).contains("someone else pushed");
            assertThat(push.exit()).isEqualTo(1);
        }
        succeeds("catalog", "diff", EXAMPLES, image("race:1"));
    }

    @Test
    void aReleaseIsWithdrawnWithOptionsBetweenTheArguments() {
        String tag = image("withdrawn:1");
        succeeds("catalog", "push", EXAMPLES, tag);

        jolm("catalog", "push", tag).assertRefused("the IMAGE is missing");
        succeeds("catalog", "push", tag, "-p", "*", "-p", "guestbook@!=1.1.0", tag, "--yes");

        succeeds("catalog", "diff", tag, FIRST, EXAMPLES.resolve("notebook"));
    }

    @Test
    void consentToAWithdrawalDoesNotCoverAnotherPublishersPackage() {
        succeeds("catalog", "push", FIRST, SECOND, image("withdraw:1"));
        try (var proxy = FaultInjectingRegistryProxy.before(REGISTRY)) {
            proxy.behave(call -> {
                if (call.path().contains("/blobs/") && call.method().equals("GET")) {
                    succeeds("catalog", "push", EXAMPLES, image("withdraw:1"));
                }
                call.forward();
            });
            String tag = proxy.address() + "/withdraw:1";

            CommandResult push = CommandResult.run(
                    "catalog",
                    "push",
                    tag,
                    "-p",
                    "*",
                    "-p",
                    "guestbook@!=1.1.0",
                    tag,
                    "--yes",
                    "--cache-dir",
                    temp.resolve("own-cache"));

            assertThat(push.err()).contains("someone else pushed");
            assertThat(push.exit()).isEqualTo(1);
        }
        succeeds("catalog", "diff", EXAMPLES, image("withdraw:1"));
    }

    @Test
    void checkIgnoresTheBundlesOutsideARange() throws IOException {
        Path faulty = copy(FIRST, text -> text.replace("guestbook:1.0.0", "Guestbook:1.0.0"));

        assertThat(jolm("check", faulty, SECOND).exit()).isEqualTo(1);
        assertThat(succeeds("check", faulty, SECOND, "-p", "guestbook@1.1")).contains("1 bundle");
    }

    @Test
    void aDirectoryGrowsInPlaceAndLosesNothingWithoutConsent() throws IOException {
        Path out = temp.resolve("out");
        succeeds("catalog", "build", FIRST, "--out", out);
        succeeds("catalog", "deprecate", out, "guestbook", "--channel", "stable", "-m", "Ends soon.");
        succeeds("catalog", "build", out, SECOND, "--out", out);
        String grown = Files.readString(out.resolve("guestbook/catalog.json"));

        CommandResult refused = jolm("catalog", "build", SECOND, "--out", out);

        assertThat(refused.exit()).isEqualTo(2);
        assertThat(refused.err()).contains("- release guestbook.v1.0.0", "- deprecation of channel guestbook/stable");
        assertThat(out.resolve("guestbook").toFile().list()).containsExactly("catalog.json");
        assertThat(out.resolve("guestbook/catalog.json")).hasContent(grown);
        succeeds("catalog", "build", FIRST, "--out", out, "--yes");
        succeeds(
                "catalog",
                "build",
                copy(FIRST, text -> text.replace("guestbook:1.0.0", "guestbook:next")),
                "--out",
                out);
    }

    @Test
    void diffTellsDifferencesFromTrouble() throws IOException {
        CommandResult added = jolm("catalog", "diff", FIRST, EXAMPLES, "-p", "notebook", "-o", "json");
        assertThat(added.exit()).isEqualTo(1);
        assertThat(added.json().path("destructive").asBoolean(true)).isFalse();
        assertThat(added.json().at("/changes/0").toString())
                .contains("\"action\":\"added\",\"kind\":\"package\",\"package\":\"notebook\"");
        assertThat(jolm("catalog", "diff", EXAMPLES, FIRST, "-p", "guestbook@1.1")
                        .out())
                .contains("- release guestbook.v1.1.0");

        jolm("catalog", "diff", FIRST, EXAMPLES, "-p", "absent").assertRefused("neither catalog");
        jolm("catalog", "diff", image("absent:1"), FIRST).assertRefused("404");
        Path broken = Files.writeString(temp.resolve("broken.yaml"), "{schema: olm.package, name: b}");
        assertThat(jolm("catalog", "diff", FIRST, FIRST, broken).exit()).isEqualTo(2);
    }

    @Test
    void deprecateRefusesWhatItCannotFind() {
        Path out = temp.resolve("out");
        succeeds("catalog", "build", EXAMPLES, "--out", out);

        jolm("catalog", "deprecate", out, "guestbook").assertRefused("--message");
        jolm("catalog", "deprecate", out, "guestbook@3", "-m", "Old").assertRefused("its versions are 1.1.0, 1.0.0");
        jolm("catalog", "deprecate", out, "guestbook", "-c", "beta", "-m", "Old")
                .assertRefused("choose from stable");
        jolm("catalog", "deprecate", out, "guestbook@1", "-c", "stable", "-m", "Old")
                .assertRefused("either channels or releases");
        jolm("catalog", "deprecate", EXAMPLES, "guestbook", "-m", "Old").assertRefused("first write a catalog");
        jolm("catalog", "deprecate", image("absent:1"), "guestbook", "-m", "Old")
                .assertRefused("there is no catalog");
    }

    private Path copy(Path bundle, UnaryOperator<String> change) throws IOException {
        Path target = Files.createTempDirectory(temp, "bundle");
        try (Stream<Path> files = Files.walk(bundle)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = target.resolve(bundle.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.writeString(copy, change.apply(Files.readString(file)));
            }
        }
        return target;
    }

    private static String image(String name) {
        return REGISTRY.address() + "/" + name;
    }

    private String succeeds(Object... args) {
        CommandResult result = jolm(args);
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out().strip();
    }

    private CommandResult jolm(Object... args) {
        return CommandResult.run(withCache(args));
    }

    private CommandResult executable(Object... args) throws IOException {
        return JolmProcess.run(withCache(args));
    }

    private Object[] withCache(Object... args) {
        return Stream.concat(Stream.of(args), Stream.of("--cache-dir", temp.resolve("cache")))
                .toArray();
    }
}
