package dev.jolm.cli.setup;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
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

/** One story in steps, with jolm and a real operator in pods. It leaves the cluster with no manager. */
@Tag("cluster")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InClusterIT {
    private static final String OPERATORS = "operators";
    private static final ObjectKey GREETER = new ObjectKey(OPERATORS, "greeter");
    private static final ObjectKey GREETING = new ObjectKey("default", "ada");
    private static final ObjectKey CRD = ObjectKey.cluster("greetings.e2e.jolm.dev");
    private static final ObjectKey PACKAGE_API = ObjectKey.cluster("v1.packages.operators.coreos.com");
    private static final ListOptions MANAGERS = ListOptions.in("olm").labelled("app.kubernetes.io/component=manager");

    private final String registry = requireNonNull(System.getenv("JOLM_TEST_REGISTRY"), "set JOLM_TEST_REGISTRY");
    private final String kubeconfig = requireNonNull(System.getenv("JOLM_TEST_KUBECONFIG"), "set JOLM_TEST_KUBECONFIG");
    private final KubeClient kube = KubeClient.connect(Path.of(kubeconfig));
    private TestImages images;

    @BeforeAll
    void pushImages(@TempDir Path folder) throws Exception {
        images = new TestImages(registry, folder);
        images.publish("1.0.0");
    }

    @AfterAll
    void leaveNoManager() throws Exception {
        try (kube) {
            Programs.attempt(Map.of(), "helm", "uninstall", "jolm", "--kubeconfig", kubeconfig, "--ignore-not-found");
            jolm("teardown");
            kube.delete(CatalogSource.TYPE, GREETER);
        }
    }

    @Test
    @Order(1)
    void theChartInstallsJolm() throws Exception {
        program(
                "helm",
                "install",
                "jolm",
                Programs.CHART,
                "--wait",
                "--set=replicas=1,defaultCatalog=false,image=" + images.jolm,
                "--set=flags={--insecure-registry=" + registry + "}");

        assertThat(kube.list(BuiltInTypes.POD, MANAGERS)).singleElement().matches(pod -> pod.isTrue("Ready"));
        CommandResult.run("setup", "--kubeconfig", kubeconfig).assertRefused("helm upgrade");
    }

    @Test
    @Order(2)
    void anOperatorInstallsFromACatalogImageAndConverts() {
        allow("1.0.0");
        kube.apply(
                CatalogSource.TYPE,
                object(
                        CatalogSource.TYPE,
                        GREETER,
                        "{sourceType: grpc, image: '%s', updateStrategy: {registryPoll: {interval: 2s}}}"
                                .formatted(images.catalog)));
        kube.apply(
                Subscription.TYPE,
                object(Subscription.TYPE, GREETER, "{name: greeter, source: greeter, sourceNamespace: operators}"));
        awaitRunning("1.0.0");

        soon().until(() ->
                kube.apply(GreeterOperator.V2, object(GreeterOperator.V2, GREETING, "{recipient: Ada}")) != null);

        assertThat(kube.get(GreeterOperator.V1, GREETING).orElseThrow().text("/spec/name"))
                .isEqualTo("Ada");
        awaitGreeting("Hello Ada, from 1.0.0");
    }

    @Test
    @Order(3)
    void uninstallingTheChartLeavesTheOperatorRunning() throws Exception {
        List<String> pods = greeterPods();

        program("helm", "uninstall", "jolm", "--wait");

        assertUnmanaged("1.0.0", "Grace", pods);
    }

    @Test
    @Order(4)
    void setupRunsTwoReplicasThatServeThePackageApi() throws Exception {
        jolm("setup", "--image", images.jolm, "--no-default-catalog", "--insecure-registry", registry);

        assertThat(kube.list(BuiltInTypes.POD, MANAGERS)).hasSize(2).allMatch(pod -> pod.isTrue("Ready"));
        assertThat(jolm("setup").lines()).isNotEmpty().allMatch(line -> line.endsWith(" unchanged"));
        soon().untilAsserted(() -> assertThat(program("kubectl", "get", "packagemanifests", "-n", OPERATORS))
                .contains("CATALOG", "greeter"));
        assertThatANamespaceCanBeDeleted();
    }

    @Test
    @Order(5)
    void killingTheLeaderInMidUpgradeLosesNothing() throws Exception {
        String authority = authority();
        images.publish("2.0.0");
        soon().until(() -> csv("2.0.0").text("/status/phase").equals("Installing"));
        String leader = leader();

        program("kubectl", "delete", "pod", "-n", "olm", leader, "--force", "--grace-period=0");
        soon().until(() -> !leader().isEmpty() && !leader().equals(leader));
        assertThat(csv("1.0.0").text("/status/phase")).isEqualTo("Replacing");
        allow("2.0.0");

        awaitRunning("2.0.0");
        awaitGreeting("Hello Grace, from 2.0.0");
        soon().untilAsserted(() -> assertThat(kube.list(ClusterServiceVersion.TYPE, ListOptions.in(OPERATORS)))
                .map(Resource::name)
                .containsExactly("greeter.v2.0.0"));
        assertThat(kube.list(InstallPlan.TYPE, ListOptions.in(OPERATORS)))
                .map(plan -> plan.text("/spec/clusterServiceVersionNames/0") + " " + plan.text("/status/phase"))
                .containsExactlyInAnyOrder("greeter.v1.0.0 Complete", "greeter.v2.0.0 Complete");
        assertThat(authority()).isNotEmpty().startsWith(authority);
    }

    @Test
    @Order(6)
    void teardownLeavesTheOperatorRunning() {
        List<String> pods = greeterPods();

        jolm("teardown");

        assertUnmanaged("2.0.0", "Edsger", pods);
        assertThatANamespaceCanBeDeleted();
    }

    @Test
    @Order(7)
    void aLaterSetupManagesItAgainAndRemovesIt() {
        jolm("setup", "--image", images.jolm, "--no-default-catalog", "--insecure-registry", registry, "--replicas=1");
        soon().until(() -> csv("2.0.0").finalizers().contains(Labels.CSV_FINALIZER));
        ListOptions owned = ListOptions.ALL.labelled(Labels.OWNER + "=greeter.v2.0.0");
        assertThat(kube.list(BuiltInTypes.CLUSTER_ROLE_BINDING, owned)).isNotEmpty();

        kube.delete(Subscription.TYPE, GREETER);
        kube.delete(ClusterServiceVersion.TYPE, csv("2.0.0"));

        soon().untilAsserted(() -> {
            assertThat(greeterPods()).isEmpty();
            assertThat(kube.list(BuiltInTypes.CLUSTER_ROLE_BINDING, owned)).isEmpty();
            assertThat(kube.list(ClusterServiceVersion.TYPE, ListOptions.in(OPERATORS)))
                    .isEmpty();
        });
        assertThat(kube.get(GreeterOperator.V1, GREETING)).as("the user's data").isPresent();
        kube.delete(BuiltInTypes.CRD, CRD);
        soon().until(() -> kube.get(BuiltInTypes.CRD, CRD).isEmpty());
    }

    @Test
    @Order(8)
    void aFirstConversionWebhookLosesNothingUnderAClientThatWritesThroughout() throws Exception {
        images.publish("3.0.0", InClusterIT::withoutV2);
        allow("3.0.0");
        ObjectNode subscription = object(
                Subscription.TYPE,
                GREETER,
                "{name: greeter, source: greeter, sourceNamespace: operators, startingCSV: greeter.v3.0.0}");
        kube.apply(Subscription.TYPE, subscription);
        awaitRunning("3.0.0");

        var writer = new GreetingWriter(kube);
        try (writer) {
            soon().until(() -> writer.expected.size() > 20);
            images.publish("4.0.0", InClusterIT::storingV2);
            soon().until(() -> csv("4.0.0").text("/status/phase").equals("Installing"));
            int rejectedBefore = writer.rejected.get(GreeterOperator.V1).get();
            awaitMore(writer.accepted.get(GreeterOperator.V1));
            awaitMore(writer.rejected.get(GreeterOperator.V2));
            assertThat(writer.rejected.get(GreeterOperator.V1))
                    .as("rejected in the old version")
                    .hasValue(rejectedBefore);
            assertThat(writer.accepted.get(GreeterOperator.V2))
                    .as("accepted with no conversion")
                    .hasValue(0);

            allow("4.0.0");
            awaitRunning("4.0.0");
            soon().until(() -> kube.get(BuiltInTypes.CRD, CRD)
                    .orElseThrow()
                    .json()
                    .at("/status/storedVersions")
                    .toString()
                    .equals("[\"v2\"]"));
            allow("5.0.0");
            images.publish("5.0.0", InClusterIT::storingV2);
            awaitRunning("5.0.0");
            awaitMore(writer.accepted.get(GreeterOperator.V1));
        }
        assertWhole(writer, GreeterOperator.V1, "/spec/name");

        jolm("uninstall", "greeter", "-n", OPERATORS, "--yes");

        soon().until(() -> greeterPods().isEmpty());
        assertWhole(writer, GreeterOperator.V2, "/spec/recipient");
        kube.delete(BuiltInTypes.CRD, CRD);
        soon().until(() -> kube.get(BuiltInTypes.CRD, CRD).isEmpty());
    }

    private static void withoutV2(ObjectNode manifest) {
        if (manifest.get("spec") instanceof ObjectNode spec && spec.remove("webhookdefinitions") != null) {
            spec.withArray("/customresourcedefinitions/owned").remove(1);
        } else if (manifest.at("/spec/versions") instanceof ArrayNode versions) {
            versions.remove(1);
        }
    }

    private static void storingV2(ObjectNode manifest) {
        manifest.at("/spec/versions")
                .forEach(version -> ((ObjectNode) version)
                        .put("storage", version.path("name").asText().equals("v2")));
    }

    private static void awaitMore(AtomicInteger count) {
        int before = count.get();
        soon().until(() -> count.get() > before + 50);
    }

    private void assertWhole(GreetingWriter writer, ApiType type, String field) {
        soon().untilAsserted(() -> assertThat(kube.list(type, ListOptions.in(GreetingWriter.NAMESPACE)))
                .hasSize(writer.expected.size())
                .allSatisfy(greeting -> assertThat(greeting.text(field))
                        .as(greeting.name())
                        .isIn(writer.expected.get(greeting.name()))));
    }

    private void assertUnmanaged(String version, String recipient, List<String> pods) {
        assertThat(kube.list(BuiltInTypes.POD, MANAGERS))
                .noneMatch(pod -> pod.text("/status/phase").equals("Running"));
        assertThat(kube.get(BuiltInTypes.API_SERVICE, PACKAGE_API)).isEmpty();
        assertThat(kube.get(BuiltInTypes.CLUSTER_ROLE_BINDING, ObjectKey.cluster("jolm")))
                .isEmpty();
        assertThat(csv(version).finalizers()).isEmpty();
        kube.apply(GreeterOperator.V2, object(GreeterOperator.V2, GREETING, "{recipient: " + recipient + "}"));
        awaitGreeting("Hello " + recipient + ", from " + version);
        assertThat(greeterPods()).isNotEmpty().isEqualTo(pods);
    }

    private void assertThatANamespaceCanBeDeleted() {
        KubeObject namespace = kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", "passing"));
        kube.delete(BuiltInTypes.NAMESPACE, namespace);
        soon().until(() -> kube.get(BuiltInTypes.NAMESPACE, namespace.key()).isEmpty());
    }

    private void awaitRunning(String version) {
        soon().untilAsserted(() -> assertThat(kube.get(Subscription.TYPE, GREETER)
                        .orElseThrow()
                        .rawCondition("Ready")
                        .toString())
                .contains("greeter.v" + version + " is running"));
    }

    private void awaitGreeting(String message) {
        soon().untilAsserted(() -> assertThat(
                        kube.get(GreeterOperator.V2, GREETING).orElseThrow().text("/status/message"))
                .isEqualTo(message));
    }

    private void allow(String version) {
        kube.apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(OPERATORS, "go-" + version));
    }

    private KubeObject csv(String version) {
        return kube.get(ClusterServiceVersion.TYPE, new ObjectKey(OPERATORS, "greeter.v" + version))
                .orElseThrow();
    }

    private String authority() {
        return Json.text(kube.get(BuiltInTypes.CRD, CRD)
                .orElseThrow()
                .json()
                .at("/spec/conversion/webhook/clientConfig/caBundle"));
    }

    private String leader() {
        return kube.get(BuiltInTypes.LEASE, new ObjectKey("olm", "jolm"))
                .orElseThrow()
                .text("/spec/holderIdentity")
                .split("_", 2)[0];
    }

    private List<String> greeterPods() {
        return kube.list(BuiltInTypes.POD, ListOptions.in(OPERATORS).labelled("app=greeter")).stream()
                .filter(pod -> !pod.isDeleting())
                .map(pod -> pod.name() + ", restarts: " + pod.text("/status/containerStatuses/0/restartCount"))
                .toList();
    }

    private String jolm(Object... args) {
        return Programs.output(CommandResult.run(onTheCluster(args)));
    }

    private String program(Object... command) throws Exception {
        return Programs.run(onTheCluster(command));
    }

    private Object[] onTheCluster(Object... words) {
        return Stream.concat(Stream.of(words), Stream.of("--kubeconfig", kubeconfig))
                .toArray();
    }

    private static ObjectNode object(ApiType type, ObjectKey key, String spec) {
        return type.newObject(key.namespace(), key.name()).set("spec", Yaml.object(spec));
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(Long.getLong("patience", 180)))
                .pollInterval(Duration.ofMillis(250))
                .ignoreExceptions();
    }
}
