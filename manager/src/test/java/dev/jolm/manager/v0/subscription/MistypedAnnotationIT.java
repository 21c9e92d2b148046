package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class MistypedAnnotationIT {
    private static final String TYPO = "jolm.dev/verison";

    @Test
    void aMistypedPinHoldsTheUpgradeUntilItIsRemoved(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);

        annotate(tenant, v1, TYPO, "1.x");
        catalog.publish(v1, v2);

        awaitCondition(tenant, v1, "Ready", "False/UnknownAnnotation", TYPO, UpgradeAnnotations.VERSION);
        ManagerExtension.settle();
        assertThat(plans(tenant)).hasSize(1);
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);

        annotate(tenant, v1, TYPO, null);
        awaitReady(tenant, v2);
    }

    @Test
    void aPlanThatIsApprovedButHasNotStartedIsWithdrawn(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(tenant, app, "installPlanApproval: Manual");
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval);

        ManagerExtension.stop();
        annotate(tenant, app, TYPO, "0.9.x");
        approve(tenant, plan);
        ManagerExtension.restart();

        awaitCondition(tenant, app, "Ready", "False/UnknownAnnotation");
        tenant.awaitGone(InstallPlan.TYPE, plan.name());
        ManagerExtension.settle();
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }

    @Test
    void aMistypedManualWaitsForApproval(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(tenant, app, "installPlanApproval: manual");

        approve(tenant, awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval));

        awaitCondition(tenant, app, "Ready", "True/Succeeded", "\"manual\" is treated as Manual");
    }
}
