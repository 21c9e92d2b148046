package dev.jolm.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @Test
    void unpackedElsewhereItRunsTryOnAJre(@TempDir Path temp) throws Exception {
        Path home = Files.createDirectory(temp.resolve("my tools"));
        String version =
                CommandResult.run("version", "-o=json").json().path("version").asText();
        Path archive = JolmProcess.ROOT.resolve("cli/target/jolm-" + version + ".tar.gz");
        Programs.run("tar", "-xzf", archive, "-C", home, "--strip-components=1");
        Path plugin = Files.createSymbolicLink(temp.resolve("kubectl-jolm"), home.resolve("bin/kubectl-jolm"));

        CommandResult result = Programs.attempt(
                Map.of("JAVA_HOME", withoutCompiler(temp).toString()),
                plugin,
                "try",
                home.resolve("examples/catalog"),
                "-o=json");

        assertThat(Json.parse(Programs.output(result)).path("result").asText()).isEqualTo("Succeeded");
        assertThat(home.resolve("bin/jolm")).isExecutable().hasSameBinaryContentAs(plugin);
        assertThat(Programs.run(
                        "bash", "-c", "source \"$0\" && complete -p jolm", home.resolve("completions/jolm.bash")))
                .contains("_complete_jolm");
    }

    private static Path withoutCompiler(Path folder) throws IOException {
        Path running = Path.of(System.getProperty("java.home"));
        Path jre = folder.resolve("jre");
        Files.createSymbolicLink(
                Files.createDirectories(jre.resolve("bin")).resolve("java"), running.resolve("bin/java"));
        Files.copy(running.resolve("release"), jre.resolve("release"));
        return jre;
    }
}
