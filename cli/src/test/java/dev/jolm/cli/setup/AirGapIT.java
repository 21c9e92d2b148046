package dev.jolm.cli.setup;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.testkit.LocalRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole path from a Helm chart to real pods behind an air gap, through the executable. */
@Tag("cluster")
class AirGapIT {
    private static final Path CHART =
            JolmProcess.ROOT.resolve("cli/src/test/resources/dev/jolm/cli/setup/greeter-chart");
    private static final String NAMESPACE = "inside";
    private static final ObjectKey GREETING = new ObjectKey("default", "behind-the-gap");
    private static final ObjectKey CRD = ObjectKey.cluster("greetings.e2e.jolm.dev");

    private final String inside = requireNonNull(System.getenv("JOLM_TEST_REGISTRY"), "set JOLM_TEST_REGISTRY");
    private final String kubeconfig = requireNonNull(System.getenv("JOLM_TEST_KUBECONFIG"), "set JOLM_TEST_KUBECONFIG");
    private final KubeClient kube = KubeClient.connect(Path.of(kubeconfig));

    @TempDir
    Path folder;

    @Test
    void aSignedChartCrossesTheGapAndUpgradesWhileATamperedBundleIsRefused() throws Exception {
        String manager = TestImages.pushJolm(inside);
        Path policy = folder.resolve("policy.yaml");
        Path archive = folder.resolve("archive");
        String outside;
        try (LocalRegistry registry = LocalRegistry.start()) {
            outside = registry.address();
            String operator = TestImages.pushGreeter(manager, outside + "/greeter", folder);
            jolm("generate-key-pair --output-key-prefix %s", folder.resolve("cosign"));
            Files.writeString(policy, "registries: [{prefix: '%s', keys: [cosign.pub]}]".formatted(outside));
            publish(outside, operator, "1.0.0");
            publish(outside, operator, "2.0.0");
            jolm("mirror %s/catalog:latest --to-archive %s --signature-policy %s", outside, archive, policy);
        }

        String printed =
                jolm("mirror %s --to %s/gap --signature-policy %s --catalog-name gap", archive, inside, policy);
        List<String> flags = printed.lines()
                .filter(line -> line.startsWith("#   --"))
                .map(line -> line.substring(1).strip())
                .toList();
        jolm(
                "setup --image %s --no-default-catalog --replicas=1 --signature-policy %s %s",
                manager, policy, String.join(" ", flags));
        kube.apply(CatalogSource.TYPE, Yaml.object(printed));
        soon().until(() -> attempt("show greeter").exit() == 0);

        assertThat(jolm("install greeter -n %s --version 1.0.0", NAMESPACE)).contains("is signed by key");
        soon().until(() -> kube.apply(
                        GreeterOperator.V2,
                        GreeterOperator.V2
                                .newObject(GREETING.namespace(), GREETING.name())
                                .set("spec", Json.object().put("recipient", "Ada")))
                != null);
        awaitGreeting("Hello Ada, from 1.0.0");
        assertThat(kube.list(BuiltInTypes.POD, ListOptions.in(NAMESPACE)))
                .isNotEmpty()
                .allMatch(pod -> pod.text("/spec/containers/0/image").startsWith(inside + "/gap/"));

        // Whoever can push inside swaps the next bundle for one that would greet differently.
        String bundle = inside + "/gap/" + outside.replace(':', '_') + "/greeter-bundle:v2.0.0";
        Path csv = folder.resolve("bundle/manifests/greeter.clusterserviceversion.yaml");
        Files.writeString(csv, Files.readString(csv).replace("- /certs", "- /planted"));
        jolm("bundle push %s %s --yes", folder.resolve("bundle"), bundle);
        var subscription = new ObjectKey(NAMESPACE, "greeter");
        kube.patch(Subscription.TYPE, subscription, Yaml.object("metadata: {annotations: {jolm.dev/version: 2.0.0}}"));
        soon().untilAsserted(
                        () -> assertThat(attempt("why greeter -n " + NAMESPACE).out())
                                .contains("greeter.v2.0.0", "has no signature"));
        assertThat(kube.list(ClusterServiceVersion.TYPE, ListOptions.in(NAMESPACE)))
                .map(Resource::name)
                .containsExactly("greeter.v1.0.0");

        jolm("mirror %s --to %s/gap --signature-policy %s", archive, inside, policy);

        awaitGreeting("Hello Ada, from 2.0.0");
        soon().untilAsserted(() -> assertThat(kube.get(Subscription.TYPE, subscription)
                        .orElseThrow()
                        .rawCondition("SignatureVerified")
                        .toString())
                .contains("greeter.v2.0.0", "is signed by key"));
    }

    private void publish(String registry, String operator, String version) throws Exception {
        Path bundle = folder.resolve("bundle");
        Path key = folder.resolve("cosign.key");
        String image = registry + "/greeter-bundle:v" + version;
        String catalog = registry + "/catalog:latest";
        jolm(
                "bundle create %s --package greeter --version %s --out %s --set image=%s,release=%2$s",
                CHART, version, bundle, operator);
        jolm("bundle push %s %s --strict --sign-key %s", bundle, image, key);
        jolm("catalog push %s %s %1$s --sign-key %s", catalog, image, key);
    }

    @AfterEach
    void leaveNoManager() throws Exception {
        try (kube) {
            attempt("uninstall greeter -n " + NAMESPACE + " --yes");
            kube.delete(BuiltInTypes.CRD, CRD);
            kube.delete(CatalogSource.TYPE, new ObjectKey("olm", "gap"));
            jolm("teardown");
            soon().until(() -> kube.get(BuiltInTypes.CRD, CRD).isEmpty());
        }
    }

    private void awaitGreeting(String message) {
        soon().untilAsserted(() -> assertThat(
                        kube.get(GreeterOperator.V2, GREETING).orElseThrow().text("/status/message"))
                .isEqualTo(message));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private String jolm(String line, Object... values) throws Exception {
        return Programs.output(attempt(line.formatted(values)));
    }

    private CommandResult attempt(String line) throws Exception {
        boolean takesRegistries = Stream.of("mirror", "setup", "bundle push").anyMatch(line::startsWith);
        return Programs.attempt(
                Map.of(
                        "KUBECONFIG",
                        kubeconfig,
                        "JOLM_NO_BUILD",
                        "1",
                        "COSIGN_PASSWORD",
                        "open sesame",
                        "XDG_CACHE_HOME",
                        folder.resolve("cache").toString()),
                Stream.concat(
                                Stream.of(JolmProcess.ROOT.resolve("jolm")),
                                Stream.of(
                                        (takesRegistries ? line + " --insecure-registry " + inside : line).split(" ")))
                        .toArray());
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions();
    }
}
