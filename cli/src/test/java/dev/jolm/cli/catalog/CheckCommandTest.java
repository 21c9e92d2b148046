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
    void exitsWithTwoIfNoBundleCanBeRead() throws IOException {
        CommandResult check = CommandResult.run("check", withCsv("kind: a: b\n"));

        assertThat(check.out()).contains(CSV + ":1: error: not valid YAML");
        assertThat(check.exit()).isEqualTo(2);
    }

    @Test
    void refusesWrongUsage() {
        CommandResult.run("check", temp).assertRefused("contains no bundle");
        CommandResult.run("check", BUNDLE, "--kube-version", "new").assertRefused("--kube-version", "1.34");
        CommandResult.run("check", BUNDLE, "--ignore", "removed-apis").assertRefused("use removed-api");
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
