package dev.jolm.manager.election;

import static dev.jolm.manager.testing.Subscriptions.awaitReady;
import static dev.jolm.manager.testing.Subscriptions.plans;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.election.Candidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.sandbox.Fault;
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

@ExtendWith(Jolm.class)
class ElectionIT {
    private static final Key LEASE = new Key(Jolm.GLOBAL_NAMESPACE, "jolm");
    private static final Duration SHORT = Duration.ofSeconds(3);

    @AfterEach
    void removeTheLease() {
        Jolm.kube().delete(Types.LEASE, LEASE);
    }

    @Test
    void anUpgradeSurvivesALeaderThatIsCutOffAndComesBack(Tenant tenant, @TempDir Path temp) throws Exception {
        TestBundle first = tenant.bundle("app", "1.0.0").owns("App");
        TestBundle second = tenant.bundle("app", "2.0.0")
                .owns("App")
                .replaces(first)
                .set("/spec/install/spec/deployments/0/name", "next");
        TestBundle third = tenant.bundle("app", "3.0.0").owns("App").replaces(second);
        Jolm.stop();
        try (var link = new Link();
                Kube linked = link.connect(temp);
                Manager a = replica(linked, "a")) {
            await().until(a::isLeading);
            TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), first);
            catalog.subscribe(first);
            awaitReady(tenant, first);
            try (Manager b = replica(Jolm.kube(), "b")) {
                await().until(() -> status(b, "/readyz") == 200);
                Jolm.sandbox().node().hold(tenant.namespace(), "next", Fault.UNREADY);
                catalog.publish(first, second);
                tenant.awaitCsv(second.name(), CsvPhase.Installing);

                link.cut();
                await().until(b::isLeading);

                assertThat(a.isLeading()).isFalse();
                assertThat(List.of(status(a, "/healthz"), status(a, "/readyz"))).containsExactly(200, 503);
                Jolm.sandbox().node().release(tenant.namespace(), "next");
                awaitReady(tenant, second);
            }
            assertThat(holder()).as("released on shutdown").isEmpty();

            link.mend();
            catalog.publish(first, second, third);

            awaitReady(tenant, third);
            assertThat(holder()).isEqualTo("a");
            assertThat(plans(tenant))
                    .flatMap(plan -> plan.spec().clusterServiceVersionNames())
                    .containsExactly(first.name(), second.name(), third.name());
        }
    }

    @Test
    void aStandbyReadsCatalogsAndWritesNothingUntilItLeads(Tenant tenant) throws Exception {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant, app);
        Jolm.stop();
        giveTheLeaseTo("another", 3600);
        catalog.subscribe(tenant.ownNamespaceGroup(), app, "{}");
        Jolm.kube().replaceStatus(CatalogSource.TYPE, tenant.get(CatalogSource.TYPE, "catalog"), Json.object());
        int writes = Jolm.sandbox().audit().writesIn(tenant.namespace()).size();

        try (Kube own = Kube.connect(Jolm.sandbox().managerKubeconfig());
                Manager standby = replica(own, "standby")) {
            await().untilAsserted(() -> assertThat(metrics(standby))
                    .containsPattern("catalog_source_snapshots_total\\{[^}]*\"" + tenant.namespace() + "\""));
            await().during(Duration.ofMillis(500))
                    .until(() ->
                            Jolm.sandbox().audit().writesIn(tenant.namespace()).size() == writes);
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

    private static Manager replica(Kube kube, String identity) {
        return Manager.start(kube, Jolm.settings().withCandidate(new Candidate(identity, SHORT)));
    }

    private static void giveTheLeaseTo(String identity, int seconds) {
        ObjectNode lease = Types.LEASE.newObject(LEASE.namespace(), LEASE.name());
        lease.putObject("spec").put("holderIdentity", identity).put("leaseDurationSeconds", seconds);
        Jolm.kube().apply(Types.LEASE, lease, "test");
    }

    private static String holder() {
        return Jolm.kube().get(Types.LEASE, LEASE).orElseThrow().text("/spec/holderIdentity");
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
