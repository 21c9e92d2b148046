package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.PodFault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ApprovalIT {
    private static final String MANUAL = "installPlanApproval: Manual";

    @Test
    void aManualPlanHoldsOnlyItsOwnGroup(Tenant tenant) {
        TestBundle careful = tenant.bundle("careful", "1.0.0").owns("Careful");
        TestBundle eager = tenant.bundle("eager", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), careful, eager);
        catalog.subscribe(tenant, careful, MANUAL);
        catalog.subscribe(eager);

        awaitReady(tenant, eager);
        InstallPlan plan = awaitPlan(tenant, careful, InstallPlanPhase.RequiresApproval);
        Subscription waiting =
                awaitCondition(tenant, careful, "Ready", "False/RequiresApproval", "patch installplan " + plan.name());
        assertThat(waiting.status().state()).isEqualTo("UpgradePending");
        assertThat(waiting.rawCondition("InstallPlanPending").path("reason").asText())
                .isEqualTo("RequiresApproval");
        assertThat(tenant.find(BuiltInTypes.CRD, careful.crdName("Careful"))).isEmpty();

        approve(tenant, plan);
        awaitReady(tenant, careful);
    }

    @Test
    void aWaitingPlanRunsWhenItsSubscriptionTurnsAutomatic(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app);
        catalog.subscribe(tenant, app, MANUAL);
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval);

        catalog.subscribe(tenant, app, "installPlanApproval: Automatic");

        awaitReady(tenant, app);
        assertThat(plans(tenant)).extracting(InstallPlan::uid).containsExactly(plan.uid());
    }

    @Test
    void aPlanThatHasWrittenNothingWaitsWhenItsSubscriptionTurnsManual(Tenant tenant) {
        tenant.apply("{apiVersion: v1, kind: Service, metadata: {name: taken}, spec: {ports: [{port: 1}]}}");
        TestBundle app = tenant.bundle("app", "1.0.0")
                .ships("{apiVersion: v1, kind: Service, metadata: {name: taken}, spec: {ports: [{port: 2}]}}");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app);
        catalog.subscribe(app);
        awaitPlan(tenant, app, InstallPlanPhase.Failed);

        ManagerExtension.stop();
        catalog.subscribe(tenant, app, MANUAL);
        tenant.delete(BuiltInTypes.SERVICE, "taken");
        ManagerExtension.restart();

        awaitCondition(tenant, app, "Ready", "False/RequiresApproval");
        ManagerExtension.settle();
        assertThat(awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval)
                        .spec()
                        .approved())
                .isFalse();
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }

    @Test
    void aStalePlanIsReplacedAndADeletedOneComesBack(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(tenant, v1, MANUAL);
        InstallPlan stale = awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval);

        catalog.publish(v1, v2);
        InstallPlan second = awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);
        tenant.awaitGone(InstallPlan.TYPE, stale.name());

        tenant.delete(InstallPlan.TYPE, second.name());
        InstallPlan third = awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);
        assertThat(third.spec().generation()).isEqualTo(3);
        tenant.eventually(
                Subscription.TYPE,
                v1.packageName(),
                found -> assertThat(found.text("/status/installPlanRef/name")).isEqualTo(third.name()));
    }

    @Test
    void operatorsThatMustMoveTogetherShareOnePlan(Tenant tenant) {
        TestBundle a1 = tenant.bundle("a", "1.0.0");
        TestBundle a2 = tenant.bundle("a", "2.0.0").replaces(a1);
        TestBundle b1 = tenant.bundle("b", "1.0.0").requiresPackage(a1, "<2.0.0");
        TestBundle b2 = tenant.bundle("b", "2.0.0").replaces(b1).requiresPackage(a1, ">=2.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), a1, b1);
        catalog.subscribe(a1);
        catalog.subscribe(b1);
        awaitReady(tenant, b1);
        catalog.publish(a1, a2, b1);
        awaitCondition(tenant, a1, "UpgradeHeldBack", a2.name(), b1.name());

        catalog.subscribe(tenant, b1, MANUAL);
        catalog.publish(a1, a2, b1, b2);

        InstallPlan plan = awaitPlan(tenant, a2, InstallPlanPhase.RequiresApproval);
        assertThat(plan.spec().clusterServiceVersionNames()).containsExactlyInAnyOrder(a2.name(), b2.name());
        approve(tenant, plan);
        awaitReady(tenant, a2);
        awaitReady(tenant, b2);
    }

    @Test
    void aWaitingUpgradeKeepsItsPlanWhileTheRunningReleaseIsUnwell(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2)
                .subscribe(tenant, v1, "{" + MANUAL + ", startingCSV: " + v1.name() + "}");
        approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        InstallPlan plan = awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);

        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.UNREADY);
        awaitCondition(tenant, v1, "Ready", "False/Installing", "is not available");
        ManagerExtension.settle();
        ManagerExtension.sandbox().node().release(tenant.namespace(), v1.packageName());

        awaitReady(tenant, v1);
        assertThat(awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval).uid())
                .isEqualTo(plan.uid());
    }

    @Test
    void aPlanWhoseSubscriptionIsGoneWritesNothing(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(tenant, app, MANUAL);
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval);
        ManagerExtension.stop();
        tenant.patch(InstallPlan.TYPE, plan.name(), "{metadata: {ownerReferences: null}, spec: {approved: true}}");
        tenant.delete(Subscription.TYPE, app.packageName());

        ManagerExtension.restart();

        tenant.eventually(
                InstallPlan.TYPE,
                plan.name(),
                held -> assertThat(held.text("/status/message")).startsWith("no Subscription requests"));
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }
}
