package dev.jolm.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.client.setup.ClusterSetupSteps;
import dev.jolm.kube.KubeClient;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An empty, disposable cluster that runs containers, with {@code jolm run} against it. {@code JOLM_TEST_KUBECONFIG} names
 * it, and {@code JOLM_TEST_REGISTRY} a plain-HTTP registry that holds {@code library/busybox} and that its nodes pull from.
 */
final class RealCluster implements AutoCloseable {
    private static final String GLOBAL_NAMESPACE = "olm";

    final String registry = requireNonNull(System.getenv("JOLM_TEST_REGISTRY"), "set JOLM_TEST_REGISTRY");
    private final Path kubeconfig =
            Path.of(requireNonNull(System.getenv("JOLM_TEST_KUBECONFIG"), "set JOLM_TEST_KUBECONFIG"));
    final KubeClient kube = KubeClient.connect(kubeconfig);
    private final ClusterSetupSteps setup = new ClusterSetupSteps(kube);
    private final DiskSpool spool = DiskSpool.temporary();
    private final List<GrpcCatalogServer> servers = new ArrayList<>();
    private final JolmProcess manager;

    RealCluster(Path cache) throws Exception {
        setup.applyCrds();
        setup.createNamespace(GLOBAL_NAMESPACE);
        manager = JolmProcess.start(
                "run",
                "--kubeconfig",
                kubeconfig,
                "--health-port=0",
                "--health-address=127.0.0.1",
                "--cache-dir",
                cache);
    }

    /** Pushes an image that watches KafkaMirrorMakers with its pod's account, and fails as a Java operator would. */
    String pushStandIn(Path folder) throws Exception {
        byte[] script;
        try (InputStream in = RealCluster.class.getResourceAsStream("stand-in.sh")) {
            script = in.readAllBytes();
        }
        Path layer = Files.write(
                folder.resolve("layer.tar.gz"),
                new TestImageLayerBuilder().file("stand-in.sh", script).bytes());
        String image = registry + "/jolm/stand-in:"
                + Hashes.sha256(new String(script, UTF_8)).substring(0, 12);
        Process crane = new ProcessBuilder(
                        "crane",
                        "mutate",
                        "--insecure",
                        registry + "/library/busybox",
                        "--append",
                        layer.toString(),
                        "--entrypoint",
                        "/bin/sh,/stand-in.sh",
                        "--tag",
                        image)
                .redirectErrorStream(true)
                .start();
        String output = new String(crane.getInputStream().readAllBytes(), UTF_8);
        assertThat(crane.waitFor()).as(output).isZero();
        return image;
    }

    /** Serves the only package of a source to a namespace, and subscribes to it there as {@code operator}. */
    void install(String namespace, Path source, Map<String, String> annotations) {
        Catalog catalog = LocalCatalogLoader.read(
                        List.of(source), LocalCatalogLoader.Options.DEFAULT, spool, step -> {})
                .catalog();
        GrpcCatalogServer server =
                GrpcCatalogServer.start(catalog, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        servers.add(server);
        setup.createNamespace(namespace);
        setup.addCatalog(new ObjectKey(namespace, "test"), server.address(), "test");
        ObjectNode group = OperatorGroup.TYPE.newObject(namespace, "group");
        group.withArray("/spec/targetNamespaces").add(namespace);
        kube.apply(OperatorGroup.TYPE, group);
        ObjectNode subscription = Subscription.TYPE.newObject(namespace, "operator");
        subscription.withObject("/metadata").set("annotations", Json.tree(annotations));
        subscription
                .putObject("spec")
                .put("name", catalog.packages().keySet().iterator().next())
                .put("source", "test")
                .put("sourceNamespace", namespace);
        kube.apply(Subscription.TYPE, subscription);
    }

    /** The condition {@code Ready}, as {@code reason: message}. */
    String ready(String namespace) {
        JsonNode ready = kube.get(Subscription.TYPE, new ObjectKey(namespace, "operator"))
                .orElseThrow()
                .rawCondition("Ready");
        return ready.path("reason").asText() + ": " + ready.path("message").asText();
    }

    CommandResult why(String namespace, String format) {
        return CommandResult.run("why", "operator", "-n", namespace, "-o", format, "--kubeconfig", kubeconfig);
    }

    @Override
    public void close() throws IOException {
        manager.close();
        servers.forEach(GrpcCatalogServer::close);
        spool.close();
        kube.close();
    }
}
