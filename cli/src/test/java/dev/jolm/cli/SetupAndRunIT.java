package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetupAndRunIT {
    @TempDir
    Path temp;

    @Test
    void theManagerWaitsForSetupAndStopsCleanly() throws Exception {
        try (Sandbox sandbox = Sandbox.start(SandboxOptions.defaults().withoutCrds());
                JolmProcess manager = JolmProcess.start(
                        "run",
                        "--kubeconfig",
                        sandbox.kubeconfig(),
                        "--namespace=default",
                        "--health-port=0",
                        "--health-address=127.0.0.1",
                        "--rewrite-image=example.invalid=mirror.invalid/all",
                        "--log-format=json")) {
            manager.awaitThat(() -> manager.err().contains("jolm setup --crds-only")
                    && manager.err().contains("health on port"));
            String health = "http://127.0.0.1:" + manager.err().replaceAll("(?s).*health on port (\\d+).*", "$1");
            assertThat(status(health + "/healthz")).isEqualTo(200);
            assertThat(status(health + "/readyz")).isEqualTo(503);

            CommandResult first = JolmProcess.run("setup", "--crds-only", "--kubeconfig", sandbox.kubeconfig());
            assertThat(sandbox.kube().list(BuiltInTypes.CRD, ListOptions.ALL))
                    .hasSize(8)
                    .allMatch(crd -> crd.isTrue("Established"));
            CommandResult second = CommandResult.run("setup", "--crds-only", "--kubeconfig", sandbox.kubeconfig());

            assertThat(first.exit()).isZero();
            assertThat(first.err()).doesNotContain("warning");
            assertThat(first.out().lines()).hasSize(8).allMatch(line -> line.endsWith(".operators.coreos.com created"));
            assertThat(second.out().lines()).hasSize(8).allMatch(line -> line.endsWith(" unchanged"));
            manager.awaitThat(() -> status(health + "/readyz") == 200);
            assertImagesAreRewritten(sandbox.kube(), manager);

            CommandResult stopped = manager.stop("TERM");

            assertThat(stopped.exit()).isZero();
            assertThat(stopped.out()).isEmpty();
            assertThat(stopped.err()
                            .lines()
                            .map(line -> Json.parse(line).path("message").asText()))
                    .endsWith("Stopped");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run --log-level=info", "setup --crds-only"})
    void anUnreachableClusterIsOneMessage(String command) throws IOException {
        String server = "https://127.0.0.1:" + closedPort();
        Path kubeconfig = Files.writeString(temp.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: gone
                contexts: [{name: gone, context: {cluster: gone, user: gone}}]
                clusters: [{name: gone, cluster: {server: "%s"}}]
                users: [{name: gone, user: {token: none}}]
                """.formatted(server));

        JolmProcess.runWith(Map.of("KUBECONFIG", kubeconfig.toString()), (Object[]) command.split(" "))
                .assertRefused("cannot reach the API server at " + server, "connection refused");
    }

    @Test
    void printNeedsNoCluster() throws IOException {
        CommandResult result = JolmProcess.run("setup", "--crds-only", "--print");

        assertThat(Yaml.read(result.out(), "stdout"))
                .map(document -> Json.canonical(document.json()))
                .isEqualTo(OlmCrds.all().stream().map(Json::canonical).toList());
    }

    private static void assertImagesAreRewritten(KubeClient kube, JolmProcess manager) {
        kube.create(OperatorGroup.TYPE, OperatorGroup.TYPE.newObject("default", "all"));
        kube.create(ClusterServiceVersion.TYPE, Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: app.v1, namespace: default}
                spec:
                  displayName: App
                  installModes: [{type: AllNamespaces, supported: true}]
                  install:
                    strategy: deployment
                    spec:
                      deployments:
                      - name: app
                        spec:
                          selector: {matchLabels: {app: app}}
                          template:
                            metadata: {labels: {app: app}}
                            spec: {containers: [{name: app, image: "example.invalid/app:1"}]}
                """));
        var key = new ObjectKey("default", "app");
        manager.awaitThat(() -> kube.get(BuiltInTypes.DEPLOYMENT, key).isPresent());

        assertThat(kube.get(BuiltInTypes.DEPLOYMENT, key).orElseThrow().text("/spec/template/spec/containers/0/image"))
                .isEqualTo("mirror.invalid/all/app:1");
    }

    private static int closedPort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static int status(String url) throws IOException {
        return ((HttpURLConnection) URI.create(url).toURL().openConnection()).getResponseCode();
    }
}
