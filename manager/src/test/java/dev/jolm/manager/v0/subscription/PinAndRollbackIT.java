package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.PodFault;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class PinAndRollbackIT {
    private static final String SCHEMA =
            "[{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}]";

    @Test
    void aPinLeadsUpAndDownAndUpAgain(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        TestCatalog.of(tenant, v1, v2, v3).subscribe(v1);
        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1.x");
        tenant.ownNamespaceGroup();
        Subscription pinned = awaitReady(tenant, v1);
        assertThat(VersionPinStatus.of(pinned)).map(VersionPinStatus::newer).contains("3.0.0");
        assertThat(VersionPinStatus.isCurrent(pinned)).isTrue();

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "latest");
        awaitCondition(tenant, v1, "Ready", "False/InvalidPin", "Available versions: 3.0.0, 2.0.0, 1.0.0");
        annotate(tenant, v1, UpgradeAnnotations.VERSION, "<3");
        awaitReady(tenant, v2);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1.0.0");
        awaitCondition(tenant, v1, "RolledBack", "True/Requested: rolled back from " + v2.name() + " to " + v1.name());
        awaitReady(tenant, v1);
        assertThat(image(tenant, v1)).endsWith(":1.0.0");

        annotate(tenant, v1, UpgradeAnnotations.VERSION, null);
        assertThat(history(awaitReady(tenant, v3)))
                .containsExactly(
                        "3.0.0 Installed", "2.0.0 Upgraded", "1.0.0 Upgraded", "2.0.0 RolledBack", "1.0.0 Upgraded");
        assertThat(tenant.list(ClusterServiceVersion.TYPE))
                .extracting(Resource::name)
                .containsExactly(v3.name());
    }

    @Test
    void aRollbackNeedsApprovalAndWritesNothingWhileItWouldDropAField(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App", SCHEMA.formatted("size: {type: integer}"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns(
                        "App",
                        SCHEMA.formatted(
                                "size: {type: integer}, zone: {type: string}, mode: {type: string, default: fast}"));
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(v2);
        awaitReady(tenant, v2);
        tenant.apply(
                "{apiVersion: $NS.example.com/v1, kind: App, metadata: {name: mine}, spec: {size: 1, zone: east}}");
        tenant.patch(Subscription.TYPE, v1.packageName(), "spec: {installPlanApproval: Manual}");

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1");
        awaitCondition(tenant, v1, "RolledBack", "False/RequiresApproval");
        approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        awaitCondition(tenant, v1, "RolledBack", "False/Refused", "risk of data loss", "/mine (spec.zone)");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v1.name())).isEmpty();
        assertThat(tenant.get(v1.api("App"), "mine").text("/spec/zone")).isEqualTo("east");

        tenant.patch(v1.api("App"), "mine", "spec: {zone: null}");
        awaitReady(tenant, v1);
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("App"))
                        .json()
                        .path("spec")
                        .toString())
                .doesNotContain("zone");
    }

    @Test
    void goesBackPastAnUpgradeThatIsStillUnderWay(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 =
                tenant.bundle("app", "3.0.0").replaces(v2).set("/spec/install/spec/deployments/0/name", "stuck");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), "stuck", PodFault.UNREADY);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2, v3).subscribe(tenant, v2, "startingCSV: " + v2.name());
        tenant.awaitCsv(v3.name(), CsvPhase.Installing);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1");

        awaitReady(tenant, v1);
        assertThat(tenant.list(ClusterServiceVersion.TYPE))
                .extracting(Resource::name)
                .containsExactly(v1.name());
        tenant.awaitGone(BuiltInTypes.DEPLOYMENT, "stuck");
    }

    @Test
    void leavesAFailedReleaseAndReturnsToItWhenTheRollbackIsCalledOff(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(v2);
        awaitReady(tenant, v2);
        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.PAST_DEADLINE);
        tenant.awaitCsv(v2.name(), CsvPhase.Failed);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1");
        tenant.awaitCsv(v1.name(), CsvPhase.Failed);
        assertThat(image(tenant, v1)).endsWith(":1.0.0");

        annotate(tenant, v1, UpgradeAnnotations.VERSION, null);
        tenant.awaitGone(ClusterServiceVersion.TYPE, v1.name());
        ManagerExtension.sandbox().node().release(tenant.namespace(), v1.packageName());
        awaitReady(tenant, v2);
        assertThat(image(tenant, v2)).endsWith(":2.0.0");
    }

    @Test
    void returnsFromAnUpgradeThatIsPending(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        tenant.get(OperatorCondition.TYPE, v1.name());
        tenant.patch(
                OperatorCondition.TYPE,
                v1.name(),
                "spec: {overrides: [{type: Upgradeable, status: 'False', reason: Busy, message: busy, lastTransitionTime: '2026-01-01T00:00:00Z'}]}");
        catalog.publish(v1, v2);
        tenant.awaitCsv(v2.name(), CsvPhase.Pending, "OperatorConditionNotUpgradeable");

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1");

        awaitCondition(tenant, v1, "RolledBack", "True/Requested");
        awaitReady(tenant, v1);
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name())).isEmpty();
    }

    @Test
    void anUpgradeThatMissesItsDeadlineIsUndoneAndNotTriedAgain(Tenant tenant) {
        TestBundle v1 = withWebhook(tenant.bundle("app", "1.0.0").owns("App", SCHEMA.formatted("")));
        TestBundle v2 = withWebhook(tenant.bundle("app", "2.0.0")
                        .replaces(v1)
                        .owns("App", SCHEMA.formatted("zone: {type: string}")))
                .set("/spec/install/spec/deployments", deploymentsWithAStuckOne(tenant));
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        annotate(tenant, v1, UpgradeAnnotations.ON_FAILURE, "rollback");
        awaitReady(tenant, v1);
        String deployment =
                tenant.get(BuiltInTypes.DEPLOYMENT, v1.packageName()).uid();
        catalog.publish(v1, v2);
        tenant.awaitCsv(v2.name(), CsvPhase.Installing);

        annotate(tenant, v1, UpgradeAnnotations.DEADLINE, "1s");
        awaitCondition(
                tenant, v1, "RolledBack", "True/UpgradeFailed", v2.name() + " did not succeed before its deadline");
        awaitReady(tenant, v1);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, v1.packageName()).uid()).isEqualTo(deployment);
        assertThat(image(tenant, v1)).endsWith(":1.0.0");
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("App"))
                        .json()
                        .path("spec")
                        .toString())
                .doesNotContain("zone");
        await().untilAsserted(() -> assertThat(ManagerExtension.kube()
                        .list(
                                BuiltInTypes.VALIDATING_WEBHOOKS,
                                ListOptions.ALL.labelled(Labels.OWNER_NAMESPACE + "=" + tenant.namespace())))
                .extracting(webhooks -> webhooks.label(Labels.OWNER).orElseThrow())
                .containsExactly(v1.name()));
        await().untilAsserted(() ->
                assertThat(tenant.eventReasons(v1.packageName())).contains("UpgradeAbandoned", "RolledBack"));

        ManagerExtension.restart();
        annotate(tenant, v1, UpgradeAnnotations.DEADLINE, "soon");
        awaitCondition(tenant, v1, "Ready", "True/Succeeded: " + v1.name(), "\"soon\" is treated as 10m");
        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/ReleaseAbandoned: " + v2.name());

        catalog.publish(v1, v2, v3);
        Subscription mended = awaitReady(tenant, v3);
        assertThat(history(mended))
                .containsExactly("3.0.0 Installed", "1.0.0 Upgraded", "2.0.0 Abandoned", "1.0.0 Upgraded");
        assertThat(mended.annotations()).containsOnlyKeys(UpgradeAnnotations.ON_FAILURE, UpgradeAnnotations.DEADLINE);
    }

    private static TestBundle withWebhook(TestBundle bundle) {
        return bundle.set("/spec/webhookdefinitions", """
                [{type: ValidatingAdmissionWebhook, generateName: $NS.example.com, deploymentName: %s, sideEffects: None,
                  admissionReviewVersions: [v1], rules: [{apiGroups: [$NS.example.com], apiVersions: [v1], operations: [CREATE], resources: [apps]}]}]
                """.formatted(bundle.packageName()));
    }

    private static String deploymentsWithAStuckOne(Tenant tenant) {
        ManagerExtension.sandbox().node().hold(tenant.namespace(), "stuck", PodFault.UNREADY);
        CsvSpec.Deployment usual = tenant.bundle("app", "2.0.0")
                .manifests()
                .csv()
                .spec()
                .deployments()
                .get(0);
        return Json.tree(List.of(usual, new CsvSpec.Deployment("stuck", Map.of(), usual.spec())))
                .toString();
    }

    private static String image(Tenant tenant, TestBundle bundle) {
        return tenant.get(BuiltInTypes.DEPLOYMENT, bundle.packageName()).text("/spec/template/spec/containers/0/image");
    }

    private static List<String> history(Subscription subscription) {
        return ReleaseHistory.of(subscription).releases().stream()
                .map(historyEntry -> historyEntry.version() + " " + historyEntry.outcome())
                .toList();
    }
}
