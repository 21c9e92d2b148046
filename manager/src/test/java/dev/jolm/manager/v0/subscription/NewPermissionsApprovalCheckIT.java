package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class NewPermissionsApprovalCheckIT {
    private static final String PERMISSIONS = "/spec/install/spec/clusterPermissions";
    private static final String SECRETS =
            "[{serviceAccountName: %s, rules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]}]";

    @Test
    void onlyAnUpgradeThatWidensWaits(Tenant tenant) {
        TestBundle db = tenant.bundle("db", "1.0.0");
        TestBundle v1 = tenant.bundle("app", "1.0.0").set(PERMISSIONS, SECRETS.formatted("old"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).set(PERMISSIONS, SECRETS.formatted("renamed"));
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2).requiresPackage(db, ">=1.0.0");
        TestCatalog.of(tenant, db, v1, v2, v3).subscribe(tenant, v1, "startingCSV: " + v1.name());
        annotate(tenant, v1, UpgradeAnnotations.HOLD_NEW_PERMISSIONS, "true");
        tenant.ownNamespaceGroup();

        awaitCondition(
                tenant,
                v1,
                "UpgradeHeldBack",
                "True/NewPermissions",
                "the new dependency " + db.name() + " gains get on configmaps in namespace " + tenant.namespace());
        awaitReady(tenant, v2);

        approve(tenant, awaitPlan(tenant, v3, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, v3);
    }

    @Test
    void aHoldThatIsSetWhileNoManagerRunsCatchesAPlanThatWasApprovedAutomatically(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .set(PERMISSIONS, SECRETS.formatted("app"))
                .ships(
                        "{apiVersion: v1, kind: Service, metadata: {name: taken}, spec: {clusterIP: None, selector: {a: b}}}");
        tenant.apply("{apiVersion: v1, kind: Service, metadata: {name: taken}, spec: {clusterIP: None}}");
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());
        assertThat(awaitPlan(tenant, v2, InstallPlanPhase.Failed).spec().approved())
                .isTrue();

        ManagerExtension.stop();
        annotate(tenant, v1, UpgradeAnnotations.HOLD_NEW_PERMISSIONS, "true");
        tenant.delete(BuiltInTypes.SERVICE, "taken");
        ManagerExtension.restart();

        assertThat(InstallPlanApprovalHold.of(awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval))
                        .orElseThrow()
                        .permissions())
                .isEqualTo(v2.name() + " gains list on secrets cluster-wide (dangerous: can read Secrets)");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name())).isEmpty();

        annotate(tenant, v1, UpgradeAnnotations.HOLD_NEW_PERMISSIONS, null);
        awaitReady(tenant, v2);
    }

    @Test
    void aMissingDependencyIsNotHiddenByAWaitingUpgrade(Tenant tenant) {
        TestBundle db = tenant.bundle("db", "1.0.0");
        TestBundle v1 = tenant.bundle("app", "1.0.0").requiresPackage(db, ">=1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).requiresPackage(db, ">=1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), db, v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        tenant.patch(Subscription.TYPE, v1.packageName(), "spec: {installPlanApproval: Manual}");
        catalog.publish(db, v1, v2);
        awaitCondition(tenant, v1, "Ready", "True/Succeeded", v2.name() + " awaits approval");

        tenant.delete(ClusterServiceVersion.TYPE, db.name());

        awaitCondition(tenant, v1, "Ready", "False/RequiresApproval", db.name());
        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/AwaitingDependency", v2.name());
    }
}
