package dev.jolm.manager.v0.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.upstream.DeploymentAdoptionPolicy;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SignedContent;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.registry.oci.RegistryMirror;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class AdoptionIT {
    private static final String APP = "$NS-app";
    private static final String CONTAINER = "/spec/template/spec/containers/0";
    private static final String MANUAL = "{installPlanApproval: Manual}";

    @Test
    void anOperatorHealsButItsDeploymentStaysAsFoundUntilItsConfigChanges(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = stopManagerWith(tenant, List.of(app), app);
        catalog.subscribe(app);
        new UpstreamInstall(tenant)
                .install(app, deployment -> deployment.withObject(CONTAINER).put("image", "example.invalid/hot-fix"));
        JsonNode found = tenant.get(BuiltInTypes.DEPLOYMENT, APP).json().get("spec");

        for (int start = 0; start < 2; start++) {
            ManagerExtension.restart();
            SubscriptionSteps.awaitReady(tenant, app);
            tenant.eventually(
                    BuiltInTypes.DEPLOYMENT,
                    APP,
                    adopted -> assertThat(adopted.annotations()).containsKey(DeploymentAdoptionPolicy.ANNOTATION));
            ManagerExtension.settle();
            assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).json().get("spec"))
                    .isEqualTo(found);
        }

        tenant.patch(Subscription.TYPE, APP, "spec: {config: {env: [{name: LEVEL, value: debug}]}}");
        tenant.eventually(BuiltInTypes.DEPLOYMENT, APP, changed -> {
            assertThat(changed.json().at(CONTAINER).toString())
                    .contains("LEVEL")
                    .doesNotContain("hot-fix");
            assertThat(changed.annotations()).doesNotContainKey(DeploymentAdoptionPolicy.ANNOTATION);
        });
        ManagerExtension.settle();
        assertThat(tenant.awaitCsv(app.name(), CsvPhase.Succeeded)
                        .json()
                        .at("/status/conditions")
                        .findValuesAsText("phase"))
                .doesNotContain("Failed");

        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, APP);
        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, APP);
    }

    @Test
    void underASignaturePolicyUpstreamsCopyMustMatchASignedImage(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        stopManagerWith(tenant, List.of(app), app).subscribe(app);
        new UpstreamInstall(tenant).install(app, deployment -> {});
        try (LocalRegistry registry = LocalRegistry.start()) {
            String image = registry.push(
                    app.name() + ":latest", TestImage.bundle(app.manifests().objects()));
            SignedContent.restart(
                    SignedContent.trusting(SignedContent.KEY).withUnsignedCatalogsIn(tenant.namespace()),
                    RegistryMirror.parse("example.invalid=" + registry.address()));
            SubscriptionSteps.awaitCondition(tenant, app, "SelfHealingBlocked", "has no signature");
            SubscriptionSteps.awaitReady(tenant, app);

            SignedContent.sign(image);
            SubscriptionSteps.awaitCondition(tenant, app, "SignatureVerified", "True", "example.invalid/" + app.name());
        }
    }

    @Test
    void anUpgradeThatStartsAtOnceDropsWhatUpstreamInstalled(Tenant tenant) {
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {ports: [{name: web, port: %d}]}}";
        String role =
                "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-%s}, rules: []}";
        String containers = "[{name: manager, image: a, env: [{name: MODE, %s}]}]";
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .owns("Widget")
                .ships(service.formatted(80))
                .ships(role.formatted("old"))
                .setInDeployment("/template/spec/containers", containers.formatted("value: plain"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("Widget")
                .ships(service.formatted(8080))
                .ships(role.formatted("new"))
                .setInDeployment(
                        "/template/spec/containers",
                        containers.formatted("valueFrom: {fieldRef: {fieldPath: metadata.name}}"));
        stopManagerWith(tenant, List.of(v1), v1, v2).subscribe(v1);
        new UpstreamInstall(tenant).install(v1, deployment -> {});

        ManagerExtension.restart();

        SubscriptionSteps.awaitReady(tenant, v2);
        assertThat(tenant.get(BuiltInTypes.SERVICE, "metrics")
                        .json()
                        .at("/spec/ports")
                        .findValuesAsText("port"))
                .containsExactly("8080");
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, APP).json().at(CONTAINER).toString())
                .doesNotContain("plain");
        tenant.awaitGone(BuiltInTypes.CLUSTER_ROLE, "$NS-old");

        SubscriptionSteps.uninstall(tenant, v2);
        tenant.awaitGone(BuiltInTypes.CLUSTER_ROLE, "$NS-new");
        Stream.of(BuiltInTypes.DEPLOYMENT, BuiltInTypes.SERVICE, BuiltInTypes.ROLE, BuiltInTypes.ROLE_BINDING)
                .forEach(type -> await().untilAsserted(
                                () -> assertThat(tenant.list(type)).isEmpty()));
    }

    @Test
    void aPlanForTheWholeNamespaceKeepsWhatAwaitsApprovalAndReleasesTheRest(Tenant tenant) {
        TestBundle careful = tenant.bundle("careful", "1.0.0");
        TestBundle eager = tenant.bundle("eager", "1.0.0");
        TestCatalog catalog = stopManagerWith(tenant, List.of(careful), careful, eager);
        catalog.subscribe(tenant, careful, MANUAL);
        catalog.subscribe(eager);
        KubeObject upstreams =
                new UpstreamInstall(tenant).plan(InstallPlanPhase.RequiresApproval, false, eager, careful);

        ManagerExtension.restart();

        SubscriptionSteps.awaitReady(tenant, eager);
        InstallPlan waiting = SubscriptionSteps.awaitPlan(tenant, careful, InstallPlanPhase.RequiresApproval);
        assertThat(waiting.uid()).isEqualTo(upstreams.uid());
        assertThat(waiting.spec().clusterServiceVersionNames()).containsExactly(careful.name());
        assertThat(tenant.find(ClusterServiceVersion.TYPE, careful.name())).isEmpty();
        SubscriptionSteps.awaitCondition(tenant, careful, "Ready", "RequiresApproval");

        SubscriptionSteps.approve(tenant, waiting);
        SubscriptionSteps.awaitReady(tenant, careful);
        assertThat(SubscriptionSteps.awaitPlan(tenant, careful, InstallPlanPhase.Complete)
                        .uid())
                .isEqualTo(upstreams.uid());
    }

    @Test
    void anApprovedPlanIsFinishedWhole(Tenant tenant) {
        TestBundle one = tenant.bundle("one", "1.0.0");
        TestBundle two = tenant.bundle("two", "1.0.0");
        TestCatalog catalog = stopManagerWith(tenant, List.of(one, two), one, two);
        catalog.subscribe(tenant, one, MANUAL);
        catalog.subscribe(two);
        KubeObject upstreams = new UpstreamInstall(tenant).plan(InstallPlanPhase.Installing, true, one, two);

        ManagerExtension.restart();

        SubscriptionSteps.awaitReady(tenant, one);
        SubscriptionSteps.awaitReady(tenant, two);
        assertThat(SubscriptionSteps.plans(tenant)).map(Resource::uid).containsExactly(upstreams.uid());
    }

    private static TestCatalog stopManagerWith(Tenant tenant, List<TestBundle> unpacked, TestBundle... offered) {
        tenant.ownNamespaceGroup();
        TestCatalog catalog = new TestCatalog(tenant, tenant.namespace(), "catalog")
                .publish(UpstreamInstall.catalog(unpacked, offered));
        ManagerExtension.stop();
        return catalog;
    }
}
