package dev.jolm.cli.local;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real operators, as their authors published them. */
@Tag("reference")
@Tag("long")
class TryCorpusIT {
    @ParameterizedTest
    @CsvSource({
        "strimzi-kafka-operator, strimzi-cluster-operator.v0.51.0, AllNamespaces",
        "etcd, etcdoperator.v0.9.4, OwnNamespace"
    })
    void installsAPackageFolder(String packageName, String csv, String mode) throws IOException {
        JsonNode report = succeeded(JolmProcess.run("try", operators().resolve(packageName), "-o", "json"));

        assertThat(report.findValuesAsText("csv")).containsExactly(csv);
        assertThat(report.path("installMode").asText()).isEqualTo(mode);
    }

    @Test
    void upgradesThroughTenReleases() throws IOException {
        CommandResult result =
                JolmProcess.run("try", operators().resolve("flux-operator"), "--from", "0.50.0", "-o", "json");

        assertThat(succeeded(result).findValuesAsText("csv")).containsExactly("flux-operator.v0.58.1");
        assertThat(result.err()
                        .lines()
                        .filter(line -> line.matches(".*ClusterServiceVersion .*: Succeeded"))
                        .map(line -> line.replaceAll(".* flux", ""))
                        .distinct())
                .hasSize(11);
    }

    @Test
    void findsDependenciesInTheTree() throws IOException {
        JsonNode report =
                succeeded(JolmProcess.run("try", operators(), "mercury-operator", "--channel", "stable", "-o", "json"));

        assertThat(report.findValuesAsText("csv"))
                .containsExactly(
                        "mercury-operator.v1.0.2", "camel-k-operator.v1.9.0", "strimzi-cluster-operator.v0.28.0");
    }

    @ParameterizedTest
    @CsvSource({"awss3-operator-registry, awss3operator.", "lib-bucket-provisioner, lib-bucket-provisioner.v"})
    void convertsAPackageFromBeforeKubernetes122(String packageName, String csvPrefix) throws IOException {
        CommandResult result = JolmProcess.run("try", operators(), packageName, "--convert-removed-apis", "-o", "json");

        assertThat(succeeded(result).findValuesAsText("csv")).anyMatch(csv -> csv.startsWith(csvPrefix));
        assertThat(result.err()).contains("may still call removed APIs");
    }

    private static JsonNode succeeded(CommandResult result) {
        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.json().findValuesAsText("phase")).containsOnly("Succeeded");
        return result.json();
    }

    private static Path operators() {
        return Path.of(
                requireNonNull(System.getenv("JOLM_CORPUS"), "set JOLM_CORPUS to the unpacked corpus"), "operators");
    }
}
