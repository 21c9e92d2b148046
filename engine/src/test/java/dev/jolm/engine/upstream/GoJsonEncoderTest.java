package dev.jolm.engine.upstream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the encoder with real kubectl, which reads a Deployment into the same Go types and prints it. */
class GoJsonEncoderTest {
    private static final String AWKWARD = """
            paused: false
            replicas: 0
            unknown: dropped
            template:
              metadata:
                name: named
                annotations: {z: "<a> & \\"b\\"\\n\\t\\x1b \\u2028 é", a: ''}
                labels: {}
              spec:
                hostNetwork: false
                dnsConfig: {options: [{value: '', name: ndots}]}
                automountServiceAccountToken: false
                securityContext: {fsGroup: 0, runAsNonRoot: true}
                tolerations: [{tolerationSeconds: 0, operator: Exists, key: ''}]
                affinity:
                  nodeAffinity:
                    requiredDuringSchedulingIgnoredDuringExecution:
                      nodeSelectorTerms: [{matchExpressions: [{values: [a], operator: In, key: k}]}]
                  podAntiAffinity:
                    preferredDuringSchedulingIgnoredDuringExecution:
                      - {podAffinityTerm: {topologyKey: zone, labelSelector: {}}, weight: 1}
                volumes:
                  - {flexVolume: {options: {b: x, a: z}, driver: d}, name: d}
                  - {emptyDir: {sizeLimit: 1024Mi}, name: a}
                  - {configMap: {optional: false, items: [{path: p, key: k}], name: c}, name: b}
                  - {projected: {sources: [{secret: {name: s}}, {serviceAccountToken: {path: t}}]}, name: c}
                containers:
                  - name: app
                    args: []
                    env:
                      - {value: '', name: EMPTY}
                      - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
                    volumeMounts: [{readOnly: false, mountPath: /a, name: a}]
                    livenessProbe: {periodSeconds: 0, httpGet: {port: http}}
                    securityContext: {privileged: false, capabilities: {drop: [ALL], add: []}}
            """;

    @TempDir
    Path temp;

    @Test
    void writesWhatKubectlWrites() throws Exception {
        List<ObjectNode> specs = new ArrayList<>(List.of(Yaml.object(AWKWARD)));
        Stream.of(
                        ("0 0m 0Gi 1 0.5 .5 1.5 1.0 1.125 1.500 1.000 100m 1000m 1500m 0.1m 1000 12000k 0.5G 1e3 1E3 15e2 1.5e-3"
                                        + " 1024Mi 1536Mi 1.5Gi 0.5Ki 1.1Gi 1000Mi 1Ki 0.0000000001")
                                .split(" "))
                .forEach(quantity -> specs.add(
                        Yaml.object("template: {spec: {containers: [{name: a, resources: {limits: {cpu: '%s'}}}]}}"
                                .formatted(quantity))));
        assertSameAsKubectl(specs);
    }

    @Test
    @Tag("reference")
    void writesWhatKubectlWritesForAPublishedReleaseOfEachOperator() throws Exception {
        List<ObjectNode> specs = new ArrayList<>();
        try (Stream<Path> operators = Files.list(Path.of(System.getenv("JOLM_CORPUS"), "operators"))) {
            for (Path operator : operators.toList()) {
                try (Stream<Path> files = Files.walk(operator)) {
                    files.filter(file -> file.toString().endsWith(".clusterserviceversion.yaml"))
                            .max(Path::compareTo)
                            .ifPresent(file -> deployments(file).forEach(specs::add));
                }
            }
        }
        assertThat(specs).hasSizeGreaterThan(200);
        assertSameAsKubectl(specs);
    }

    private static List<ObjectNode> deployments(Path csv) {
        try {
            List<ObjectNode> specs = Json.items(Yaml.read(csv).get(0).json().at("/spec/install/spec/deployments"))
                    .map(entry -> entry.withObjectProperty("spec"))
                    .toList();
            // The CSV's CRD fills this in.
            specs.stream()
                    .flatMap(spec -> spec.findParents("containerPort").stream())
                    .forEach(port -> ((ObjectNode) port)
                            .put("protocol", port.path("protocol").asText("TCP")));
            return specs;
        } catch (InputException brokenYaml) {
            return List.of();
        }
    }

    private void assertSameAsKubectl(List<ObjectNode> specs) throws IOException, InterruptedException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "kubectl"))),
                "this needs kubectl on PATH");
        specs.forEach(spec -> spec.withObject("/template/spec").put("serviceAccountName", "account"));
        Path input = Files.writeString(
                temp.resolve("in.json"),
                specs.stream()
                        .map(spec -> BuiltInTypes.DEPLOYMENT
                                .newObject("a", "a")
                                .set("spec", spec)
                                .toString())
                        .collect(joining("\n")));
        Path output = temp.resolve("out.json");
        Path errors = temp.resolve("errors");
        String kubeconfig = "--kubeconfig=" + Files.createFile(temp.resolve("kubeconfig"));
        int exit = new ProcessBuilder(
                        "kubectl", kubeconfig, "set", "serviceaccount", "--local", "-f" + input, "account", "-ojson")
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start()
                .waitFor();
        assertThat(exit).as(Files.readString(errors)).isZero();

        // Only the indentation is removed, because parsing would hide the escapes. Before 1.34, the timestamp was
        // written.
        String[] printed = Files.readString(output)
                .replaceAll("\n *(\"[^\"]*\":) ", "$1")
                .replaceAll("\n *", "")
                .replaceAll("\"creationTimestamp\":null,|,?\"creationTimestamp\":null", "")
                .split(",\"status\":\\{}}");
        assertThat(printed).hasSameSizeAs(specs);
        for (int i = 0; i < printed.length; i++) {
            JsonNode spec = specs.get(i);
            assertThat(GoJsonEncoder.deploymentSpec(spec))
                    .isEqualTo(printed[i].substring(printed[i].indexOf("\"spec\":") + "\"spec\":".length()));
        }
    }
}
