package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class MissingDependencyIT {
    @Test
    void aMissingDependencyIsApprovedApartFromAnUpgrade(Tenant tenant) {
        TestBundle db = tenant.bundle("db", "1.0.0");
        TestBundle v1 = tenant.bundle("app", "1.0.0").requiresPackage(db, ">=1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).requiresPackage(db, ">=1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), db, v1, v2)
                .subscribe(tenant, v1, "{installPlanApproval: Manual, startingCSV: " + v1.name() + "}");
        approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);

        tenant.delete(Subscription.TYPE, "$NS-db-stable-catalog-$NS");
        ManagerExtension.settle();
        tenant.delete(ClusterServiceVersion.TYPE, db.name());

        awaitCondition(tenant, v1, "Ready", "False/RequiresApproval", db.name());
        InstallPlan repair = awaitPlan(tenant, db, InstallPlanPhase.RequiresApproval);
        assertThat(repair.spec().clusterServiceVersionNames()).containsExactly(db.name());
        approve(tenant, repair);
        awaitReady(tenant, v1);
        assertThat(awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval)
                        .spec()
                        .clusterServiceVersionNames())
                .containsExactly(v2.name());
    }
}
