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
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A manager process with a fixed heap, its cluster and a registry. The namespace {@code default} is global. */
final class LimitsFixture implements AutoCloseable {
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

    final Sandbox sandbox;
    final LocalRegistry registry;
    final JolmProcess manager;
    final String soundBundle;
    final String soundCatalog;

    LimitsFixture(String heap, Path cache) throws IOException {
        sandbox = Sandbox.start(SandboxOptions.defaults());
        manager = startManager("-XX:ActiveProcessorCount=2 -Xmx" + heap, cache);
        registry = LocalRegistry.start();
        soundBundle = registry.push(
                "bundle:sound", TestImage.of(Map.of(), new TestImageLayerBuilder().file("manifests/csv.yaml", CSV)));
        soundCatalog = push("sound", packageOf("app", soundBundle, 1, release -> ""));
    }

    JolmProcess startManager(String javaOptions, Path cache) throws IOException {
        return JolmProcess.startWith(
                Map.of("JOLM_JAVA_OPTS", javaOptions),
                "run",
                "--kubeconfig",
                sandbox.kubeconfig(),
                "--namespace=default",
                "--cache-dir",
                cache);
    }

    String push(String tag, String catalog) {
        return registry.push("catalog:" + tag, TestImage.catalog(catalog));
    }

    /** Installs in a new namespace, and checks that the manager has logged no error. */
    void assertAnotherTenantInstalls(String namespace) throws IOException {
        awaitReadiness(subscribe(namespace, soundCatalog), "True", "app.v1 is running");
        assertThat(manager.err()).doesNotContain("ERROR");
    }

    ObjectKey addCatalog(String namespace, String name, String image) {
        var key = new ObjectKey(namespace, name);
        create(CatalogSource.TYPE, key, "{sourceType: grpc, image: '" + image + "'}");
        return key;
    }

    void createNamespace(String name) {
        sandbox.kube().create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name));
    }

    String statusOf(ObjectKey catalog) {
        return sandbox.kube()
                .get(CatalogSource.TYPE, catalog)
                .orElseThrow()
                .json()
                .path("status")
                .toString();
    }

    void awaitStatus(ObjectKey catalog, String... texts) {
        manager.awaitThat(() -> Stream.of(texts).allMatch(statusOf(catalog)::contains));
    }

    void awaitReadiness(ObjectKey subscription, String status, String message) {
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> {
            manager.awaitThat(() -> true);
            KubeObject found =
                    sandbox.kube().get(Subscription.TYPE, subscription).orElseThrow();
            assertThat(found.rawCondition("Ready").toString()).contains("\"" + status + "\"", message);
        });
    }

    ObjectKey subscribe(String namespace, String catalog) {
        createNamespace(namespace);
        var key = new ObjectKey(namespace, "app");
        create(OperatorGroup.TYPE, key, "targetNamespaces: [" + namespace + "]");
        addCatalog(namespace, key.name(), catalog);
        create(Subscription.TYPE, key, "{name: app, source: app, sourceNamespace: " + namespace + "}");
        return key;
    }

    private void create(ApiType type, ObjectKey key, String spec) {
        sandbox.kube().create(type, type.newObject(key.namespace(), key.name()).set("spec", Yaml.object(spec)));
    }

    String withFiles(int count, String content) {
        return withFiles(count, n -> content);
    }

    String withFiles(int count, IntFunction<String> content) {
        var layer = new TestImageLayerBuilder().file("manifests/csv.yaml", CSV);
        IntStream.range(0, count).forEach(n -> layer.file("manifests/" + n + ".yaml", content.apply(n)));
        return packageOf("app", registry.push("bundle:of-" + count, TestImage.of(Map.of(), layer)), 1, release -> "");
    }

    static String packageOf(String name, String image, int releases, IntFunction<String> properties) {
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

    static String property(String type, String value) {
        return ", {'type': '" + type + "', 'value': " + value + "}";
    }

    static String times(int count, IntFunction<String> text) {
        return IntStream.rangeClosed(1, count).mapToObj(text).collect(joining());
    }

    @Override
    public void close() throws IOException {
        manager.close();
        registry.close();
        sandbox.close();
    }
}
