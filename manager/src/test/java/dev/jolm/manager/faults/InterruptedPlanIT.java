package dev.jolm.manager.faults;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.ApiServerTestProxy;
import dev.jolm.testkit.ApiServerTestProxy.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class InterruptedPlanIT {
    @Test
    void aPlanThatKeepsFailingIsReplacedByTheNextUpgrade(Tenant tenant, @TempDir Path directory) throws Exception {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        try (var proxy = new ApiServerTestProxy(
                ManagerExtension.sandbox().managerKubeconfig(),
                (call, route) -> call.target().contains("/installplans/")
                                && call.body().contains("\"Complete\"")
                                && !call.body().contains(v2.name())
                        ? Reply.failure(500, "InternalError")
                        : route.forward(call),
                () -> {})) {
            Path kubeconfig = proxy.writeKubeconfig(directory);
            ManagerExtension.restart(ManagerExtension.settings(), kubeconfig);
            TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());
            tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);
            awaitCondition(tenant, v1, "Ready", "injected InternalError");

            ManagerExtension.moveClock(Duration.ofMinutes(3));
            annotate(tenant, v1, "example.com/wake", "now");

            awaitReady(tenant, v2);
        }
    }

    @Test
    void aPlanWithoutItsStepsKeepsItsApprovalWhileResolutionCannotRun(Tenant tenant, @TempDir Path directory)
            throws Exception {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        var failing = new AtomicBoolean(true);
        try (var proxy = new ApiServerTestProxy(
                ManagerExtension.sandbox().managerKubeconfig(),
                (call, route) -> failing.get() && call.target().matches(".*/installplans/.*/status.*")
                        ? Reply.failure(500, "InternalError")
                        : route.forward(call),
                () -> {})) {
            ManagerExtension.restart(ManagerExtension.settings(), proxy.writeKubeconfig(directory));
            TestCatalog.of(tenant.ownNamespaceGroup(), v1).subscribe(tenant, v1, "installPlanApproval: Manual");
            await().until(() -> !plans(tenant).isEmpty());
            SubscriptionSteps.approve(tenant, plans(tenant).get(0));

            tenant.delete(OperatorGroup.TYPE, "group");
            awaitCondition(tenant, v1, "Ready", "OperatorGroup");
            failing.set(false);
            tenant.ownNamespaceGroup();

            awaitReady(tenant, v1);
        }
    }

    @Test
    void aPlanThatRetriesAfterCreatingItsCsvCompletesBeforeTheNextUpgrade(Tenant tenant, @TempDir Path directory)
            throws Exception {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        var failing = new AtomicBoolean(true);
        try (var proxy = new ApiServerTestProxy(
                ManagerExtension.sandbox().managerKubeconfig(),
                (call, route) -> failing.get()
                                && call.target().contains("/installplans/")
                                && call.body().contains("\"Complete\"")
                        ? Reply.failure(500, "InternalError")
                        : route.forward(call),
                () -> {})) {
            ManagerExtension.restart(ManagerExtension.settings(), proxy.writeKubeconfig(directory));
            TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());
            tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);
            await().untilAsserted(() -> assertThat(plans(tenant))
                    .anySatisfy(plan -> assertThat(plan.status().message()).contains("injected InternalError")));
            ManagerExtension.settle();

            failing.set(false);

            awaitReady(tenant, v2);
            await().untilAsserted(() -> assertThat(plans(tenant))
                    .extracting(plan -> plan.spec().clusterServiceVersionNames() + " "
                            + plan.status().phase())
                    .containsExactly("[" + v1.name() + "] Complete", "[" + v2.name() + "] Complete"));
        }
    }
}
