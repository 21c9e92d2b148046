package dev.jolm.cli.takeover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.cli.CommandResult;
import dev.jolm.engine.upstream.DeploymentAdoptionPolicy;
import dev.jolm.kube.ListOptions;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes over what upstream OLM left on a real cluster. */
@Tag("reference")
class RecordedStateIT {
    private static final String WAITING_PLAN = "careful/install-prhfk";
    private static final String TOPOLOGY = "rabbitmq-messaging-topology-operator";
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final AtomicInteger pulls = new AtomicInteger();
    private UpstreamCluster cluster;

    @Test
    void nothingRestartsAndTheWaitingPlanCompletes(@TempDir Path cache) throws IOException {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
        HttpServer registry = emptyRegistry();
        var state = new RestoredState("127.0.0.1:" + registry.getAddress().getPort());
        try (var catalog = GrpcCatalogServer.start(state.catalog(), LOOPBACK);
                var restored = new UpstreamCluster(cache)) {
            cluster = restored;
            state.load(cluster.kube, catalog.address());
            cluster.addControllers();
            whyReadsUpstreamsStatuses();
            Map<String, Object> before = untouchables();
            Map<String, Object> upstreamsOwn = comparedByUpstream();
            String plan = cluster.get(InstallPlan.TYPE, WAITING_PLAN).uid();

            takeOver();
            assertThat(untouchables()).isEqualTo(before);
            cluster.startManager();
            cluster.settle();
            assertThat(untouchables()).isEqualTo(before);

            approve(plan);
            handBack(upstreamsOwn);
            heals();
            leavesNothingBehind();
            assertThat(pulls).hasValue(0);
        } finally {
            registry.stop(0);
        }
    }

    private void whyReadsUpstreamsStatuses() {
        await().untilAsserted(() -> assertThat(cluster.jolm("why", "-A").out())
                .contains(
                        "team/etcd is healthy",
                        "operators/" + TOPOLOGY + " is healthy",
                        "operators/rabbitmq-cluster-operator-stable-yardstick-olm is healthy",
                        "careful/flux-operator is not healthy",
                        "Cause: RequiresApproval"));
    }

    private void takeOver() {
        cluster.startManager();
        CommandResult result = cluster.setup("--take-over", "--yes");
        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.out())
                .contains(
                        "olm/yardstick read: 4 packages",
                        "team/etcdoperator.v0.9.4",
                        "careful/flux-operator.v0.58.1 still waits for approval of InstallPlan install-prhfk");
        Stream.of("team/etcd", "operators/" + TOPOLOGY).forEach(this::awaitReady);
        cluster.settle();
        assertThat(cluster.kube.list(BuiltInTypes.DEPLOYMENT, ListOptions.ALL.labelled(Labels.MANAGED)))
                .hasSize(3)
                .allMatch(deployment -> deployment
                        .annotation(DeploymentAdoptionPolicy.ANNOTATION)
                        .isPresent());
        assertThat(cluster.kube.list(BuiltInTypes.ROLE, ListOptions.in("olm")))
                .as("the unpack jobs' roles")
                .isEmpty();
    }

    private void approve(String uid) {
        cluster.patch(InstallPlan.TYPE, WAITING_PLAN, "spec: {approved: true}");
        awaitReady("careful/flux-operator");
        await().untilAsserted(() -> assertThat(cluster.kube.list(InstallPlan.TYPE, ListOptions.in("careful")))
                .singleElement()
                .matches(plan ->
                        plan.uid().equals(uid) && plan.text("/status/phase").equals(InstallPlanPhase.Complete.name())));
    }

    /** With upstream's real CRDs, and then over to jolm again. */
    private void handBack(Map<String, Object> upstreamsOwn) throws IOException {
        cluster.settle();
        cluster.stopManager();
        Map<String, String> rollouts = cluster.rollouts();
        assertThat(comparedByUpstream().entrySet().containsAll(upstreamsOwn.entrySet()))
                .isFalse();
        List<Object> command =
                new ArrayList<>(List.of("hand-back", "--yes", "-ojson", "-f", cluster.manifests("v0.46.0")));
        try (Stream<Path> crds = Files.list(Path.of(System.getenv("JOLM_REFERENCE_DATA"), "reference", "crds"))) {
            crds.forEach(crd -> command.add("-f" + crd));
        }

        KubeObject mistyped = cluster.write(ClusterServiceVersion.TYPE, "kubectl", """
                metadata: {name: mistyped, namespace: team}
                spec:
                  displayName: Mistyped
                  install:
                    strategy: deployment
                    spec:
                      deployments:
                        - name: a
                          spec:
                            selector: {}
                            template:
                              metadata: {annotations: {scrape: true}}
                              spec: {containers: [{name: a, env: [{name: A, value: 1}]}]}
                """);
        cluster.jolm(command.toArray()).assertRefused("team/mistyped", "/containers/0/env/0/value", "scrape");
        cluster.kube.delete(ClusterServiceVersion.TYPE, mistyped);

        CommandResult result = cluster.jolm(command.toArray());

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.json().get("notes")).isEmpty();
        assertThat(comparedByUpstream()).containsAllEntriesOf(upstreamsOwn);
        assertThat(cluster.rollouts()).isEqualTo(rollouts);

        cluster.startManager();
        assertThat(cluster.setup("--take-over", "--yes").exit()).isZero();
        cluster.settle();
        assertThat(cluster.rollouts()).isEqualTo(rollouts);
    }

    /** The other two Deployments' hashes cover certificates, which the recording lacks. */
    private Map<String, Object> comparedByUpstream() {
        Map<String, Object> parts = new TreeMap<>();
        parts.put(
                "etcd",
                cluster.get(BuiltInTypes.DEPLOYMENT, "team/etcd-operator").labels());
        Stream.of(BuiltInTypes.VALIDATING_WEBHOOKS, BuiltInTypes.MUTATING_WEBHOOKS)
                .flatMap(type -> cluster.kube.list(type, ListOptions.ALL).stream())
                .forEach(webhook -> parts.put(webhook.describe(), webhook.labels()));
        cluster.kube
                .list(ClusterServiceVersion.TYPE, ListOptions.ALL.labelled("!" + Labels.COPIED_FROM))
                .forEach(csv -> parts.put(csv.describe(), csv.annotations()));
        return parts;
    }

    private void heals() {
        KubeObject role = cluster.kube
                .list(BuiltInTypes.ROLE, ListOptions.in("team").labelled(Labels.OWNER))
                .get(0);
        cluster.kube.delete(BuiltInTypes.ROLE, role);
        assertThat(cluster.get(BuiltInTypes.ROLE, role.key().toString()).json().get("rules"))
                .isEqualTo(role.json().get("rules"));
    }

    private void leavesNothingBehind() {
        cluster.kube.delete(Subscription.TYPE, new ObjectKey("operators", TOPOLOGY));
        cluster.settle();
        cluster.kube.delete(ClusterServiceVersion.TYPE, new ObjectKey("operators", TOPOLOGY + ".v1.19.3"));
        await().untilAsserted(() -> assertThat(Stream.of(
                                BuiltInTypes.DEPLOYMENT,
                                BuiltInTypes.SERVICE,
                                BuiltInTypes.SECRET,
                                BuiltInTypes.SERVICE_ACCOUNT,
                                BuiltInTypes.ROLE,
                                BuiltInTypes.ROLE_BINDING,
                                BuiltInTypes.CLUSTER_ROLE,
                                BuiltInTypes.CLUSTER_ROLE_BINDING,
                                BuiltInTypes.VALIDATING_WEBHOOKS,
                                ClusterServiceVersion.TYPE,
                                OperatorCondition.TYPE)
                        .flatMap(type -> cluster.kube.list(type, ListOptions.ALL.onlyMetadata()).stream())
                        .filter(object -> (object.name() + object.label(Labels.OWNER)).contains("messaging-topolo"))
                        .map(Resource::describe))
                .isEmpty());
    }

    private void awaitReady(String subscription) {
        await().untilAsserted(() -> assertThat(cluster.get(Subscription.TYPE, subscription)
                        .rawCondition("Ready")
                        .toString())
                .contains("\"True\""));
    }

    /** Pod templates, certificates, the CAs that webhooks trust, and the way that each CSV has come. */
    private Map<String, Object> untouchables() {
        Map<String, Object> parts = new TreeMap<>();
        Map.of(
                        BuiltInTypes.DEPLOYMENT,
                        "/spec",
                        BuiltInTypes.SECRET,
                        "/data",
                        BuiltInTypes.VALIDATING_WEBHOOKS,
                        "/webhooks/0/clientConfig",
                        BuiltInTypes.MUTATING_WEBHOOKS,
                        "/webhooks/0/clientConfig",
                        ClusterServiceVersion.TYPE,
                        "/status/conditions")
                .forEach((type, pointer) -> cluster.kube
                        .list(type, ListOptions.ALL.labelled(Labels.MANAGED + ",!" + Labels.COPIED_FROM))
                        .forEach(object -> parts.put(
                                object.describe() + " " + object.uid(),
                                object.json().at(pointer))));
        assertThat(parts).hasSize(3 + 2 + 14 + 1 + 3);
        return parts;
    }

    private HttpServer emptyRegistry() throws IOException {
        HttpServer server = HttpServer.create(LOOPBACK, 0);
        server.createContext("/", exchange -> {
            pulls.incrementAndGet();
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });
        server.start();
        return server;
    }
}
