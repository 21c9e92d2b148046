package dev.jolm.cli.setup;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.client.setup.ClusterSetupSteps;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.grpc.GrpcCatalogClient;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real pods for catalogs and bundles. The manager's own pulls of {@code REGISTRY/private} go to a mirror that refuses
 * them, so only the node can have those images.
 */
@Tag("cluster")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NodePullsIT {
    private static final String NAMESPACE = "node-pulls";
    private static final ApiType JOB = ApiType.namespaced("batch/v1", "Job", "jobs");
    private static final int FILLER_CHARS = 700_000;
    private static final String CSV = """
            apiVersion: operators.coreos.com/v1alpha1
            kind: ClusterServiceVersion
            metadata: {name: $NAME.v1.0.0}
            spec:
              displayName: $NAME
              version: 1.0.0
              installModes: [{type: OwnNamespace, supported: true}]
              install:
                strategy: deployment
                spec:
                  deployments:
                    - name: $NAME
                      spec:
                        replicas: 0
                        selector: {matchLabels: {app: $NAME}}
                        template:
                          metadata: {labels: {app: $NAME}}
                          spec: {containers: [{name: none, image: registry.invalid/none}]}
            """;

    private final String registry = requireNonNull(System.getenv("JOLM_TEST_REGISTRY"), "set JOLM_TEST_REGISTRY");
    private final String kubeconfig = requireNonNull(System.getenv("JOLM_TEST_KUBECONFIG"), "set JOLM_TEST_KUBECONFIG");
    private final KubeClient kube = KubeClient.connect(Path.of(kubeconfig));
    private Path folder;
    private String helper;
    private HttpServer refusing;
    private JolmProcess manager;

    @BeforeAll
    void start(@TempDir Path temp) throws Exception {
        folder = temp;
        helper = TestImages.pushJolm(registry);
        refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        refusing.createContext("/", exchange -> {
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        refusing.start();
        var setup = new ClusterSetupSteps(kube);
        setup.applyCrds();
        setup.createNamespace("olm");
        ObjectNode namespace = BuiltInTypes.NAMESPACE.newObject("", NAMESPACE);
        namespace.withObject("/metadata/labels").put("pod-security.kubernetes.io/enforce", "restricted");
        kube.apply(BuiltInTypes.NAMESPACE, namespace);
        apply(OperatorGroup.TYPE, "group", "{targetNamespaces: [" + NAMESPACE + "]}");
        startManager();
        subscribe("old", pushIndex("old"));
        subscribe("secret", pushPrivately("secret"));
    }

    @AfterAll
    void stop() throws IOException {
        try (kube;
                JolmProcess running = manager) {
            refusing.stop(0);
            kube.delete(BuiltInTypes.NAMESPACE, ObjectKey.cluster(NAMESPACE));
            soon().until(() -> list(ClusterServiceVersion.TYPE).isEmpty());
        }
    }

    @Test
    @Order(1)
    void anImageWithItsOwnServerIsReadOverGrpc() {
        awaitReady("old");

        assertThat(get(CatalogSource.TYPE, "old").rawCondition("RunsAsPod").toString())
                .contains("NoFileBasedCatalog");
        try (DiskSpool spool = DiskSpool.temporary()) {
            String service = get(BuiltInTypes.SERVICE, "old").text("/spec/clusterIP") + ":50051";
            soon().untilAsserted(() -> assertThat(GrpcCatalogClient.readOnce(service, EgressPolicy.ANYWHERE, spool)
                            .catalog()
                            .packages())
                    .containsOnlyKeys("old"));
        }
    }

    @Test
    @Order(2)
    void aCatalogAndABundleThatOnlyTheNodeCanPullAreInstalled() throws Exception {
        awaitReady("secret");

        assertThat(get(CatalogSource.TYPE, "secret").rawCondition("RunsAsPod").toString())
                .contains("DirectPullFailed", "401", digest("secret-catalog:latest"));
        assertThat(BundleRef.of(get(ClusterServiceVersion.TYPE, "secret.v1.0.0"))
                        .orElseThrow()
                        .digest())
                .isEqualTo(digest("secret:1.0.0"));
        assertThat(get(BuiltInTypes.CONFIG_MAP, "filler-2").text("/data/a")).hasSize(FILLER_CHARS);
        soon().until(() -> list(JOB).isEmpty());
    }

    @Test
    @Order(3)
    void aManagerWithAnEmptyCacheHealsThroughTheNodeAndNamesWhatNoOneCanPull() throws Exception {
        manager.close();
        kube.delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(NAMESPACE, "filler-1"));
        apply(CatalogSource.TYPE, "nowhere", "{sourceType: grpc, image: '" + registry + "/private/nowhere'}");
        startManager();

        soon().until(() -> kube.get(BuiltInTypes.CONFIG_MAP, new ObjectKey(NAMESPACE, "filler-1"))
                .isPresent());
        soon().untilAsserted(() -> assertThat(get(CatalogSource.TYPE, "nowhere").text("/status/message"))
                .contains("returned 401", "ImagePullFailed", "does not exist"));
    }

    private void startManager() throws IOException {
        manager = JolmProcess.start(
                "run",
                "--kubeconfig=" + kubeconfig,
                "--cache-dir=" + Files.createTempDirectory(folder, "cache"),
                "--helper-image=" + helper,
                "--insecure-registry=" + registry,
                "--registry-mirror=" + registry + "/private=127.0.0.1:"
                        + refusing.getAddress().getPort());
    }

    /** Like an SQLite index, it has no label for a file-based catalog, and its entry point is a server. */
    private String pushIndex(String name) throws Exception {
        Path layer = Files.write(
                folder.resolve("index.tar.gz"),
                new TestImageLayerBuilder().copy("data", bundle(name)).bytes());
        String image = registry + "/jolm/index:1";
        Programs.run(
                "crane",
                "mutate",
                "--insecure",
                helper,
                "--append",
                layer,
                "--tag",
                image,
                "--env=JDK_JAVA_OPTIONS=-Djava.io.tmpdir=/dev/shm",
                "--cmd=catalog,serve,/data,--listen=0.0.0.0");
        return image;
    }

    /** The catalog image has no server in it, and the bundle is too big for a ConfigMap. */
    private String pushPrivately(String name) throws IOException {
        Path bundle = bundle(name);
        for (int number = 1; number <= 2; number++) {
            ObjectNode filler = BuiltInTypes.CONFIG_MAP.newObject("", "filler-" + number);
            filler.putObject("data").put("a", "x".repeat(FILLER_CHARS));
            Files.writeString(bundle.resolve("manifests/filler-" + number + ".json"), filler.toString());
        }
        String image = registry + "/private/" + name;
        push("bundle", bundle, image + ":1.0.0");
        push(
                "catalog",
                bundle,
                image + "-catalog:latest",
                "--image-template=" + registry + "/private/{package}:{version}");
        return image + "-catalog:latest";
    }

    private void push(String kind, Object... arguments) {
        Programs.output(CommandResult.run(Stream.concat(
                        Stream.of(
                                kind,
                                "push",
                                "--yes",
                                "--insecure-registry=" + registry,
                                "--cache-dir=" + folder.resolve("pushes")),
                        Stream.of(arguments))
                .toArray()));
    }

    private Path bundle(String name) throws IOException {
        Path bundle = folder.resolve(name);
        Files.writeString(
                Files.createDirectories(bundle.resolve("manifests")).resolve("csv.yaml"), CSV.replace("$NAME", name));
        Files.writeString(
                Files.createDirectories(bundle.resolve("metadata")).resolve("annotations.yaml"), """
                annotations:
                  operators.operatorframework.io.bundle.package.v1: %s
                  operators.operatorframework.io.bundle.channels.v1: stable
                """.formatted(name));
        return bundle;
    }

    private String digest(String image) throws Exception {
        return Programs.run("crane", "digest", "--insecure", registry + "/private/" + image)
                .strip();
    }

    private void subscribe(String name, String image) {
        apply(CatalogSource.TYPE, name, "{sourceType: grpc, image: '" + image + "'}");
        apply(Subscription.TYPE, name, "{name: %1$s, source: %1$s, sourceNamespace: %2$s}".formatted(name, NAMESPACE));
    }

    private void awaitReady(String name) {
        soon().untilAsserted(() -> assertThat(get(Subscription.TYPE, name).isTrue("Ready"))
                .as("%s%n%s", get(Subscription.TYPE, name).rawCondition("Ready"), manager.err())
                .isTrue());
    }

    private void apply(ApiType type, String name, String spec) {
        kube.apply(type, type.newObject(NAMESPACE, name).set("spec", Yaml.object(spec)));
    }

    private KubeObject get(ApiType type, String name) {
        return kube.get(type, new ObjectKey(NAMESPACE, name)).orElseThrow();
    }

    private List<KubeObject> list(ApiType type) {
        return kube.list(type, ListOptions.in(NAMESPACE).onlyMetadata());
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(250))
                .ignoreExceptions();
    }
}
