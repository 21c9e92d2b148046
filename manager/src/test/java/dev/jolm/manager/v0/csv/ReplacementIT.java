package dev.jolm.manager.v0.csv;

import static dev.jolm.api.v0.CsvPhase.Failed;
import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Pending;
import static dev.jolm.api.v0.CsvPhase.Replacing;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static dev.jolm.manager.v0.csv.CsvLifecycleIT.history;
import static dev.jolm.manager.v0.csv.DeploymentIT.install;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.PodFault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ReplacementIT {
    private static final ApiType CSV = ClusterServiceVersion.TYPE;
    private static final String APP = "$NS-app";

    @Test
    void handsOverTheDeploymentAndThenGoes(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1).owns("Widget"));
        String uid = tenant.get(BuiltInTypes.DEPLOYMENT, APP).uid();

        TestBundle v2 = install(tenant, release(tenant, 2).owns("Widget").replaces(v1));

        tenant.awaitGone(CSV, v1.name());
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).uid()).isEqualTo(uid);
        assertRuns(tenant, v2);
        await().untilAsserted(() -> assertThat(tenant.eventReasons(v1.name())).endsWith("BeingReplaced", "Replaced"));
    }

    @Test
    void isKeptInRepairWhileItsSuccessorWaitsAndComesBackWhenThatGoes(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1));
        TestBundle v2 = release(tenant, 2).replaces(v1).requires("Missing");
        tenant.apply(v2.manifests().csv().json());
        tenant.awaitCsv(v1.name(), Replacing, "BeingReplaced");

        tenant.delete(BuiltInTypes.DEPLOYMENT, APP);
        assertRuns(tenant, v1);

        tenant.delete(CSV, v2.name());
        assertThat(history(tenant.awaitCsv(v1.name(), Succeeded)))
                .containsSequence("Replacing/BeingReplaced", "Pending/NeedsReinstall");
    }

    @Test
    void takesItsDeploymentBackFromADeletedSuccessor(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1));
        TestBundle v2 = release(tenant, 2).replaces(v1).set("/spec/install/spec/permissions", "[]");
        tenant.applyByHand(v2.set("/spec/minKubeVersion", "'99.0'"));
        tenant.awaitCsv(v1.name(), Replacing);
        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.UNREADY);
        tenant.applyByHand(v2.set("/spec/minKubeVersion", "'1.0'"));
        tenant.awaitCsv(v2.name(), Installing);
        assertRuns(tenant, v2);

        tenant.delete(CSV, v2.name());
        assertRuns(tenant, v1);
        ManagerExtension.sandbox().node().release(tenant.namespace(), v1.packageName());

        tenant.awaitCsv(v1.name(), Succeeded);
    }

    @Test
    void aChainEndsInItsNewestWithNoneStranded(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1));
        TestBundle v2 = release(tenant, 2).replaces(v1).requires("Missing");
        tenant.applyByHand(v2);
        tenant.awaitCsv(v2.name(), Pending, "RequirementsNotMet");

        TestBundle v3 = install(tenant, release(tenant, 3).replaces(v2));

        tenant.awaitGone(CSV, v1.name());
        tenant.awaitGone(CSV, v2.name());
        assertRuns(tenant, v3);
    }

    @Test
    void oneThatBrokeAfterSucceedingGivesWayOnlyIfItsGroupFailsForward(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1));
        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.PAST_DEADLINE);
        tenant.awaitCsv(v1.name(), Failed, "InstallCheckFailed");
        TestBundle v2 = release(tenant, 2)
                .replaces(v1)
                .set("/spec/install/spec/permissions", "[]")
                .set("/spec/install/spec/deployments/0/name", "next");
        tenant.applyByHand(v2);
        assertThat(tenant.awaitCsv(v2.name(), Pending).status().message())
                .contains("waiting for " + v1.name(), "TechPreviewUnsafeFailForward");

        tenant.patch(OperatorGroup.TYPE, "group", "{spec: {upgradeStrategy: TechPreviewUnsafeFailForward}}");

        tenant.awaitCsv(v2.name(), Succeeded);
        tenant.awaitGone(BuiltInTypes.DEPLOYMENT, APP);
    }

    @Test
    void anUpgradeThatRetiresACrdVersionIsNotBlockedByTheReleaseThatItBreaks(Tenant tenant) {
        String schema = "schema: {openAPIV3Schema: {type: object}}";
        TestBundle v1 = install(tenant, release(tenant, 1).owns("Widget"));
        TestBundle v2 = release(tenant, 2)
                .replaces(v1)
                .set("/spec/install/spec/permissions", "[]")
                .owns(
                        "Widget",
                        "[{name: v2, served: true, storage: true, %s}, {name: v1, served: false, storage: false, %s}]"
                                .formatted(schema, schema));
        tenant.apply(v2.manifests().others().get(0).json());
        tenant.awaitCsv(v1.name(), Pending, "RequirementsNotMet");

        install(tenant, v2);

        tenant.awaitGone(CSV, v1.name());
    }

    @Test
    void waitsUntilTheOperatorIsUpgradeable(Tenant tenant) {
        TestBundle v1 = install(tenant, release(tenant, 1));
        TestBundle v2 = release(tenant, 2).replaces(v1);
        String condition =
                "{apiVersion: operators.coreos.com/v2, kind: OperatorCondition, metadata: {name: %s}, spec: {conditions: [{type: Upgradeable, status: '%s', reason: Migrating, message: moving data, lastTransitionTime: '2026-01-01T00:00:00Z'}]}}";
        tenant.apply(condition.formatted(v1.name(), "False"));
        ManagerExtension.settle();
        tenant.applyByHand(v2);
        assertThat(tenant.awaitCsv(v2.name(), Pending, "OperatorConditionNotUpgradeable")
                        .status()
                        .message())
                .contains("moving data");
        assertRuns(tenant, v1);

        tenant.apply(condition.formatted(v1.name(), "True"));

        tenant.awaitCsv(v2.name(), Succeeded);
    }

    private static TestBundle release(Tenant tenant, int major) {
        return tenant.bundle("app", major + ".0.0");
    }

    private static void assertRuns(Tenant tenant, TestBundle bundle) {
        tenant.eventually(BuiltInTypes.DEPLOYMENT, APP, deployment -> {
            assertThat(deployment.text("/spec/template/spec/containers/0/image"))
                    .endsWith(bundle.version());
            assertThat(deployment.owners()).extracting(OwnerReference::name).containsExactly(bundle.name());
        });
    }
}
