package dev.jolm.cli.inspect;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real pods that fail for real. All are started at once, since each takes a while to. */
@Tag("cluster")
class RealPodsIT {
    private static final ConditionFactory PATIENTLY =
            await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(300));
    private static final String DENIED = "kafkamirrormakers.kafka.strimzi.io";

    @TempDir
    static Path temp;

    private static RealCluster cluster;
    private static String standIn;

    /** YAML fields for the container, and what status then says. */
    enum Trouble {
        PERMISSION("command: [sh, /stand-in.sh]", "MissingPermission", "is not allowed to watch " + DENIED),
        PULL("image: '$REGISTRY/jolm/absent:v1'", "ImagePullFailed", "jolm/absent:v1 does not exist"),
        SCHEDULING("resources: {requests: {cpu: '5000'}}", "Unschedulable", "Insufficient cpu"),
        QUOTA("resources: {requests: {memory: 64Mi}}", "QuotaExceeded", "ResourceQuota small (requests.memory=1Mi)"),
        SECURITY("", "PodSecurityViolation", "restricted:latest"),
        MEMORY(
                "command: [sh, -c, 'sleep 1; exec dd if=/dev/zero of=/dev/null bs=200M count=1'], resources: {limits: {memory: 24Mi}}",
                "OutOfMemory",
                "limit of 24Mi"),
        READINESS(
                "readinessProbe: {httpGet: {port: 8081}, periodSeconds: 3}",
                "ProbeFailed",
                "readiness probe on port 8081 cannot connect (connection refused)"),
        LIVENESS(
                "livenessProbe: {httpGet: {port: 8081}, periodSeconds: 2, failureThreshold: 1}",
                "ProbeFailed",
                "liveness probe on port 8081 cannot connect (connection refused)"),
        VARIABLE("envFrom: [{secretRef: {name: absent}}]", "MissingSecret", "/absent does not exist"),
        VOLUME("volumeMounts: [{name: absent, mountPath: /absent}]", "MissingConfigMap", "/absent does not exist"),
        COMMAND("command: [/manager]", "ContainerCannotStart", "is not in its image");

        final String container;
        final String reason;
        final String detail;

        Trouble(String container, String reason, String detail) {
            this.container = container;
            this.reason = reason;
            this.detail = detail;
        }

        String namespace() {
            return "why-" + name().toLowerCase(Locale.ROOT);
        }
    }

    @BeforeAll
    static void installAll() throws Exception {
        cluster = new RealCluster(temp.resolve("cache"));
        standIn = cluster.pushStandIn(temp);
        ObjectNode restricted = BuiltInTypes.NAMESPACE.newObject("", Trouble.SECURITY.namespace());
        restricted.withObject("/metadata/labels").put("pod-security.kubernetes.io/enforce", "restricted");
        cluster.kube.create(BuiltInTypes.NAMESPACE, restricted);
        cluster.kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", Trouble.QUOTA.namespace()));
        ApiType quota = ApiType.namespaced("v1", "ResourceQuota", "resourcequotas");
        cluster.kube.create(
                quota,
                quota.newObject(Trouble.QUOTA.namespace(), "small")
                        .set("spec", Yaml.object("hard: {requests.memory: 1Mi}")));
        for (Trouble trouble : Trouble.values()) {
            cluster.install(trouble.namespace(), bundle(trouble), Map.of());
        }
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = "PERMISSION", mode = EnumSource.Mode.EXCLUDE)
    void statusAndWhyNameTheCause(Trouble trouble) {
        awaitCause(trouble.namespace(), trouble.reason, trouble.detail);
    }

    @Test
    void aMissingPermissionIsNamedOnceAndItsRuleMendsIt() {
        String namespace = Trouble.PERMISSION.namespace();
        String said = awaitDenial(namespace, "operator");
        int restarts = restarts(namespace);
        String version = csvVersion(namespace);

        PATIENTLY.until(() -> restarts(namespace) > restarts
                && pod(namespace)
                        .json()
                        .at("/status/containerStatuses/0/state/running")
                        .isMissingNode());

        assertThat(cluster.ready(namespace)).isEqualTo(said);
        assertThat(csvVersion(namespace)).isEqualTo(version);
        grantAndAwaitSuccess(namespace);
    }

    /** Its image no longer exists, so the stand-in takes its place. */
    @Test
    @Tag("reference")
    void soItIsForThePublishedBundleThatLackedOne() throws IOException {
        Path published = Path.of(
                requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"),
                "cases/missing-permission/amq-streams");
        Path copy = Files.createDirectory(temp.resolve("amq-streams"));
        try (Stream<Path> files = Files.list(published)) {
            for (Path file : files.toList()) {
                Files.writeString(
                        copy.resolve(file.getFileName()),
                        Files.readString(file).replaceAll("image: \\S+clusteroperator\\S+", "image: " + standIn));
            }
        }
        cluster.install("why-amq", copy, Map.of("jolm.dev/convert-removed-apis", "true"));

        awaitDenial("why-amq", "strimzi-cluster-operator");

        grantAndAwaitSuccess("why-amq");
    }

    private static String awaitDenial(String namespace, String account) {
        String said = awaitCause(
                namespace,
                "MissingPermission",
                "ServiceAccount " + namespace + "/" + account + " is not allowed to watch " + DENIED + " in namespace "
                        + namespace);
        assertThat(said)
                .contains(
                        "{apiGroups: [\"kafka.strimzi.io\"], resources: [\"kafkamirrormakers\"], verbs: [\"watch\"]} to the CSV's spec.install.spec.permissions")
                .doesNotContain("Exec Failure");
        PATIENTLY.untilAsserted(() -> assertThat(cluster.why(namespace, "text").out())
                .contains("Exec Failure: HTTP 403, Status: 403 - " + DENIED + " is forbidden"));
        return said;
    }

    private static String awaitCause(String namespace, String reason, String detail) {
        PATIENTLY.untilAsserted(() ->
                assertThat(cluster.ready(namespace)).startsWith(reason + ": ").contains(detail));
        PATIENTLY.untilAsserted(
                () -> assertThat(cluster.why(namespace, "text").out()).contains("Cause: " + reason, detail));
        return cluster.ready(namespace);
    }

    private static void grantAndAwaitSuccess(String namespace) {
        JsonNode manifests = PATIENTLY.until(
                () -> cluster.why(namespace, "json").json().at("/operators/0/cause/manifests"),
                found -> found.size() == 2);
        cluster.kube.apply(BuiltInTypes.ROLE, (ObjectNode) manifests.get(0));
        cluster.kube.apply(BuiltInTypes.ROLE_BINDING, (ObjectNode) manifests.get(1));
        PATIENTLY.untilAsserted(() -> assertThat(cluster.ready(namespace)).doesNotContain("MissingPermission"));

        // Spares the test the rest of the kubelet's back-off.
        cluster.kube.delete(BuiltInTypes.POD, pod(namespace));

        PATIENTLY
                .during(Duration.ofSeconds(5))
                .untilAsserted(() -> assertThat(cluster.ready(namespace)).startsWith("Succeeded"));
        assertThat(cluster.why(namespace, "text").exit()).isZero();
    }

    private static KubeObject pod(String namespace) {
        return cluster.kube.list(BuiltInTypes.POD, ListOptions.in(namespace)).get(0);
    }

    private static int restarts(String namespace) {
        return pod(namespace)
                .json()
                .at("/status/containerStatuses/0/restartCount")
                .asInt();
    }

    private static String csvVersion(String namespace) {
        return cluster.kube
                .list(ClusterServiceVersion.TYPE, ListOptions.in(namespace))
                .get(0)
                .resourceVersion();
    }

    private static Path bundle(Trouble trouble) throws IOException {
        Path bundle = temp.resolve(trouble.namespace());
        Files.writeString(Files.createDirectories(bundle.resolve("metadata")).resolve("annotations.yaml"), """
                annotations:
                  operators.operatorframework.io.bundle.mediatype.v1: registry+v1
                  operators.operatorframework.io.bundle.package.v1: troubled
                  operators.operatorframework.io.bundle.channels.v1: stable
                """);
        Files.writeString(Files.createDirectories(bundle.resolve("manifests")).resolve("csv.yaml"), """
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: troubled.v1.0.0}
                spec:
                  displayName: Troubled
                  version: 1.0.0
                  installModes: [{type: OwnNamespace, supported: true}]
                  install:
                    strategy: deployment
                    spec:
                      permissions:
                      - serviceAccountName: operator
                        rules: [{apiGroups: [kafka.strimzi.io], resources: [kafkamirrormakers], verbs: [get, list]}]
                      deployments:
                      - name: operator
                        spec:
                          selector: {matchLabels: {app: operator}}
                          template:
                            metadata: {labels: {app: operator}}
                            spec:
                              serviceAccountName: operator
                              terminationGracePeriodSeconds: 1
                              volumes: [{name: absent, configMap: {name: absent}}]
                              containers: [{name: manager, image: '%s', command: [sleep, '3600'], %s}]
                """.formatted(
                        standIn, trouble.container.replace("$REGISTRY", cluster.registry)));
        return bundle;
    }
}
