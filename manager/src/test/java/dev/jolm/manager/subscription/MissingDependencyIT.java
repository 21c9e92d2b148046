package dev.jolm.manager.subscription;

import static dev.jolm.manager.testing.Subscriptions.approve;
import static dev.jolm.manager.testing.Subscriptions.awaitCondition;
import static dev.jolm.manager.testing.Subscriptions.awaitPlan;
import static dev.jolm.manager.testing.Subscriptions.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.Subscription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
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
        Jolm.settle();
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
