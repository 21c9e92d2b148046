package dev.jolm.manager.tenant;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Behaviour;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One tenant's slow registry or webhook delays only that tenant, whose objects say so. */
@ExtendWith(ManagerExtension.class)
class IsolationIT {
    /** Shorter than the time after which a slow transfer fails by itself, which would also close its connection. */
    private static final Duration UNTIL_CANCELLED = Duration.ofSeconds(15);

    private static LocalRegistry registry;

    @BeforeAll
    static void startRegistry() {
        registry = LocalRegistry.start();
    }

    @AfterAll
    static void stopRegistry() {
        registry.close();
    }

    @Test
    void catalogsOnASlowRegistryHoldUpNoOtherAndAreCancelledWhenDeleted(Tenant slow, Tenant other) {
        TestBundle app = other.bundle("app", "1.0.0");
        String image = ImageCatalogs.publish(registry, other, app);
        var global = new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, other.namespace());
        other.afterwards(() -> ManagerExtension.kube().delete(CatalogSource.TYPE, global));
        try (var front = FaultInjectingRegistryProxy.before(registry)) {
            front.behave(Behaviour.trickling(Duration.ofSeconds(1)));
            IntStream.range(0, 20)
                    .forEach(n -> ImageCatalogs.source(slow, "slow-" + n, "image: '" + front.nameOf(image) + "'"));
            ImageCatalogs.awaitStatus(slow, "slow-19", "CONNECTING", "ReconcileDelayed", "waiting for its turn");

            other.apply(CatalogSource.TYPE
                    .newObject(global.namespace(), global.name())
                    .set("spec", Yaml.object("{sourceType: grpc, image: '" + image + "'}")));
            ImageCatalogs.subscribe(other, app, "image: '" + image + "'");
            awaitReady(other, app);
            await().untilAsserted(() -> assertThat(ManagerExtension.kube()
                            .get(CatalogSource.TYPE, global)
                            .orElseThrow()
                            .text("/status/connectionState/lastObservedState"))
                    .isEqualTo("READY"));
            assertThat(front.openCalls()).isBetween(1, 8);

            IntStream.range(0, 19).forEach(n -> slow.delete(CatalogSource.TYPE, "slow-" + n));
            ImageCatalogs.source(slow, "slow-19", "image: '" + image + "'");

            await().atMost(UNTIL_CANCELLED).until(() -> front.openCalls() == 0);
            slow.eventually(
                    CatalogSource.TYPE,
                    "slow-19",
                    source -> assertThat(source.json().path("status").toString())
                            .contains("READY")
                            .doesNotContain("ReconcileDelayed"));
        }
    }

    @Test
    void slowBundlesHoldUpNoOtherAndAreCancelledWithTheirSubscriptions(Tenant slow, Tenant other) {
        List<TestBundle> apps = apps(slow, 6);
        TestBundle app = other.bundle("app", "1.0.0");
        try (var front = FaultInjectingRegistryProxy.before(registry)) {
            front.behave(Behaviour.trickling(Duration.ofSeconds(1)));
            String catalog = String.join(
                    "\n",
                    apps.stream()
                            .map(one -> ImageCatalogs.catalog(
                                    release -> front.nameOf(registry.push(
                                            release.packageName() + ":1",
                                            TestImage.bundle(release.manifests().objects()))),
                                    one))
                            .toList());
            ImageCatalogs.source(
                    slow.ownNamespaceGroup(),
                    "catalog",
                    "image: '" + registry.push(slow.namespace() + ":1", TestImage.catalog(catalog)) + "'");
            apps.forEach(one ->
                    TestCatalog.subscribe(slow, new ObjectKey(slow.namespace(), "catalog"), one.packageName(), "{}"));
            await().untilAsserted(() -> assertThat(slow.list(Subscription.TYPE))
                    .extracting(found ->
                            found.rawCondition("Ready").path("message").asText().replaceAll("t\\d+-app\\S+", "APP"))
                    .containsOnly("fetching APP", "APP is waiting for its turn behind other pulls"));

            ImageCatalogs.subscribe(other, app, "image: '" + ImageCatalogs.publish(registry, other, app) + "'");
            awaitReady(other, app);
            assertThat(front.openCalls()).isPositive();

            apps.forEach(one -> slow.delete(Subscription.TYPE, one.packageName()));
            await().atMost(UNTIL_CANCELLED).until(() -> front.openCalls() == 0);
        }
    }

    @Test
    void aWebhookThatHangsForOneNamespaceStopsNoInstallInAnother(Tenant stuck, Tenant other) throws Exception {
        List<TestBundle> apps = apps(stuck, 10);
        TestBundle app = other.bundle("app", "1.0.0").owns("App");
        TestCatalog catalog = TestCatalog.of(stuck.ownNamespaceGroup(), apps.toArray(TestBundle[]::new));
        Runnable removeWebhook = () -> stuck.delete(BuiltInTypes.VALIDATING_WEBHOOKS, stuck.namespace());
        // The kernel accepts its connections, and nothing ever answers.
        try (var silent = new ServerSocket(0, 200, InetAddress.getLoopbackAddress())) {
            addWebhook(stuck, silent, 30, "['', apps, rbac.authorization.k8s.io]", "'*'");
            apps.forEach(catalog::subscribe);
            await().untilAsserted(() -> assertThat(stuck.list(Subscription.TYPE))
                    .extracting(found -> found.rawCondition("ReconcileDelayed")
                            .path("reason")
                            .asText())
                    .containsOnly("Queued", "Slow"));
            awaitCondition(stuck, apps.get(9), "Ready", "False/Installing", "is delayed because");

            TestCatalog.of(other.ownNamespaceGroup(), app).subscribe(app);
            awaitReady(other, app);
            assertThat(stuck.list(Subscription.TYPE)).noneMatch(found -> found.isTrue("Ready"));
        } finally {
            removeWebhook.run();
        }

        apps.forEach(one -> awaitReady(stuck, one));
        awaitNoCondition(stuck, apps.get(9), "ReconcileDelayed");
    }

    @Test
    void aWebhookThatIsDownIsNamedOnceAndInAnEventIfItBlocksTheStatus(Tenant home) throws Exception {
        TestBundle app = home.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(home.ownNamespaceGroup(), app);
        try (var silent = new ServerSocket(0, 200, InetAddress.getLoopbackAddress())) {
            addWebhook(home, silent, 1, "['*']", "subscriptions/status, serviceaccounts, deployments");
            catalog.subscribe(app);
            await().untilAsserted(() ->
                    assertThat(home.eventReasons(app.packageName())).containsOnlyOnce("StatusUpdateFailed"));

            addWebhook(home, silent, 1, "['*']", "serviceaccounts, deployments");
            awaitCondition(home, app, "ReconcileDelayed", "True/Retrying", "repair or remove that webhook");
            assertThat(home.get(Subscription.TYPE, app.packageName())
                            .rawCondition("Ready")
                            .path("message")
                            .asText())
                    .containsOnlyOnce("failed calling webhook");
        } finally {
            home.delete(BuiltInTypes.VALIDATING_WEBHOOKS, home.namespace());
        }
        awaitReady(home, app);
    }

    private static void addWebhook(Tenant tenant, ServerSocket server, int seconds, String groups, String resources) {
        tenant.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: $NS}
                webhooks:
                - name: hangs.example.com
                  admissionReviewVersions: [v1]
                  sideEffects: None
                  timeoutSeconds: %d
                  clientConfig: {url: 'https://127.0.0.1:%d'}
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
                  rules: [{apiGroups: %s, apiVersions: ['*'], operations: ['*'], resources: [%s], scope: Namespaced}]
                """.formatted(seconds, server.getLocalPort(), groups, resources));
    }

    private static List<TestBundle> apps(Tenant tenant, int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> tenant.bundle("app" + n, "1.0.0"))
                .toList();
    }
}
