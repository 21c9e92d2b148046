package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.plans;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.PodFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class InstallIT {
    @Test
    void installsAnOperatorWithItsDependencyInOnePlan(Tenant tenant) {
        TestBundle store = tenant.bundle("store", "1.0.0").owns("Store");
        TestBundle app = tenant.bundle("app", "1.0.0").owns("App").requires("Store");
        TestCatalog.of(tenant.ownNamespaceGroup(), store, app).subscribe(app);

        Subscription.Status status = awaitReady(tenant, app).status();
        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.Complete);
        assertThat(plans(tenant)).hasSize(1);
        assertThat(plan.spec().clusterServiceVersionNames()).containsExactly(app.name(), store.name());
        assertThat(plan.status().plan()).extracting(InstallPlan.Step::status).containsOnly("Created");
        assertThat(List.of(
                        status.state(),
                        status.currentCSV(),
                        status.installedCSV(),
                        status.installPlanRef().name(),
                        status.installplan().uuid()))
                .containsExactly("AtLatestKnown", app.name(), app.name(), plan.name(), plan.uid());
        tenant.eventually(Subscription.TYPE, store.packageName() + "-stable-catalog-$NS", generated -> {
            assertThat(generated.annotation("olm.generated-by")).contains(plan.name());
            assertThat(generated.text("/status/installPlanRef/name")).isEqualTo(plan.name());
            assertThat(generated.isTrue("Ready")).isTrue();
        });
    }

    @Test
    void upgradesOneHopAtATimeAndKeepsFivePlans(Tenant tenant) {
        List<TestBundle> releases =
                new ArrayList<>(List.of(tenant.bundle("app", "1.0.0").owns("App")));
        IntStream.rangeClosed(2, 7)
                .forEach(major -> releases.add(
                        tenant.bundle("app", major + ".0.0").owns("App").replaces(releases.get(major - 2))));
        TestCatalog.of(tenant.ownNamespaceGroup(), releases.toArray(TestBundle[]::new))
                .subscribe(
                        tenant,
                        releases.get(0),
                        "startingCSV: " + releases.get(0).name());

        assertThat(awaitReady(tenant, releases.get(6)).status().installPlanGeneration())
                .isEqualTo(7);
        await().untilAsserted(() -> assertThat(plans(tenant))
                .extracting(plan -> plan.spec().generation())
                .containsExactly(3L, 4L, 5L, 6L, 7L));
        assertThat(tenant.list(ClusterServiceVersion.TYPE))
                .extracting(KubeObject::name)
                .containsExactly(releases.get(6).name());
        assertThat(tenant.eventReasons(tenant.namespace())).doesNotContain("ResolutionFailed");
    }

    @Test
    void configAppliesFromTheFirstRollout(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(tenant, app, "config: {nodeSelector: {disk: ssd}}");

        awaitReady(tenant, app);
        KubeObject deployment = tenant.get(BuiltInTypes.DEPLOYMENT, app.packageName());
        assertThat(deployment.text("/spec/template/spec/nodeSelector/disk")).isEqualTo("ssd");
        assertThat(deployment.generation()).isEqualTo(1);
        assertThat(deployment.json().at("/spec/template/metadata/annotations").toString())
                .doesNotContain("jolm.dev");
    }

    @Test
    void aMissingGroupIsNamedAndTheInstallFollowsOnceThereIsOne(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant, app).subscribe(app);

        awaitCondition(tenant, app, "Ready", "False/NoOperatorGroup", "create one OperatorGroup");
        tenant.ownNamespaceGroup();

        awaitReady(tenant, app);
        awaitNoCondition(tenant, app, "ResolutionFailed");
    }

    @Test
    void aFailureIsReportedOnlyOnTheSubscriptionConcerned(Tenant tenant) {
        TestBundle good = tenant.bundle("good", "1.0.0");
        TestBundle bad = tenant.bundle("bad", "1.0.0").requires("Nothing");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), good, bad);
        catalog.subscribe(bad);
        catalog.subscribe(good);

        awaitCondition(tenant, bad, "ResolutionFailed", "True/ConstraintsNotSatisfiable", "Nothing");
        assertThat(awaitReady(tenant, good).isTrue("ResolutionFailed")).isFalse();
    }

    @Test
    void aDeletedCsvIsInstalledAgain(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0").owns("App");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        String first = tenant.get(ClusterServiceVersion.TYPE, app.name()).uid();

        tenant.delete(ClusterServiceVersion.TYPE, app.name());

        tenant.eventually(
                ClusterServiceVersion.TYPE,
                app.name(),
                csv -> assertThat(csv.uid()).isNotEqualTo(first));
        tenant.awaitCsv(app.name(), CsvPhase.Succeeded);
    }

    @Test
    void aMissingDependencyOfAnInstalledOperatorComesBack(Tenant tenant) {
        TestBundle store = tenant.bundle("store", "1.0.0").owns("Store");
        TestBundle app = tenant.bundle("app", "1.0.0").requires("Store");
        TestCatalog.of(tenant.ownNamespaceGroup(), store, app).subscribe(app);
        awaitReady(tenant, app);
        String first = tenant.awaitCsv(store.name(), CsvPhase.Succeeded).uid();

        tenant.delete(Subscription.TYPE, store.packageName() + "-stable-catalog-$NS");
        tenant.delete(ClusterServiceVersion.TYPE, store.name());

        tenant.eventually(
                ClusterServiceVersion.TYPE,
                store.name(),
                csv -> assertThat(csv.uid()).isNotEqualTo(first));
        tenant.eventually(
                Subscription.TYPE,
                store.packageName() + "-stable-catalog-$NS",
                generated -> assertThat(generated.isTrue("Ready")).isTrue());
    }

    @Test
    void aRecreatedSubscriptionAdoptsItsCsv(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        String uid = tenant.get(ClusterServiceVersion.TYPE, v1.name()).uid();

        tenant.delete(Subscription.TYPE, v1.packageName());
        catalog.subscribe(v1);

        assertThat(awaitReady(tenant, v1).status().installedCSV()).isEqualTo(v1.name());
        assertThat(tenant.get(ClusterServiceVersion.TYPE, v1.name()).uid()).isEqualTo(uid);
        catalog.publish(v1, v2);
        awaitReady(tenant, v2);
    }

    @Test
    void aNamespaceRestoredFromBackupLinksUpAtTheSameVersion(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App");
        TestBundle v2 = tenant.bundle("app", "2.0.0").owns("App").replaces(v1);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2)
                .subscribe(tenant, v1, "{installPlanApproval: Manual, startingCSV: " + v1.name() + "}");
        SubscriptionSteps.approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, v1);
        List<KubeObject> backup = List.of(
                tenant.get(ClusterServiceVersion.TYPE, v1.name()), tenant.get(Subscription.TYPE, v1.packageName()));
        SubscriptionSteps.uninstall(tenant, v1);
        tenant.awaitGone(BuiltInTypes.SERVICE_ACCOUNT, v1.packageName());

        for (KubeObject saved : backup) {
            saved.json().without("status").withObject("/metadata").retain("name", "namespace", "labels", "annotations");
            tenant.apply(saved.json());
        }

        assertThat(awaitReady(tenant, v1).status().installedCSV()).isEqualTo(v1.name());
        awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);
    }

    @Test
    void aHeadThatNeedsANewerKubernetesIsHeldBackWithoutItsCrds(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").set("/spec/minKubeVersion", "v1.12");
        TestBundle v2 =
                tenant.bundle("app", "2.0.0").replaces(v1).owns("Future").set("/spec/minKubeVersion", "1.99.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(v1);

        awaitReady(tenant, v1);
        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/KubernetesTooOld", v2.name(), "1.99.0");
        assertThat(tenant.find(BuiltInTypes.CRD, v2.crdName("Future"))).isEmpty();
    }

    @Test
    void aDependencyThatCannotRunHereIsNamedAndOneThatServesAllNamespacesWillDo(Tenant tenant, Tenant elsewhere) {
        TestBundle store = tenant.bundle("store", "1.0.0").owns("Store").modes(InstallMode.AllNamespaces);
        TestBundle app = tenant.bundle("app", "1.0.0").requires("Store").modes(InstallMode.OwnNamespace);
        TestCatalog catalog = new TestCatalog(
                        tenant.ownNamespaceGroup(), ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace())
                .publish(store, app);
        catalog.subscribe(app);
        awaitCondition(tenant, app, "ResolutionFailed", "True/", "AllNamespaces", "OwnNamespace");
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();

        catalog.subscribe(elsewhere.group(), store, "{}");

        awaitReady(tenant, app);
        assertThat(tenant.list(Subscription.TYPE)).hasSize(1);
    }

    @Test
    void aFailForwardGroupMovesPastAFailedRelease(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 =
                tenant.bundle("app", "2.0.0").replaces(v1).set("/spec/install/spec/deployments/0/name", "stuck");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), "stuck", PodFault.PAST_DEADLINE);
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        tenant.ownNamespaceGroup()
                .patch(OperatorGroup.TYPE, "group", "spec: {upgradeStrategy: TechPreviewUnsafeFailForward}");
        TestCatalog catalog = TestCatalog.of(tenant, v1, v2);
        catalog.subscribe(tenant, v1, "startingCSV: " + v1.name());
        awaitCondition(tenant, v1, "Ready", "False/InstallCheckFailed", v2.name());

        catalog.publish(v1, v2, v3);

        awaitReady(tenant, v3);
        await().untilAsserted(() -> assertThat(tenant.list(ClusterServiceVersion.TYPE))
                .extracting(KubeObject::name)
                .containsExactly(v3.name()));
    }

    @Test
    void aRestartOnAHealthyClusterWritesOnlyTheCatalogsStatus(Tenant tenant, Tenant target) {
        TestBundle store = tenant.bundle("store", "1.0.0")
                .owns("Store")
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}")
                .ships(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: {maxUnavailable: 1, typo: 1}}");
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .owns("App")
                .requires("Store")
                .ships(
                        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-reader}, rules: []}");
        TestBundle v2 =
                tenant.bundle("app", "2.0.0").owns("App").requires("Store").replaces(v1);
        TestCatalog.of(tenant.group(target.namespace()), store, v1, v2)
                .subscribe(tenant, v1, "{installPlanApproval: Manual, startingCSV: " + v1.name() + "}");
        SubscriptionSteps.approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval);
        target.awaitCsv(v1.name(), CsvPhase.Succeeded);
        target.awaitCsv(store.name(), CsvPhase.Succeeded);
        ManagerExtension.settle();

        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        await().until(() ->
                audit.requests().stream().anyMatch(request -> request.uri().contains("dryRun")));
        ManagerExtension.settle();

        assertThat(audit.writes())
                .extracting(ManagerAuditLog.Request::resource)
                .containsExactly("catalogsources/status");
    }

    @Test
    void aReleaseThatLongLacksARequirementGivesWayToAMendedOne(Tenant tenant) {
        TestBundle store = tenant.bundle("store", "1.0.0").owns("Store");
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .set(
                        "/spec/customresourcedefinitions/required",
                        "[{name: misspelt.$NS.example.com, version: v1, kind: Store}]");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).requires("Store");
        TestCatalog.of(tenant.ownNamespaceGroup(), store, v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());
        awaitPlan(tenant, v1, InstallPlanPhase.Complete);
        awaitCondition(tenant, v1, "Ready", "False/Installing", "misspelt");

        ManagerExtension.advanceClock(Duration.ofMinutes(6));

        awaitReady(tenant, v2);
    }
}
