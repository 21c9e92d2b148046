package dev.jolm.cli.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    private static final Path BUNDLE = JolmProcess.ROOT.resolve("examples/catalog/notebook/1.0.0");
    private static final String CSV = "manifests/notebook.clusterserviceversion.yaml";

    @TempDir
    Path temp;

    @Test
    void passesTheExamples() {
        CommandResult check =
                CommandResult.run("check", JolmProcess.ROOT.resolve("examples/catalog"), "--kube-version", "1.34");

        assertThat(check.out()).matches("Checked \\d+ bundles: 0 errors, 0 warnings\\R");
        assertThat(check.exit()).isZero();
    }

    @Test
    void failsOnAnErrorUnlessItIsSilenced() {
        CommandResult check = CommandResult.run("check", BUNDLE, "--kube-version", "1.9", "-o", "json");

        assertThat(check.json().findValuesAsText("id")).containsExactly("min-kube-version-too-high");
        assertThat(check.exit()).isEqualTo(1);
        assertThat(CommandResult.run("check", BUNDLE, "--kube-version", "1.9", "--ignore", "min-kube-version-too-high")
                        .exit())
                .isZero();
    }

    @Test
    void passesWithWarningsAndKeepsTheirTextHarmless() throws IOException {
        Path bundle = withCsv(Files.readString(BUNDLE.resolve(CSV)) + "  \"keywords\\e\": []\n");

        CommandResult check = CommandResult.run("check", bundle);

        assertThat(check.out())
                .contains("warning: spec.keywords\\u001b is not a field")
                .doesNotContain("\u001b");
        assertThat(check.exit()).isZero();
        assertThat(CommandResult.run("check", bundle, "-o", "sarif")
                        .json()
                        .at("/runs/0/results/0/ruleId")
                        .asText())
                .isEqualTo("unknown-field");
    }

    @Test
    void failsOnWarningsOnRequestAndThenShowsThem() throws IOException {
        Path bundle = withCsv(Files.readString(BUNDLE.resolve(CSV)) + "  skipRange: <1.0.0\n");

        CommandResult check =
                CommandResult.run("check", bundle, "--fail-on", "warning", "--level", "error", "-o", "json");

        assertThat(check.json().findValuesAsText("id")).containsExactly("misplaced-edge");
        assertThat(check.json().path("passed").asBoolean(true)).isFalse();
        assertThat(check.exit()).isEqualTo(1);
        assertThat(CommandResult.run("check", BUNDLE, "--fail-on", "warning").exit())
                .isZero();
    }

    @Test
    void honoursTheMaximumThatACatalogDeclaresForAnImage() throws IOException {
        Path catalog = catalogOf("a.v1", "", "{type: olm.maxOpenShiftVersion, value: '4.17'}");

        assertThat(CommandResult.run("check", catalog, "--kube-version", "1.30").exit())
                .isZero();
        assertThat(CommandResult.run("check", catalog, "--kube-version", "1.31").out())
                .contains(":3: error: the bundle supports Kubernetes only up to 1.30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | A_v1 |                | {type: a, value: b}                                | is not a valid name for a ClusterServiceVersion
            1 | a.v1 |                | {type: olm.constraint, value: {cel: {rule: "a("}}} | the CEL rule does not compile
            1 | a.v1 |                | {type: olm.constraint, value: {not: {constraints: [{cel: {rule: "1"}}]}}} | the CEL rule does not compile
            0 | a.v1 |                | {type: olm.constraint, value: {cel: {rule: "size(properties) > 1"}}}      | 0 errors, 0 warnings
            0 | a.v1 | skip: [a.v0]   | {type: a, value: b}                                | skip is ignored here
            0 | a.v1 | replace: a.v0  | {type: a, value: b}                                | use replaces
            0 | a.v1 | olm.skipRange: <1.0.0 | {type: a, value: b}                         | use skipRange
            0 | a.v1 |                | {type: olm.maxOpenShiftVersion, value: 4.10}       | the unquoted number 4.10
            """)
    void agreesWithValidateOnACatalogsEntries(int exit, String name, String edge, String property, String message)
            throws IOException {
        Path catalog = catalogOf(name, edge == null ? "" : edge, property);

        assertThat(List.of(CommandResult.run("catalog", "validate", catalog), CommandResult.run("check", catalog)))
                .allSatisfy(result -> {
                    assertThat(result.out()).containsOnlyOnce(message);
                    assertThat(result.exit()).isEqualTo(exit);
                });
    }

    @Test
    void validateRejectsTheNameOfABundleDirectorysCsv() throws IOException {
        Path bundle = withCsv(Files.readString(BUNDLE.resolve(CSV)).replace("notebook.v1.0.0", "Notebook.v1.0.0"));

        CommandResult validate = CommandResult.run("catalog", "validate", bundle);

        assertThat(validate.out()).contains(CSV, "\"Notebook.v1.0.0\" is not a valid name");
        assertThat(validate.exit()).isEqualTo(1);
    }

    @Test
    void exitsWithTwoIfNoBundleCanBeRead() throws IOException {
        CommandResult check = CommandResult.run("check", withCsv("kind: a: b\n"));

        assertThat(check.out()).contains(CSV + ":1: error: not valid YAML");
        assertThat(check.exit()).isEqualTo(2);
    }

    @Test
    void aDeprecationsFileInThePackagesFolderReachesTheBuiltCatalog() throws IOException {
        Path folder = Files.createDirectories(temp.resolve("tree/notebook"));
        Files.createSymbolicLink(folder.resolve("1.0.0"), BUNDLE);
        Files.writeString(
                folder.resolve("deprecations.yaml"),
                "{schema: olm.deprecations, package: notebook, entries: [{reference: {schema: olm.package}, message: Use diary.}]}");

        CommandResult.run("catalog", "build", folder.getParent(), "--out", temp.resolve("out"));

        assertThat(temp.resolve("out/notebook/catalog.json")).content().contains("olm.deprecations", "Use diary.");
    }

    @Test
    void refusesWrongUsage() {
        CommandResult.run("check", temp).assertRefused("contains no bundle");
        CommandResult.run("check", BUNDLE, "--kube-version", "new").assertRefused("--kube-version", "1.34");
        CommandResult.run("check", BUNDLE, "--ignore", "removed-apis").assertRefused("use removed-api");
    }

    private Path catalogOf(String name, String edge, String property) throws IOException {
        return Files.writeString(temp.resolve("catalog.yaml"), """
                --- {schema: olm.package, name: a, defaultChannel: stable}
                --- {schema: olm.channel, package: a, name: stable, entries: [{name: %1$s, %2$s}]}
                --- {schema: olm.bundle, package: a, name: %1$s, image: example.com/a:1, properties: [{type: olm.package, value: {packageName: a, version: 1.0.0}}, %3$s]}
                """.formatted(name, edge, property));
    }

    private Path withCsv(String text) throws IOException {
        for (String file : List.of("metadata/annotations.yaml", "manifests/notebooks.crd.yaml")) {
            Files.createDirectories(temp.resolve(file).getParent());
            Files.copy(BUNDLE.resolve(file), temp.resolve(file));
        }
        Files.writeString(temp.resolve(CSV), text);
        return temp;
    }
}
