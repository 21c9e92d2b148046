package dev.jolm.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.testkit.LocalRegistry;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the scripts of the example workflow as GitHub would. Its actions are not run. */
class PublishWorkflowIT {
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path checkout;

    @Test
    void itPublishesTwoSignedReleases() throws Exception {
        assumeTrue(Programs.has("helm"), "this needs helm on PATH");
        JsonNode workflow = Yaml.object(Files.readString(JolmProcess.ROOT.resolve("examples/workflows/publish.yaml")));
        Files.createSymbolicLink(checkout.resolve("chart"), JolmProcess.ROOT.resolve("examples/chart"));
        try (LocalRegistry registry = LocalRegistry.start()) {
            environment.putAll(Map.of(
                    "PATH",
                    JolmProcess.ROOT + File.pathSeparator + System.getenv("PATH"),
                    "JOLM_NO_BUILD",
                    "1",
                    "GITHUB_PATH",
                    checkout.resolve("path").toString(),
                    "PACKAGE",
                    workflow.at("/env/PACKAGE").asText(),
                    "REGISTRY",
                    registry.address() + "/team",
                    "COSIGN_PASSWORD",
                    "open sesame"));
            run("jolm generate-key-pair --output-key-prefix secret");
            environment.put("COSIGN_KEY", Files.readString(checkout.resolve("secret.key")));
            environment.put("COSIGN_PUBLIC_KEY", Files.readString(checkout.resolve("secret.pub")));

            var log = new StringBuilder();
            for (String tag : List.of("v1.0.0", "v1.1.0")) {
                environment.put("GITHUB_REF_NAME", tag);
                run("rm -rf bundle");
                for (JsonNode script : workflow.at("/jobs/publish/steps").findValues("run")) {
                    log.append(run(script.asText()).err());
                }
            }

            assertThat(log).containsOnlyOnce("The examples are intact");
            assertThat(run("jolm catalog graph $REGISTRY/catalog:latest --signature-policy policy.yaml")
                            .out())
                    .contains("1.0.0", "1.1.0");
        }
    }

    private CommandResult run(String script) throws Exception {
        CommandResult result = Programs.attempt(environment, "bash", "-ec", "cd \"$0\"\n" + script, checkout);
        assertThat(result.exit()).as(script + result.out() + result.err()).isZero();
        return result;
    }
}
