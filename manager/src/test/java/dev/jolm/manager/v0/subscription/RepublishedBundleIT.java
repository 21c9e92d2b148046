package dev.jolm.manager.v0.subscription;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(ManagerExtension.class)
class RepublishedBundleIT {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReviewNeitherHoldsNorEndsWithTheRollbackOfAFailedUpgrade(boolean listsTheFirstRelease, Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .set(
                        "/spec/apiservicedefinitions/owned",
                        "[{name: gadgets, group: api.$NS.example.com, version: v1, kind: Gadget, deploymentName: $NS-app, containerPort: 443}]");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2);
        catalog.subscribe(tenant, v1, "installPlanApproval: Manual\nstartingCSV: " + v1.name());
        InstallPlan first = awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval);
        approve(tenant, first);
        String fingerprint = awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval)
                .annotation(InstallPlanFingerprint.ANNOTATION)
                .orElseThrow();
        String before = first.annotation(InstallPlanFingerprint.ANNOTATION).orElseThrow();
        String review = (listsTheFirstRelease ? before + "," : "") + fingerprint + ",later";

        tenant.patch(Subscription.TYPE, v1.packageName(), """
                metadata: {annotations: {jolm.dev/reviewed: "%s", jolm.dev/on-failure: rollback, jolm.dev/upgrade-deadline: 1s}}
                spec: {installPlanApproval: Automatic}
                """.formatted(review));

        tenant.eventually(
                Subscription.TYPE,
                v1.packageName(),
                found -> assertThat(ReleaseHistory.abandoned(Subscription.of(found.json())))
                        .hasSize(1));
        tenant.awaitGone(ClusterServiceVersion.TYPE, v2.name());
        awaitReady(tenant, v1);

        // It has the place of the last reviewed plan, and other content.
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        catalog.restartWith(v1, v2, v3);
        InstallPlan held = awaitPlan(tenant, v3, InstallPlanPhase.RequiresApproval);
        assertThat(held.annotation(ReviewedPlanFingerprints.DIFFERS)).contains(review);

        approve(tenant, held);
        tenant.eventually(
                Subscription.TYPE,
                v1.packageName(),
                found -> assertThat(found.annotation(ReviewedPlanFingerprints.ANNOTATION))
                        .isEmpty());

        // The same review again is a new one, which the plans before it do not end.
        ManagerExtension.settle();
        annotate(tenant, v1, ReviewedPlanFingerprints.ANNOTATION, review);
        ManagerExtension.settle();
        assertThat(awaitReady(tenant, v3).annotation(ReviewedPlanFingerprints.ANNOTATION))
                .isPresent();
    }

    @Test
    void aPatchApprovesOnlyTheContentThatItsPlanListed(Tenant tenant) {
        TestBundle listed = tenant.bundle("app", "1.0.0");
        TestBundle republished =
                tenant.bundle("app", "1.0.0").ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), listed);
        catalog.subscribe(tenant, listed, "installPlanApproval: Manual");
        InstallPlan plan = awaitPlan(tenant, listed, InstallPlanPhase.RequiresApproval);

        ManagerExtension.stop();
        catalog.restartWith(republished);
        approve(tenant, plan);
        ManagerExtension.restart();

        tenant.awaitGone(InstallPlan.TYPE, plan.name());
        assertThat(awaitPlan(tenant, republished, InstallPlanPhase.RequiresApproval)
                        .status()
                        .plan())
                .anyMatch(step -> step.resource().name().equals("extra"));
        assertThat(tenant.find(ClusterServiceVersion.TYPE, listed.name())).isEmpty();
    }
}
