package dev.jolm.manager.v0.csv;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.PodFault;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Deployments that are scaled through the scale subresource, as by a HorizontalPodAutoscaler or kubectl scale. */
@ExtendWith(ManagerExtension.class)
class ScalingIT {
    private static final String APP = "$NS-app";

    @Test
    void scaledReplicasSurviveUpgradesAndRecreationUntilTheyAreScaledBack(Tenant tenant) {
        TestBundle v1 = install(tenant.ownNamespaceGroup(), release(tenant, 1, 1));
        ManagerExtension.settle();
        var audit = ManagerExtension.sandbox().audit();

        tenant.scale(APP, 3);
        ManagerExtension.settle();
        assertThat(audit.writesIn(tenant.namespace())).isEmpty();

        TestBundle v2 = install(tenant, release(tenant, 2, 2).replaces(v1));
        assertThat(replicas(tenant)).isEqualTo(3);

        String uid = deployment(tenant).uid();
        TestBundle v3 = install(tenant, reselected(release(tenant, 3, 2)).replaces(v2));
        assertThat(deployment(tenant).uid()).isNotEqualTo(uid);
        TestBundle v4 = install(tenant, reselected(release(tenant, 4, 2)).replaces(v3));
        assertThat(replicas(tenant)).isEqualTo(3);

        tenant.scale(APP, 2);
        install(tenant, reselected(release(tenant, 5, 4)).replaces(v4));
        assertThat(replicas(tenant)).isEqualTo(4);
    }

    @Test
    void scaledReplicasSurviveAReleaseThatDeclaresTheSameNumber(Tenant tenant) {
        TestBundle v1 = install(tenant.ownNamespaceGroup(), release(tenant, 1, 1));
        tenant.scale(APP, 2);
        ManagerExtension.settle();

        TestBundle v2 = install(tenant, release(tenant, 2, 2).replaces(v1));
        install(tenant, release(tenant, 3, 1).replaces(v2));

        assertThat(replicas(tenant)).isEqualTo(2);
    }

    @Test
    void aDirectEditOfReplicasIsReverted(Tenant tenant) {
        install(tenant.ownNamespaceGroup(), release(tenant, 1, 2));
        tenant.scale(APP, 3);

        for (int edited : new int[] {5, 0}) {
            tenant.apply("{apiVersion: apps/v1, kind: Deployment, metadata: {name: $NS-app}, spec: {replicas: " + edited
                    + "}}");
            tenant.eventually(
                    BuiltInTypes.DEPLOYMENT,
                    APP,
                    found -> assertThat(found.text("/spec/replicas")).isEqualTo("2"));
        }
    }

    @Test
    void aDeploymentThatWasNeverScaledFollowsItsCsv(Tenant tenant) {
        TestBundle v1 = install(tenant.ownNamespaceGroup(), release(tenant, 1, 0));
        assertThat(tenant.awaitCsv(v1.name(), CsvPhase.Succeeded).status().reason())
                .isEqualTo("InstallSucceeded");

        install(tenant, release(tenant, 2, 2).replaces(v1));

        assertThat(replicas(tenant)).isEqualTo(2);
    }

    @Test
    void anOperatorScaledToZeroSaysSoAndStartsAgainWithoutFailing(Tenant tenant) {
        TestBundle v1 = release(tenant, 1, 2);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1).subscribe(v1);
        awaitReady(tenant, v1);

        tenant.scale(APP, 0);
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded, "ScaledToZero");
        awaitCondition(
                tenant, v1, "Ready", "False/ScaledToZero", "scale deployment " + v1.packageName() + " --replicas=2");

        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.UNREADY);
        tenant.scale(APP, 1);
        tenant.awaitCsv(v1.name(), CsvPhase.Installing, "InstallWaiting");
        ManagerExtension.sandbox().node().release(tenant.namespace(), v1.packageName());
        awaitReady(tenant, v1);
        assertThat(tenant.awaitCsv(v1.name(), CsvPhase.Succeeded, "InstallSucceeded")
                        .status()
                        .conditions())
                .extracting(CsvStatus.Transition::phase)
                .doesNotContain("Failed");
    }

    @Test
    void anUpgradeOfAStoppedOperatorWaitsUntilTheReleaseHasRun(Tenant tenant) {
        TestBundle v1 = release(tenant, 1, 1);
        TestBundle v2 = release(tenant, 2, 1).replaces(v1);
        TestBundle v3 = release(tenant, 3, 1).replaces(v2);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        tenant.scale(APP, 0);
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded, "ScaledToZero");

        catalog.restartWith(v1, v2, v3);
        tenant.awaitCsv(v2.name(), CsvPhase.Installing, "ScaledToZero");
        annotate(tenant, v1, "jolm.dev/upgrade-deadline", "1s");
        annotate(tenant, v1, "jolm.dev/on-failure", "rollback");
        awaitCondition(tenant, v1, "Ready", "False/ScaledToZero", v2.name());
        Instant overdue = Instant.now().plusSeconds(2);
        await().until(() -> Instant.now().isAfter(overdue));
        ManagerExtension.settle();

        assertThat(replicas(tenant)).isZero();
        tenant.awaitCsv(v2.name(), CsvPhase.Installing, "ScaledToZero");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v3.name())).isEmpty();

        annotate(tenant, v1, "jolm.dev/on-failure", "stay");
        tenant.scale(APP, 1);
        awaitReady(tenant, v3);
    }

    private static TestBundle release(Tenant tenant, int major, int replicas) {
        return tenant.bundle("app", major + ".0.0").setInDeployment("/replicas", String.valueOf(replicas));
    }

    private static TestBundle reselected(TestBundle bundle) {
        return bundle.setInDeployment("/selector/matchLabels", "{name: new}")
                .setInDeployment("/template/metadata/labels", "{name: new}");
    }

    private static TestBundle install(Tenant tenant, TestBundle bundle) {
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        return bundle;
    }

    private static KubeObject deployment(Tenant tenant) {
        return tenant.get(BuiltInTypes.DEPLOYMENT, APP);
    }

    private static int replicas(Tenant tenant) {
        return deployment(tenant).json().at("/spec/replicas").asInt(-1);
    }
}
