package dev.jolm.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.cli.manager.RunManagerCommand;
import dev.jolm.registry.signature.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** What {@code setup --print} and the chart say, with no cluster. */
class BundleManifestsTest {
    private static final String IMAGE = "registry.example.com/jolm:1";
    private static final String CA = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";

    @TempDir
    Path temp;

    @Test
    void theChartHoldsTheCurrentCrds() throws IOException {
        assertThat(Files.readString(Programs.CHART.resolve("crds/crds.yaml"))
                        .equals(CommandResult.run("setup", "--crds-only", "--print")
                                .out()))
                .as("run: ./jolm setup --crds-only --print >charts/jolm/crds/crds.yaml")
                .isTrue();
    }

    @Test
    void theChartRendersWhatSetupPrintsByDefault() throws Exception {
        assertThat(chart("{image: '" + IMAGE + "'}"))
                .isEqualTo(printed())
                .containsKey("CatalogSource olm/operatorhubio-catalog");
    }

    @Test
    void theChartRendersWhatSetupPrintsWithEveryChoice() throws Exception {
        Path ca = Files.writeString(temp.resolve("ca.pem"), CA);

        assertThat(chart("""
                        image: %s
                        namespace: "123"
                        defaultCatalog: false
                        replicas: 3
                        memory: 2Gi
                        imagePullSecrets: [a, b]
                        env: {NO_PROXY: "a,b", DEPTH: 1}
                        flags: [--cache-size=5.5G, --insecure-registry=a:5000, --log-format=json]
                        packageApiPort: 9443
                        healthPort: 9080
                        hostNetwork: true
                        metrics: {secure: true}
                        registryCa: %s
                        """.formatted(IMAGE, Json.tree(CA))))
                .isEqualTo(printed(
                        "-n=123",
                        "--no-default-catalog",
                        "--replicas=3",
                        "--cache-size=5.5G",
                        "--package-api-port=9443",
                        "--health-port=9080",
                        "--host-network",
                        "--secure-metrics",
                        "--memory=2Gi",
                        "--image-pull-secret=a",
                        "--image-pull-secret=b",
                        "--env=NO_PROXY=a,b",
                        "--env=DEPTH=1",
                        "--log-format=json",
                        "--insecure-registry=a:5000",
                        "--registry-ca=" + ca));
    }

    @Test
    void theChartAndSetupGiveTheManagerItsSignaturePolicyWithTheKeys() throws Exception {
        String key = SigningKey.generate().publicKey().pem();
        Files.writeString(temp.resolve("cosign.pub"), key);
        String policy =
                "{registries: [{prefix: a.example/team, keys: [%s]}, {prefix: b.example, allowUnsigned: true}], unsignedCatalogs: [olm/dev]}";
        String values = "{image: '" + IMAGE + "', signaturePolicy: " + policy + "}";

        var printed = printed(
                "--signature-policy=" + Files.writeString(temp.resolve("policy.yaml"), policy.formatted("cosign.pub")));

        assertThat(chart(values.formatted(Json.tree(key)))).isEqualTo(printed);
        List<String> args = Json.texts(printed.get("Deployment olm/jolm").at("/spec/template/spec/containers/0/args"));
        assertThat(printed(args.get(args.size() - 1))).isEqualTo(printed);
        assertThat(args.get(args.size() - 1)).contains("BEGIN PUBLIC KEY");
        assertThatThrownBy(() -> chart(values.formatted("cosign.pub"))).hasMessageContaining("BEGIN PUBLIC KEY");
    }

    @ParameterizedTest
    @CsvSource({"--log-level=info, 2Gi, 4Gi", "--cache-size=0, 0, 2Gi", "--cache-size=1025Mi, 1025Mi, 4Gi"})
    void theStorageRequestCoversTheCache(String flag, String cache, String request) {
        JsonNode container = printed(flag).get("Deployment olm/jolm").at("/spec/template/spec/containers/0");

        assertThat(Json.texts(container.path("args")))
                .filteredOn(arg -> arg.startsWith("--cache-size"))
                .containsExactly("--cache-size=" + cache);
        assertThat(container.at("/resources/requests/ephemeral-storage").asText())
                .isEqualTo(request);
    }

    @Test
    void theChartTakesResourcesSchedulingAnnotationsAndVariablesFromSecrets() throws Exception {
        String values = """
                image: registry.example/jolm
                registryCa: any
                resources: {requests: {cpu: 1}, limits: {ephemeral-storage: 5Gi}}
                podAnnotations: {example.com/scrape: "true"}
                env: {HTTPS_PROXY: {valueFrom: {secretKeyRef: {name: proxy, key: url}}}}
                envFrom: [{secretRef: {name: more}}]
                topologySpreadConstraints: [{maxSkew: 2}]
                affinity:
                  nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}
                  podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}
                """;
        ObjectNode given = Yaml.object(values);

        JsonNode pod = chart(values).get("Deployment olm/jolm").at("/spec/template");
        JsonNode hook = objects(
                        Programs.run("helm", "template", "jolm", Programs.CHART, "-f", temp.resolve("values.yaml")))
                .get("Job olm/jolm-teardown")
                .at("/spec/template/spec");

        assertThat(pod.at("/spec/containers/0/resources"))
                .isEqualTo(
                        Yaml.object(
                                "{requests: {cpu: 1, memory: 256Mi, ephemeral-storage: 4Gi}, limits: {memory: 1Gi, ephemeral-storage: 5Gi}}"));
        assertThat(Json.textMap(pod.at("/metadata/annotations")))
                .containsOnlyKeys("example.com/scrape", "jolm.dev/registry-ca");
        assertThat(pod.at("/spec/containers/0/env/1"))
                .isEqualTo(Yaml.object("{name: HTTPS_PROXY, valueFrom: {secretKeyRef: {name: proxy, key: url}}}"));
        assertThat(pod.at("/spec/containers/0/envFrom")).isEqualTo(given.get("envFrom"));
        assertThat(pod.at("/spec/affinity")).isEqualTo(given.get("affinity"));
        assertThat(pod.at("/spec/topologySpreadConstraints")).isEqualTo(given.get("topologySpreadConstraints"));
        assertThat(hook.toString()).contains("nodeAffinity").doesNotContain("podAntiAffinity", "ephemeral-storage");
    }

    @Test
    void theTwoPortsMustDiffer() {
        CommandResult.run("setup", "--print", "--image", IMAGE, "--package-api-port=8080")
                .assertRefused("are both 8080");
    }

    @Test
    void theKubeletsPortIsRefusedOnTheHostsNetwork() {
        CommandResult.run("setup", "--print", "--image", IMAGE, "--package-api-port=10250", "--host-network")
                .assertRefused("the kubelet has port 10250");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hostNetwork=true,packageApiPort=10250 | the kubelet has port 10250
            flags={--package-api-port=9000}       | sets --package-api-port itself
            resources.limits.memory=256Mi         | memory
            """)
    void theChartRefusesValuesThatCannotWork(String values, String problem) throws Exception {
        assumeTrue(Programs.has("helm"), "helm is not on PATH");

        CommandResult result =
                Programs.attempt(Map.of(), "helm", "template", Programs.CHART, "--set=image=a," + values);

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains(problem);
    }

    @Test
    void aKeyBesideTheAuthorityIsNotCopied() throws IOException {
        Files.writeString(
                temp.resolve("ca.pem"), CA + "-----BEGIN PRIVATE KEY-----\nBBBB\n-----END PRIVATE KEY-----\n");

        assertThat(printed("--registry-ca=" + temp)
                        .get("ConfigMap olm/jolm-registry-ca")
                        .at("/data/ca.crt")
                        .asText())
                .isEqualTo(CA);
    }

    @Test
    void theManagerAcceptsTheArgumentsOfItsDeployment() {
        List<String> args = Json.texts(printed(
                        "--tenant-catalogs=scoped",
                        "--allowed-registries",
                        "a.example",
                        "--rewrite-image",
                        "a.example=b.example")
                .get("Deployment olm/jolm")
                .at("/spec/template/spec/containers/0/args"));

        assertThat(args)
                .contains(
                        "--tenant-catalogs=scoped",
                        "--allowed-registries=a.example",
                        "--rewrite-image=a.example=b.example");
        assertThat(new CommandLine(new RunManagerCommand())
                        .parseArgs(args.subList(1, args.size()).toArray(String[]::new))
                        .hasMatchedOption("--leader-elect"))
                .isTrue();
    }

    @Test
    void saysHowToGetAnImage() {
        CommandResult result = CommandResult.run("setup", "--print");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("--image is required", "-Pimage", "--crds-only");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --image=Not An Image     | Not An Image
            --namespace=Olm          | not a valid namespace name
            --namespace=operators    | choose another
            --replicas=0             | use 1 to 9
            --package-api-port=443   | use 1024 to 65535
            --memory=1G              | 512Mi or 2Gi
            --memory=64Mi            | 512Mi or more
            --image-pull-secret=a/b  | not a valid Secret name
            --global-pull-secret=a/b | not a valid Secret name
            --env=A B=c              | not a valid variable name
            --registry-mirror=a      | is not a mirror
            --signature-policy=      | is empty
            --signature-policy={}    | registries is missing
            --registry-ca=/dev/null  | contains no certificate
            --registry-ca=/no/such   | cannot be read
            """)
    void refusesBadInputBeforeItAsksACluster(String flag, String problem) {
        CommandResult.run("setup", flag, "--kubeconfig", temp.resolve("absent")).assertRefused(problem);
    }

    @Test
    void aCaFileThatIsNotPemIsNamed() throws Exception {
        Path directory = Files.createDirectory(temp.resolve("cas"));
        Files.write(directory.resolve("der.crt"), new byte[] {0x30, (byte) 0x82, 1, 2});

        CommandResult.run("setup", "--registry-ca", directory, "--print")
                .assertRefused("der.crt contains no certificate in PEM form");
    }

    @Test
    void aVariableWithoutAValueIsEmpty() throws Exception {
        assertThat(chart("{image: registry.example/jolm, env: {HTTPS_PROXY: null, ZERO: 0}}")
                        .toString())
                .doesNotContain("<nil>")
                .contains("\"value\":\"0\"");
    }

    private Map<String, JsonNode> chart(String values) throws Exception {
        assumeTrue(Programs.has("helm"), "helm is not on PATH");
        Path file = Files.writeString(temp.resolve("values.yaml"), values);
        Map<String, JsonNode> objects = objects(
                Programs.run("helm", "template", "jolm", Programs.CHART, "--include-crds", "--no-hooks", "-f", file));
        objects.forEach((name, object) -> {
            boolean kept = name.matches("(Namespace|OperatorGroup|OLMConfig|CatalogSource) .*");
            if (kept) {
                assertThat(((ObjectNode) object.path("metadata")).remove("annotations"))
                        .as(name)
                        .isEqualTo(Json.object().put("helm.sh/resource-policy", "keep"));
            }
        });
        return objects;
    }

    private static Map<String, JsonNode> printed(String... flags) {
        return objects(Programs.output(
                CommandResult.run(Stream.concat(Stream.of("setup", "--print", "--image", IMAGE), Stream.of(flags))
                        .toArray())));
    }

    private static Map<String, JsonNode> objects(String yaml) {
        return Yaml.read(yaml, "manifests").stream()
                .map(document -> new KubeObject((ObjectNode) document.json()))
                .collect(Collectors.toMap(Resource::describe, Resource::json));
    }
}
