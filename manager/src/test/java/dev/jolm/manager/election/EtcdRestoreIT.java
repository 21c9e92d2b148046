package dev.jolm.manager.election;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.EtcdSnapshot;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.testkit.ApiServerTestProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class EtcdRestoreIT {
    private final Sandbox sandbox = ManagerExtension.sandbox();
    private final AtomicBoolean restoring = new AtomicBoolean();
    private final AtomicBoolean csvsListed = new AtomicBoolean();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    @Test
    void aRestoredOperatorIsLeftAloneAndALostOneCanBeInstalledAgain(Tenant tenant, @TempDir Path temp)
            throws Exception {
        TestBundle restored = tenant.bundle("restored", "1.0.0").owns("Restored");
        TestBundle lost = tenant.bundle("lost", "1.0.0").owns("Lost");
        try (var proxy = new ApiServerTestProxy(sandbox.managerKubeconfig(), this::holdBackSomeLists, () -> {})) {
            ManagerExtension.restart(ManagerExtension.settings(), proxy.writeKubeconfig(temp));
            TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), restored, lost);
            catalog.subscribe(restored);
            awaitReady(tenant, restored);
            ManagerExtension.settle();
            var before = tenant.get(ClusterServiceVersion.TYPE, restored.name());
            try (EtcdSnapshot snapshot = sandbox.snapshotEtcd()) {
                uninstall(tenant, restored);
                tenant.awaitGone(BuiltInTypes.DEPLOYMENT, restored.packageName());
                catalog.subscribe(lost);
                awaitReady(tenant, lost);
                ManagerExtension.settle();
                restoring.set(true);
                sandbox.restoreEtcd(snapshot);
            }
            ManagerAuditLog audit = sandbox.audit();

            await().until(csvsListed::get);
            await().during(Duration.ofSeconds(1)).until(() -> audit.writes().isEmpty());
            released.complete(null);
            ManagerExtension.settle();

            assertThat(audit.writesIn(tenant.namespace()))
                    .filteredOn(write -> !write.resource().startsWith("catalogsources"))
                    .isEmpty();
            assertThat(tenant.get(ClusterServiceVersion.TYPE, restored.name())).isEqualTo(before);
            assertThat(tenant.find(ClusterServiceVersion.TYPE, lost.name())).isEmpty();

            catalog.subscribe(lost);
            awaitReady(tenant, lost);
            assertThat(plans(tenant))
                    .flatMap(plan -> plan.spec().clusterServiceVersionNames())
                    .containsExactlyInAnyOrder(restored.name(), lost.name());
            tenant.delete(BuiltInTypes.DEPLOYMENT, restored.packageName());
            tenant.get(BuiltInTypes.DEPLOYMENT, restored.packageName());
            tenant.awaitCsv(restored.name(), CsvPhase.Succeeded);
        } finally {
            released.complete(null);
        }
    }

    @Test
    void anInstallPlanThatGoesBackToInstallingIsFinishedAgain(Tenant tenant) throws Exception {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        ManagerExtension.stop();
        InstallPlan plan = plans(tenant).get(0);
        ObjectNode unfinished =
                plan.json().withObjectProperty("status").deepCopy().put("phase", "Installing");
        unfinished.withArray("plan").forEach(step -> ((ObjectNode) step).put("status", "Unknown"));
        ManagerExtension.kube().replaceStatus(InstallPlan.TYPE, plan, unfinished);

        try (EtcdSnapshot snapshot = sandbox.snapshotEtcd()) {
            ManagerExtension.restart();
            await().until(() -> plans(tenant).get(0).isComplete());
            ManagerExtension.settle();
            sandbox.restoreEtcd(snapshot);
        }

        await().ignoreException(ApiException.class)
                .until(() -> plans(tenant).get(0).isComplete());
    }

    /** The manager sees the restored CSV while it still believes that its Deployment and ServiceAccount are gone. */
    private ApiServerTestProxy.Reply holdBackSomeLists(ApiServerTestProxy.Call call, ApiServerTestProxy proxy)
            throws IOException, InterruptedException {
        if (restoring.get() && call.target().matches(".*/v1/(deployments|serviceaccounts)\\?.*")) {
            released.join();
        }
        ApiServerTestProxy.Reply reply = proxy.forward(call);
        if (restoring.get() && reply.body().contains("\"kind\":\"ClusterServiceVersionList\"")) {
            csvsListed.set(true);
        }
        return reply;
    }
}
