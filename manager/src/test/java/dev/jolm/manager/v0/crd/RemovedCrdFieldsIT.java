package dev.jolm.manager.v0.crd;

import static dev.jolm.manager.testing.CrdVersions.CRD;
import static dev.jolm.manager.testing.CrdVersions.apps;
import static dev.jolm.manager.testing.CrdVersions.createApp;
import static dev.jolm.manager.testing.CrdVersions.release;
import static dev.jolm.manager.testing.CrdVersions.served;
import static dev.jolm.manager.testing.CrdVersions.stored;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An upgrade of a CRD's own package removes fields. */
@ExtendWith(ManagerExtension.class)
class RemovedCrdFieldsIT {
    private static final String FIRST = stored("v1", "size", "backup", "colour", "mode: {type: string, default: fast}");

    @Test
    void aValueThatAUserSetHoldsTheUpgradeUntilItIsApproved(Tenant tenant) {
        TestBundle v2 = upgradeWith(tenant, "{size: big, backup: nightly}", stored("v1", "size"));

        awaitHold(tenant, v2, "App " + tenant.namespace() + "/one", "spec.backup");
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(tenant.get(apps(tenant, "v1"), "one").text("/spec/backup")).isEqualTo("nightly");

        approve(tenant, awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, v2);
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).json().at("/spec").toString())
                .doesNotContain("backup");
    }

    @Test
    void theUpgradeGoesOnByItselfOnceTheValueIsRemoved(Tenant tenant) {
        TestBundle v2 = upgradeWith(tenant, "{size: big, backup: nightly}", stored("v1", "size"));
        awaitHold(tenant, v2, "spec.backup");

        tenant.patch(apps(tenant, "v1"), "one", "spec: {backup: null}");

        awaitReady(tenant, v2);
    }

    @Test
    void anApprovalDoesNotCoverAFieldThatWasSetLater(Tenant tenant) {
        TestBundle v2 = upgradeWith(tenant, "{backup: nightly}", stored("v1", "size"));
        awaitHold(tenant, v2, "spec.backup");
        InstallPlan plan = awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);

        ManagerExtension.stop();
        tenant.patch(apps(tenant, "v1"), "one", "spec: {colour: red}");
        approve(tenant, plan);
        ManagerExtension.restart();

        awaitHold(tenant, v2, "spec.backup", "spec.colour");
        assertThat(tenant.get(apps(tenant, "v1"), "one").text("/spec/colour")).isEqualTo("red");
    }

    @Test
    void anApprovalInOneNamespaceDropsNoValuesOfAnothersOperator(Tenant tenant, Tenant other) {
        TestBundle v2 = upgradeWith(tenant, "{backup: nightly}", stored("v1", "size"));
        awaitHold(tenant, v2, "spec.backup");
        TestCatalog.of(other.ownNamespaceGroup(), v2).subscribe(v2);

        approve(other, awaitPlan(other, v2, InstallPlanPhase.RequiresApproval));

        awaitCondition(
                other, v2, "Ready", "False/UnsafeCrdChange", tenant.namespace() + "/" + v2.packageName() + ".v1.0.0");
        assertThat(tenant.get(apps(tenant, "v1"), "one").text("/spec/backup")).isEqualTo("nightly");

        approve(tenant, awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, v2);
        awaitReady(other, v2);
    }

    @Test
    void defaultsDoNotHoldIt(Tenant tenant) {
        awaitReady(tenant, upgradeWith(tenant, "{size: big}", stored("v1", "size")));
    }

    @Test
    void aNewStorageVersionThatLacksAValueHoldsItToo(Tenant tenant) {
        TestBundle v2 = upgradeWith(tenant, "{backup: nightly}", stored("v2", "size"), served("v1", "size", "backup"));

        awaitHold(tenant, v2, "spec.backup");
    }

    private static TestBundle upgradeWith(Tenant tenant, String spec, String... versions) {
        TestBundle v1 = release(tenant, "app", "1.0.0", FIRST);
        TestBundle v2 = release(tenant, "app", "2.0.0", versions).replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        createApp(tenant, "v1", "one", spec);
        catalog.publish(v1, v2);
        return v2;
    }

    private static void awaitHold(Tenant tenant, TestBundle next, String... fragments) {
        awaitCondition(tenant, next, "UpgradeHeldBack", "True/FieldsInUse");
        awaitCondition(tenant, next, "UpgradeHeldBack", fragments);
    }
}
