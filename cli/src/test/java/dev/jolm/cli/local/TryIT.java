package dev.jolm.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.kube.KubeClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TryIT {
    @TempDir
    Path temp;

    @Test
    void installsTheExampleWithItsDependency() throws IOException {
        CommandResult result = JolmProcess.run("try", "examples/catalog");

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.out()).isEqualTo("""
                PACKAGE                 CHANNEL   CSV                PHASE       APIS
                guestbook               stable    guestbook.v1.1.0   Succeeded   Guestbook
                notebook (dependency)   stable    notebook.v1.0.0    Succeeded   Notebook
                """);
        assertThat(result.err())
                .containsSubsequence("simulated node", "(AllNamespaces)", "InstallPlan", "guestbook.v1.1.0: Succeeded")
                .doesNotContain("\u001b", "warning");
    }

    @Test
    void upgradesInAModeThatEveryBundleSupports() throws IOException {
        Path catalog = Examples.copyTo(temp);
        Examples.edit(catalog, "notebook/1.0.0", "AllNamespaces, supported: true", "AllNamespaces, supported: false");
        // Nothing answers this webhook, which must not keep the example from being created.
        Examples.edit(catalog, "guestbook/1.0.0", "  maturity:", """
                  webhookdefinitions:
                    - {type: ValidatingAdmissionWebhook, generateName: v.example.com, deploymentName: guestbook,
                       sideEffects: None, admissionReviewVersions: [v1], failurePolicy: Fail,
                       rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [guestbooks], operations: [CREATE]}]}
                  maturity:\
                """);

        CommandResult result = JolmProcess.run("try", catalog, "--from", "1.0.0", "-o", "json");

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.err())
                .containsSubsequence(
                        "guestbook.v1.0.0: Succeeded",
                        "Created the examples of guestbook.v1.0.0: Guestbook lobby",
                        "guestbook.v1.1.0: Succeeded",
                        "The examples are intact");
        assertThat(result.json().path("installMode").asText()).isEqualTo("OwnNamespace");
        assertThat(result.json().findValuesAsText("csv")).containsExactly("guestbook.v1.1.0", "notebook.v1.0.0");
        assertThat(result.json().findValuesAsText("phase")).containsOnly("Succeeded");
    }

    @Test
    void saysWhyAnUpgradeStopsShortAndKeepsTheSandbox() throws IOException {
        Path catalog = Examples.copyTo(temp);
        Examples.edit(catalog, "guestbook/1.1.0", "minKubeVersion: 1.25.0", "minKubeVersion: 9.0.0");

        try (JolmProcess run = JolmProcess.start("try", catalog, "--from", "1.0.0", "--keep")) {
            run.awaitThat(() -> run.err().contains("manager.log"));
            Path kubeconfig = Path.of(run.err().replaceAll("(?s).*export KUBECONFIG=(\\S+).*", "$1"));
            try (KubeClient kube = KubeClient.connect(kubeconfig)) {
                assertThat(kube.get(ClusterServiceVersion.TYPE, new ObjectKey("operators", "guestbook.v1.0.0")))
                        .isPresent();
            }
            assertThat(new Visitor(run.err()).get("/installed").text()).contains("Guestbook");
            CommandResult result = run.stop("TERM");

            assertThat(result.exit()).isZero();
            assertThat(result.err()).containsPattern("warning: .*guestbook.v1.1.0, was not reached.*9\\.0\\.0");
            assertThat(result.err()).doesNotContain("The examples are intact");
            assertThat(kubeconfig.getParent()).doesNotExist();
        }
    }

    @Test
    void failsWithTheCauseInsteadOfWaiting() throws IOException {
        Path catalog = Examples.copyTo(temp);
        Files.writeString(catalog.resolve("notebook/1.0.0/manifests/service.yaml"), """
                apiVersion: v1
                kind: Service
                metadata: {name: notebook}
                spec: {ports: [{port: 99999}]}
                """);

        CommandResult result = JolmProcess.run("try", catalog, "notebook", "--timeout", "1h", "-o", "json");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.json().path("result").asText()).isEqualTo("Failed");
        assertThat(result.err())
                .containsPattern("error: notebook failed to install.*99999")
                .containsPattern("failed +InstallPlan")
                .containsPattern("Cause: .*99999");
    }

    @Test
    @Tag("long")
    void failsWhenARequirementStaysUnmet() throws IOException {
        Examples.edit(
                Examples.copyTo(temp),
                "notebook/1.0.0",
                "  maturity:",
                "  nativeAPIs: [{group: absent.example.com, version: v1, kind: Shelf}]\n  maturity:");

        CommandResult result = JolmProcess.run("try", temp, "notebook", "--timeout", "1h");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).containsPattern("error: notebook failed to install.*Shelf");
    }

    @Test
    void runsTheKubernetesVersionThatIsAskedFor() throws IOException {
        Path catalog = Examples.copyTo(temp);
        Examples.edit(catalog, "guestbook/1.1.0", "minKubeVersion: 1.25.0", "minKubeVersion: 1.31.0");

        CommandResult result = JolmProcess.run("try", catalog, "--kube-version", "1.30");

        assertThat(result.err()).contains("Kubernetes v1.30.", "guestbook.v1.1.0 needs Kubernetes 1.31.0");
        assertThat(result.out()).contains("guestbook.v1.0.0   Succeeded");
    }

    @Test
    void refusesAPathThatDoesNotExist() throws IOException {
        JolmProcess.run("try", temp.resolve("absent")).assertRefused("absent", "no such file");
    }

    @Test
    void refusesAFolderWithNoBundle() throws IOException {
        JolmProcess.run("try", temp).assertRefused(temp.toString(), "no bundle");
    }

    @Test
    void refusesBrokenYaml() throws IOException {
        Path csv = Examples.edit(Examples.copyTo(temp), "guestbook/1.1.0", "kind: ClusterServiceVersion", "kind: a: b");

        JolmProcess.run("try", temp).assertRefused(csv + ":2", "not valid YAML");
    }

    @Test
    void saysWhichProgramsAreMissing() throws IOException {
        JolmProcess.runWith(Map.of("JOLM_KUBE_BIN", temp.toString()), "sandbox")
                .assertRefused("JOLM_KUBE_BIN", "etcd, kube-apiserver, kube-controller-manager");
    }
}
