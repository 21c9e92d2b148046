package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class SecondSubscriptionIT {
    private static final String GENERATED = "$NS-db-stable-catalog-$NS";
    private static final String ON_DELETE = "{" + Labels.ON_DELETE + ": uninstall}";

    @Test
    void anAdminsSubscriptionTakesOverFromAGeneratedOne(Tenant tenant) {
        TestBundle db1 = tenant.bundle("db", "1.0.0");
        TestBundle db2 = tenant.bundle("db", "2.0.0").replaces(db1);
        TestBundle app = tenant.bundle("app", "1.0.0").requiresPackage(db1, ">=1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app, db1);
        catalog.subscribe(app);
        awaitReady(tenant, app);
        catalog.publish(app, db1, db2);
        awaitReason(tenant, GENERATED, "Succeeded", db2.name());
        String csv = tenant.get(ClusterServiceVersion.TYPE, db2.name()).uid();

        subscribe(tenant, "zz-own", db1, ON_DELETE, "source: misspelt");
        awaitReason(tenant, GENERATED, "Superseded", "zz-own");
        subscribe(tenant, "zz-own", db1, ON_DELETE, "source: catalog, " + level("debug"));

        awaitLevel(tenant, db1, "debug");
        tenant.awaitGone(Subscription.TYPE, GENERATED);
        assertThat(ReleaseHistory.of(awaitReason(tenant, "zz-own", "Succeeded", db2.name()))
                        .releases())
                .extracting(ReleaseHistoryEntry::name)
                .containsExactly(db2.name(), db1.name());
        assertThat(tenant.get(ClusterServiceVersion.TYPE, db2.name()).uid()).isEqualTo(csv);
    }

    @Test
    void aPlanThatHasNotStartedIsJudgedAgainForTheSubscriptionThatTakesOver(Tenant tenant) {
        TestBundle db1 = tenant.bundle("db", "1.0.0");
        TestBundle db2 = tenant.bundle("db", "2.0.0")
                .replaces(db1)
                .set(
                        "/spec/install/spec/permissions/0/rules",
                        "[{apiGroups: [''], resources: [secrets], verbs: [get]}]");
        TestBundle app = tenant.bundle("app", "1.0.0").requiresPackage(db1, ">=1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app, db1);
        catalog.subscribe(tenant, app, "installPlanApproval: Manual");
        approve(tenant, awaitPlan(tenant, app, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, app);
        catalog.publish(app, db1, db2);
        InstallPlan plan = awaitPlan(tenant, db2, InstallPlanPhase.RequiresApproval);

        // As an Automatic plan that the manager has not got to yet.
        ManagerExtension.stop();
        tenant.patch(Subscription.TYPE, app.packageName(), "spec: {installPlanApproval: Automatic}");
        tenant.patch(InstallPlan.TYPE, plan.name(), "spec: {approval: Automatic, approved: true}");
        subscribe(tenant, "own", db1, "{jolm.dev/hold-new-permissions: 'true'}", "source: catalog");
        ManagerExtension.restart();

        tenant.eventually(InstallPlan.TYPE, plan.name(), found -> {
            assertThat(found.owners()).extracting(OwnerReference::name).contains("own", app.packageName());
            assertThat(found.annotation(InstallPlanApprovalHold.ANNOTATION).orElse(""))
                    .contains("secrets");
        });
        ManagerExtension.settle();
        assertThat(tenant.find(ClusterServiceVersion.TYPE, db2.name())).isEmpty();
        approve(tenant, plan);
        awaitReason(tenant, "own", "Succeeded", db2.name());
    }

    @Test
    void aReviewOnOneOfTwoIsNoConflict(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        subscribe(tenant, "another", v1, "{jolm.dev/reviewed: other}", "source: catalog");
        awaitReason(tenant, "another", "Succeeded");

        catalog.publish(v1, v2);

        approve(tenant, awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, v2);
    }

    @Test
    void twoThatConflictBothSaySoAndChangeNothing(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(tenant, v1, level("info"));
        awaitReady(tenant, v1);

        subscribe(tenant, "another", v1, "{}", "source: catalog, " + level("debug"));

        awaitReason(tenant, "another", "ConflictingSubscriptions", "spec.config", v1.packageName());
        awaitCondition(tenant, v1, "Ready", "False/ConflictingSubscriptions", "spec.config", "another");
        catalog.publish(v1, v2);
        ManagerExtension.settle();
        awaitLevel(tenant, v1, "info");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name())).isEmpty();

        tenant.delete(Subscription.TYPE, v1.packageName());
        awaitReason(tenant, "another", "Succeeded", v2.name());
        awaitLevel(tenant, v1, "debug");
    }

    @Test
    void deletingOneOfTwoKeepsTheOperatorAndNothingIsWrittenInALoop(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        tenant.get(Operator.TYPE, app.packageName() + ".$NS");
        String csv = tenant.get(ClusterServiceVersion.TYPE, app.name()).uid();

        subscribe(tenant, "another", app, ON_DELETE, "source: catalog");
        awaitReason(tenant, "another", "Succeeded");
        ManagerExtension.settle();
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.settle();
        assertThat(audit.writesIn(tenant.namespace())).isEmpty();
        assertThat(tenant.get(ClusterServiceVersion.TYPE, app.name()).owners()).isEmpty();

        annotate(tenant, app, Labels.ON_DELETE, Labels.UNINSTALL);
        tenant.eventually(
                ClusterServiceVersion.TYPE,
                app.name(),
                found -> assertThat(found.owners()).hasSize(2));
        tenant.delete(Subscription.TYPE, "another");
        ManagerExtension.settle();
        assertThat(tenant.awaitCsv(app.name(), CsvPhase.Succeeded).uid()).isEqualTo(csv);

        tenant.delete(Subscription.TYPE, app.packageName());
        tenant.awaitGone(Operator.TYPE, app.packageName() + ".$NS");
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
    }

    private static void subscribe(Tenant tenant, String name, TestBundle bundle, String annotations, String spec) {
        tenant.apply("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: Subscription
                metadata: {name: %s, annotations: %s}
                spec: {name: %s, sourceNamespace: $NS, %s}
                """.formatted(name, annotations, bundle.packageName(), spec));
    }

    private static String level(String value) {
        return "config: {env: [{name: LEVEL, value: " + value + "}]}";
    }

    private static void awaitLevel(Tenant tenant, TestBundle bundle, String value) {
        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                bundle.packageName(),
                found -> assertThat(found.json()
                                .at("/spec/template/spec/containers/0/env")
                                .findValuesAsText("value"))
                        .contains(value));
    }

    private static Subscription awaitReason(Tenant tenant, String name, String reason, String... fragments) {
        return Subscription.of(tenant.eventually(Subscription.TYPE, name, found -> {
                    String ready = found.rawCondition("Ready").toString();
                    assertThat(ready).contains("\"" + reason + "\"");
                    assertThat(fragments).allMatch(ready::contains, ready);
                })
                .json());
    }
}
