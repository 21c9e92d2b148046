package dev.jolm.cli.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.JolmProcess;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestLayer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One manager with a heap of 256 MiB meets input past each limit, while another tenant installs. */
class LimitsIT {
    private static final String CSV = """
            apiVersion: operators.coreos.com/v1alpha1
            kind: ClusterServiceVersion
            metadata: {name: app.v1}
            spec:
              displayName: App
              version: 1.0.0
              installModes: [{type: OwnNamespace, supported: true}]
              install: {strategy: deployment, spec: {deployments: []}}
            """;

    private static Sandbox sandbox;
    private static LocalRegistry registry;
    private static JolmProcess manager;
    private static String soundBundle;
    private static String soundCatalog;

    record Excess(String name, String refusal, Supplier<String> catalog) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void start(@TempDir Path cache) throws IOException {
        sandbox = Sandbox.start(SandboxOptions.defaults());
        manager = JolmProcess.startWith(
                Map.of("JOLM_JAVA_OPTS", "-Xmx256m -XX:+ExitOnOutOfMemoryError"),
                "run",
                "--kubeconfig",
                sandbox.kubeconfig(),
                "--namespace=default",
                "--cache-dir",
                cache);
        registry = LocalRegistry.start();
        soundBundle =
                registry.push("bundle:sound", TestImage.of(Map.of(), new TestLayer().file("manifests/csv.yaml", CSV)));
        soundCatalog =
                registry.push("catalog:sound", TestImage.catalog(packageOf("app", soundBundle, 1, release -> "")));
    }

    @AfterAll
    static void stop() throws IOException {
        manager.close();
        registry.close();
        sandbox.close();
    }

    static Stream<Excess> excesses() {
        String loops = "[0,1,2,3,4,5,6,7,8,9].all(x, ".repeat(9) + "x >= 0" + ")".repeat(9);
        return Stream.of(
                new Excess("value", "at most 12 MiB", () -> "name: " + "x".repeat(13 << 20)),
                new Excess("document", "at most 32 MiB", () -> ("- " + "é".repeat(1 << 20) + "\n").repeat(33)),
                new Excess("values", "at most 500000 values", () -> times(300_000, n -> "- k" + n + ": v\n")),
                new Excess("nesting", "nested more than 250 deep", () -> "[".repeat(100_000)),
                new Excess(
                        "aliases",
                        "aliases expand to more than",
                        () -> "a0: &a0 [x, x]\n" + times(40, n -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(n, n - 1))),
                new Excess(
                        "catalog",
                        "limited to 96 MiB",
                        () -> times(1100, n -> packageOf("p" + n, soundBundle, 100, release -> ""))),
                new Excess(
                        "bundle",
                        "a bundle may contain at most",
                        () -> withFiles(30, "kind: ConfigMap\ndata:\n" + times(10_000, n -> "- k" + n + ": v\n"))),
                new Excess("layer", "more than the limit of 128 MiB", () -> withFiles(13, "\n".repeat(10 << 20))),
                new Excess(
                        "cel",
                        "is too expensive",
                        () -> packageOf(
                                        "app",
                                        soundBundle,
                                        1,
                                        release -> property("olm.constraint", "{'cel': {'rule': '" + loops + "'}}"))
                                + packageOf("other", soundBundle, 1, release -> "")),
                new Excess("solver", "too complex", LimitsIT::twelvePigeonsInElevenHoles));
    }

    @ParameterizedTest
    @MethodSource("excesses")
    void isRefusedAndOtherTenantsGoOn(Excess excess) throws IOException {
        String image = registry.push("catalog:" + excess.name, TestImage.catalog(excess.catalog.get()));
        ObjectKey offender = subscribe(excess.name, image);
        ObjectKey neighbour = subscribe("beside-" + excess.name, soundCatalog);

        awaitReadiness(offender, "False", excess.refusal);
        awaitReadiness(neighbour, "True", "app.v1 is running");
        assertThat(manager.err()).doesNotContain("ERROR");
    }

    private static void awaitReadiness(ObjectKey subscription, String status, String message) {
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
            manager.awaitThat(() -> true);
            KubeObject found =
                    sandbox.kube().get(Subscription.TYPE, subscription).orElseThrow();
            assertThat(found.rawCondition("Ready").toString()).contains("\"" + status + "\"", message);
        });
    }

    private static ObjectKey subscribe(String namespace, String catalog) {
        sandbox.kube().create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", namespace));
        var key = new ObjectKey(namespace, "app");
        create(OperatorGroup.TYPE, key, "targetNamespaces: [" + namespace + "]");
        create(CatalogSource.TYPE, key, "{sourceType: grpc, image: '" + catalog + "'}");
        create(Subscription.TYPE, key, "{name: app, source: app, sourceNamespace: " + namespace + "}");
        return key;
    }

    private static void create(ApiType type, ObjectKey key, String spec) {
        sandbox.kube().create(type, type.newObject(key.namespace(), key.name()).set("spec", Yaml.object(spec)));
    }

    private static String withFiles(int count, String content) {
        var layer = new TestLayer().file("manifests/csv.yaml", CSV);
        IntStream.range(0, count).forEach(n -> layer.file("manifests/" + n + ".yaml", content));
        return packageOf("app", registry.push("bundle:of-" + count, TestImage.of(Map.of(), layer)), 1, release -> "");
    }

    private static String twelvePigeonsInElevenHoles() {
        String needs = times(
                12, n -> property("olm.package.required", "{'packageName': 'p" + n + "', 'versionRange': '>0.0.0'}"));
        IntFunction<String> hole =
                n -> property("olm.gvk", "{'group': 'example.com', 'version': 'v1', 'kind': 'Hole" + n + "'}");
        return packageOf("app", soundBundle, 1, release -> needs)
                + times(12, n -> packageOf("p" + n, soundBundle, 11, hole));
    }

    private static String packageOf(String name, String image, int releases, IntFunction<String> properties) {
        String entries = times(releases, n -> ", {'name': '$P.v" + n + "', 'replaces': '$P.v" + (n - 1) + "'}");
        String bundles = times(
                releases,
                n -> "{'schema': 'olm.bundle', 'package': '$P', 'name': '$P.v" + n + "', 'image': '" + image
                        + "', 'properties': [{'type': 'olm.package', 'value': {'packageName': '$P', 'version': '" + n
                        + ".0.0'}}" + properties.apply(n) + "]}\n");
        return ("{'schema': 'olm.package', 'name': '$P', 'defaultChannel': 'stable'}\n"
                        + "{'schema': 'olm.channel', 'package': '$P', 'name': 'stable', 'entries': ["
                        + entries.substring(1) + "]}\n" + bundles)
                .replace("$P", name)
                .replace('\'', '"');
    }

    private static String property(String type, String value) {
        return ", {'type': '" + type + "', 'value': " + value + "}";
    }

    private static String times(int count, IntFunction<String> text) {
        return IntStream.rangeClosed(1, count).mapToObj(text).collect(joining());
    }
}
