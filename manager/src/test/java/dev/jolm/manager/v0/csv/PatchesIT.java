package dev.jolm.manager.v0.csv;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class PatchesIT {
    private static final String CONTAINER = "/spec/template/spec/containers/0";

    @Test
    void patchesApplyFromTheFirstRolloutAndOneThatNoLongerFitsHoldsTheUpgrade(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 = tenant.bundle("app", "3.0.0")
                .replaces(v2)
                .setInDeployment("/template/spec/containers", "[{name: operator, image: 'example.invalid/app:3'}]");
        TestCatalog catalog = TestCatalog.of(tenant, v1);
        catalog.subscribe(v1);
        annotate(tenant, v1, UpgradeAnnotations.PATCHES, patch("manager", "args: [--fast]"));
        tenant.ownNamespaceGroup();
        awaitReady(tenant, v1);
        assertThat(deployment(tenant, v1).generation()).isEqualTo(1);
        assertThat(deployment(tenant, v1).text(CONTAINER + "/args/0")).isEqualTo("--fast");

        catalog.publish(v1, v2, v3);
        awaitCondition(
                tenant,
                v1,
                "Ready",
                "False/InvalidPatch",
                "for " + v3.name(),
                "patch 1",
                "no container \"manager\"",
                "one of operator");
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v3.name())).isEmpty();
        assertThat(deployment(tenant, v1).json().at(CONTAINER).toString()).contains(":2.0.0", "--fast");

        annotate(tenant, v1, UpgradeAnnotations.PATCHES, patch("operator", "args: [--faster]"));
        awaitReady(tenant, v3);
        assertThat(deployment(tenant, v1).json().at(CONTAINER).toString()).contains("app:3", "--faster");
    }

    @Test
    void aPatchThatComesWithANewPinWaitsForThatRelease(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "2.0.0");
        annotate(tenant, v1, UpgradeAnnotations.PATCHES, patch("manager", "args: [--only-in-2]"));
        awaitCondition(tenant, v1, UpgradeAnnotations.PATCHES, "--only-in-2");
        ManagerExtension.settle();

        assertThat(deployment(tenant, v1).generation()).isEqualTo(1);
        catalog.publish(v1, v2);
        awaitReady(tenant, v2);
        assertThat(deployment(tenant, v1).text(CONTAINER + "/args/0")).isEqualTo("--only-in-2");
    }

    @Test
    void aBadEditIsReportedAndTheOperatorIsStillRepairedWithItsLastGoodSettings(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        annotate(tenant, app, UpgradeAnnotations.PATCHES, patch("manager", "args: [--fast]"));
        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                app.packageName(),
                found -> assertThat(found.text(CONTAINER + "/args/0")).isEqualTo("--fast"));
        ManagerExtension.settle();
        long generation = deployment(tenant, app).generation();

        Map.of(
                        "replicas: 2",
                        "is not a list",
                        patch("manager", "securityContext: {privileged: true}"),
                        "securityContext.privileged",
                        patch("manager", "resources: {limits: {memory: lots}}"),
                        "quantities must match",
                        patch("manager", "args: --fast"),
                        "expected list",
                        patch("manager", "resources: {limit: {memory: 1Gi}}"),
                        "resources.limit",
                        patch("manager", "volumeMounts: [{name: absent, mountPath: /a}]"),
                        "Not found: \"absent\"")
                .forEach((bad, cause) -> {
                    annotate(tenant, app, UpgradeAnnotations.PATCHES, bad);
                    awaitCondition(tenant, app, "Ready", "False/InvalidPatch", cause, "previous settings");
                });
        assertThat(deployment(tenant, app).generation()).isEqualTo(generation);

        tenant.delete(BuiltInTypes.DEPLOYMENT, app.packageName());
        assertThat(deployment(tenant, app).text(CONTAINER + "/args/0")).isEqualTo("--fast");

        annotate(tenant, app, UpgradeAnnotations.PATCHES, null);
        awaitNoCondition(tenant, app, UpgradeAnnotations.PATCHES);
        awaitReady(tenant, app);
        assertThat(deployment(tenant, app).json().at(CONTAINER).has("args")).isFalse();
    }

    @Test
    void aSubscriptionsRewritesComeBeforeTheClusters(Tenant tenant) {
        ManagerExtension.restart(ManagerExtension.settings()
                .withImageRewrites(
                        ImageRewrites.parse("example.invalid=all.invalid/m,tools.invalid=all.invalid/t", "test")));
        TestBundle app = tenant.bundle("app", "1.0.0")
                .setInDeployment(
                        "/template/spec/containers",
                        "[{name: manager, image: 'example.invalid/app:1', env: [{name: RELATED_IMAGE_DB, value: 'tools.invalid/db:2'}]}]");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        awaitReady(tenant, app);
        assertThat(deployment(tenant, app).json().at(CONTAINER).toString())
                .contains("all.invalid/m/app:1", "all.invalid/t/db:2");

        annotate(tenant, app, UpgradeAnnotations.IMAGE_REWRITES, "example.invalid");
        awaitCondition(tenant, app, "Ready", "False/InvalidImageRewrite", "PREFIX=REPLACEMENT");
        annotate(tenant, app, UpgradeAnnotations.IMAGE_REWRITES, "example.invalid=own.invalid");
        awaitReady(tenant, app);
        assertThat(deployment(tenant, app).json().at(CONTAINER).toString())
                .contains("own.invalid/app:1", "all.invalid/t/db:2");
    }

    private static String patch(String container, String fields) {
        return "[{target: {kind: Deployment}, patch: {spec: {template: {spec: {containers: [{name: %s, %s}]}}}}}]"
                .formatted(container, fields);
    }

    private static KubeObject deployment(Tenant tenant, TestBundle bundle) {
        return tenant.get(BuiltInTypes.DEPLOYMENT, bundle.packageName());
    }
}
