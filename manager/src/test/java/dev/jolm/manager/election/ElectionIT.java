package dev.jolm.manager.election;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.PodFault;
import dev.jolm.testkit.FaultInjectingTcpRelay;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class ElectionIT {
    private static final ObjectKey LEASE = new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, "jolm");
    private static final Duration SHORT = Duration.ofSeconds(3);

    @AfterEach
    void removeTheLease() {
        ManagerExtension.kube().delete(BuiltInTypes.LEASE, LEASE);
    }

    @Test
    void anUpgradeSurvivesALeaderThatIsCutOffAndComesBack(Tenant tenant, @TempDir Path temp) throws Exception {
        TestBundle first = tenant.bundle("app", "1.0.0").owns("App");
        TestBundle second = tenant.bundle("app", "2.0.0")
                .owns("App")
                .replaces(first)
                .set("/spec/install/spec/deployments/0/name", "next");
        TestBundle third = tenant.bundle("app", "3.0.0").owns("App").replaces(second);
        ManagerExtension.stop();
        try (var link = new FaultInjectingTcpRelay(ManagerExtension.sandbox().managerKubeconfig());
                KubeClient linked = KubeClient.connect(link.writeKubeconfig(temp));
                Manager a = replica(linked, "a")) {
            await().until(a::isLeading);
            TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), first);
            catalog.subscribe(first);
            awaitReady(tenant, first);
            try (Manager b = replica(ManagerExtension.kube(), "b")) {
                await().until(() -> status(b, "/readyz") == 200);
                ManagerExtension.sandbox().node().hold(tenant.namespace(), "next", PodFault.UNREADY);
                catalog.publish(first, second);
                tenant.awaitCsv(second.name(), CsvPhase.Installing);

                link.cut();
                await().until(b::isLeading);

                assertThat(a.isLeading()).isFalse();
                assertThat(List.of(status(a, "/healthz"), status(a, "/readyz"))).containsExactly(200, 503);
                ManagerExtension.sandbox().node().release(tenant.namespace(), "next");
                awaitReady(tenant, second);
            }
            assertThat(holder()).as("released on shutdown").isEmpty();

            link.resume();
            catalog.publish(first, second, third);

            awaitReady(tenant, third);
            assertThat(holder()).isEqualTo("a");
            assertThat(plans(tenant))
                    .flatMap(plan -> plan.spec().clusterServiceVersionNames())
                    .containsExactly(first.name(), second.name(), third.name());
        }
    }

    @Test
    void aLeaderWhoseConnectionsGoSilentKeepsTheLeaseAndCarriesOn(Tenant tenant, @TempDir Path temp) throws Exception {
        TestBundle app = tenant.bundle("app", "1.0.0");
        ManagerExtension.stop();
        try (var link = new FaultInjectingTcpRelay(ManagerExtension.sandbox().managerKubeconfig());
                KubeClient linked = KubeClient.connect(link.writeKubeconfig(temp));
                Manager leader = replica(linked.withTimeout(Duration.ofSeconds(5)), "a")) {
            await().until(leader::isLeading);

            link.silence();
            TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

            awaitReady(tenant, app);
            assertThat(holder()).isEqualTo("a");
            assertThat(plans(tenant)).hasSize(1);
            assertThat(status(leader, "/healthz")).isEqualTo(200);
        }
    }

    @Test
    void aStandbyReadsCatalogsAndWritesNothingUntilItLeads(Tenant tenant) throws Exception {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant, app);
        ManagerExtension.stop();
        giveTheLeaseTo("another", 3600);
        catalog.subscribe(tenant.ownNamespaceGroup(), app, "{}");
        ManagerExtension.kube()
                .replaceStatus(CatalogSource.TYPE, tenant.get(CatalogSource.TYPE, "catalog"), Json.object());
        int writes =
                ManagerExtension.sandbox().audit().writesIn(tenant.namespace()).size();

        try (KubeClient own = KubeClient.connect(ManagerExtension.sandbox().managerKubeconfig());
                Manager standby = replica(own, "standby")) {
            await().untilAsserted(() -> assertThat(metrics(standby))
                    .containsPattern("catalog_source_snapshots_total\\{[^}]*\"" + tenant.namespace() + "\""));
            await().during(Duration.ofMillis(500))
                    .until(() -> ManagerExtension.sandbox()
                                    .audit()
                                    .writesIn(tenant.namespace())
                                    .size()
                            == writes);
            assertThat(metrics(standby)).contains("jolm_leader 0");

            giveTheLeaseTo("", 3600);

            awaitReady(tenant, app);
            tenant.eventually(
                    CatalogSource.TYPE,
                    "catalog",
                    source -> assertThat(source.json().toString()).contains("READY"));
            assertThat(metrics(standby)).contains("jolm_leader 1");
        }
    }

    private static Manager replica(KubeClient kube, String identity) {
        return Manager.start(kube, ManagerExtension.settings().withCandidate(new LeaderCandidate(identity, SHORT)));
    }

    private static void giveTheLeaseTo(String identity, int seconds) {
        ObjectNode lease = BuiltInTypes.LEASE.newObject(LEASE.namespace(), LEASE.name());
        lease.putObject("spec").put("holderIdentity", identity).put("leaseDurationSeconds", seconds);
        ManagerExtension.kube().apply(BuiltInTypes.LEASE, lease, "test");
    }

    private static String holder() {
        return ManagerExtension.kube()
                .get(BuiltInTypes.LEASE, LEASE)
                .orElseThrow()
                .text("/spec/holderIdentity");
    }

    private static int status(Manager manager, String path) throws IOException {
        return open(manager, path).getResponseCode();
    }

    private static String metrics(Manager manager) throws IOException {
        try (InputStream in = open(manager, "/metrics").getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static HttpURLConnection open(Manager manager, String path) throws IOException {
        int port = manager.healthAddress().orElseThrow().getPort();
        return (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
    }
}
