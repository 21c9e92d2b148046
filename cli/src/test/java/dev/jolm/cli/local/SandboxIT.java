package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxIT {
    @Test
    void isReadyOnceItsKubeconfigExistsAndLeavesNothingAfterCtrlC(@TempDir Path directory) throws IOException {
        Path kubeconfig = directory.resolve("kubeconfig");
        try (JolmProcess sandbox = JolmProcess.start(
                "sandbox", "--catalog", "examples/catalog", "--dir", directory, "--console", "--no-browser")) {
            sandbox.awaitThat(() -> Files.exists(kubeconfig));
            try (KubeClient kube = KubeClient.connect(kubeconfig)) {
                assertThat(kube.list(OperatorGroup.TYPE, ListOptions.in("operators")))
                        .hasSize(1);
                assertThat(kube.get(CatalogSource.TYPE, new ObjectKey("olm", "catalog"))
                                .orElseThrow()
                                .text("/status/connectionState/lastObservedState"))
                        .isEqualTo("READY");

                sandbox.awaitThat(() -> sandbox.err().contains("manager.log"));
                ObjectNode suggested = Yaml.object(sandbox.err().replaceAll("(?s).*<<'EOF'\n(.*)\nEOF\n.*", "$1"));
                ObjectKey subscription =
                        kube.apply(Subscription.TYPE, suggested).key();
                sandbox.awaitThat(() ->
                        kube.get(Subscription.TYPE, subscription).orElseThrow().isTrue("Ready"));
            }
            assertThat(new Visitor(sandbox.out()).get("/installed").text()).contains("Guestbook", "simulated");
            List<ProcessHandle> started = sandbox.descendants();
            assertThat(started)
                    .map(process -> process.info().command().orElse(""))
                    .anyMatch(program -> program.endsWith("kube-apiserver"));

            CommandResult result = sandbox.stop("INT");

            assertThat(result.exit()).isZero();
            assertThat(result.err()).contains("simulated");
            assertThat(started).noneMatch(ProcessHandle::isAlive);
            assertThat(kubeconfig).doesNotExist();
            assertThat(directory.resolve("manager.log"))
                    .content()
                    .contains("guestbook")
                    .doesNotContain("ERROR");
        }
    }
}
