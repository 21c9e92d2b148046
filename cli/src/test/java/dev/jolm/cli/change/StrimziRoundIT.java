package dev.jolm.cli.change;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("reference")
@Tag("long")
class StrimziRoundIT {
    private static final String PACKAGE = "strimzi-kafka-operator";
    private static final String NAMED = PACKAGE + " -n kafka";

    @Test
    void theWholeRoundLeavesOnlyItsCrdsAndItsNamespace(@TempDir Path folder) throws IOException {
        try (var box = new SandboxProcess(
                folder.resolve("box"), releases(folder.resolve("hub"), "0.50.0", "0.50.1", "0.51.0"))) {
            box.awaitThat(() -> box.inventory().stream().anyMatch(object -> object.startsWith("ClusterRole olm.og.")));
            Set<String> before = box.inventory();

            assertThat(box.launched(0, "search kafka").out()).contains(PACKAGE);
            assertThat(box.launched(0, "install " + NAMED + " --version 0.50.0").err())
                    .contains("v0.50.0 runs");
            CommandResult preview = box.launched(0, "upgrade " + NAMED + " --to 0.50.1 --dry-run");
            assertThat(preview.out()).contains("0.50.0 -> 0.50.1", "Images", "+ Deployment");
            assertThat(box.subscription("kafka", PACKAGE).status().currentCSV()).endsWith("v0.50.0");
            assertThat(box.launched(0, "upgrade " + NAMED + " --to 0.50.1 --yes")
                            .err())
                    .contains("v0.50.1 runs");
            assertThat(box.launched(0, "rollback " + NAMED + " --yes").err()).contains("v0.50.0 runs");
            box.launched(0, "uninstall " + NAMED + " --yes");

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(box.inventory())
                            .filteredOn(object -> !before.contains(object))
                            .contains("CustomResourceDefinition kafkas.kafka.strimzi.io")
                            .filteredOn(object -> !object.matches("CustomResourceDefinition .*\\.strimzi\\.io"))
                            .containsExactly("Namespace kafka"));
        }
    }

    private static Path releases(Path tree, String... versions) throws IOException {
        Path corpus = Path.of(requireNonNull(System.getenv("JOLM_CORPUS"), "set JOLM_CORPUS"), "operators", PACKAGE);
        Files.createDirectories(tree.resolve(PACKAGE));
        for (String version : versions) {
            try (Stream<Path> files = Files.walk(corpus.resolve(version))) {
                for (Path file : files.toList()) {
                    Files.copy(file, tree.resolve(PACKAGE).resolve(corpus.relativize(file)));
                }
            }
        }
        return tree;
    }
}
