package dev.jolm.manager.v0.webhook;

import static dev.jolm.manager.testing.CrdVersions.CRD;
import static dev.jolm.manager.testing.CrdVersions.apps;
import static dev.jolm.manager.testing.CrdVersions.createApp;
import static dev.jolm.manager.testing.CrdVersions.release;
import static dev.jolm.manager.testing.CrdVersions.served;
import static dev.jolm.manager.testing.CrdVersions.stored;
import static dev.jolm.manager.testing.CrdVersions.storedVersions;
import static dev.jolm.manager.testing.CrdVersions.versionsWith;
import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.PodFault;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The kind App has {@code spec.legs} in v1beta1 and {@code spec.size} in v1, so an unconverted write loses its data. */
@ExtendWith(ManagerExtension.class)
class ConversionSafetyIT {
    private static final String OWN_CONVERSION =
            "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: own, namespace: %s, path: /convert, port: 4443}}}}";

    @Test
    void aFirstConversionFailsClosedAndStorageMovesOnceItAnswers(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle v1 = unconverted(tenant).set("/spec/install/spec/deployments/0/name", "old");
        TestBundle v2 = converted(tenant, "2.0.0", server.port()).replaces(v1);
        TestCatalog catalog = install(tenant, v1);
        ManagerExtension.sandbox().node().hold(tenant.namespace(), v1.packageName(), PodFault.UNREADY);

        catalog.publish(v1, v2);
        await().until(() -> versionsWith(tenant, "served").contains("v1"));
        await().ignoreException(ApiException.class)
                .until(() -> ManagerExtension.kube()
                                .discover(tenant.namespace() + ".example.com/v1")
                                .size()
                        == 1);

        assertThat(label(tenant, "v1beta1").path("legs").asText()).isEqualTo("six");
        assertThatThrownBy(() -> label(tenant, "v1")).hasMessageContaining("conversion webhook");

        ManagerExtension.sandbox().node().release(tenant.namespace(), v1.packageName());
        awaitCondition(tenant, v2, "StorageMigrationBlocked", "True/ConversionUnavailable", "conversion webhook");
        assertThat(versionsWith(tenant, "storage")).containsExactly("v1beta1");

        server.start();
        await().untilAsserted(() -> assertThat(storedVersions(tenant)).containsExactly("v1"));
        awaitNoCondition(tenant, v2, "StorageMigrationBlocked");
        awaitValue(tenant, "v1", "size");
        awaitValue(tenant, "v1beta1", "legs");
    }

    @Test
    void aRollbackConvertsTheObjectsBack(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle v1 = unconverted(tenant);
        TestBundle v2 = converted(tenant, "2.0.0", server.port()).replaces(v1);
        install(tenant, v1).publish(v1, v2);
        awaitReady(tenant, v2);
        server.start();
        await().until(() -> versionsWith(tenant, "storage").contains("v1"));

        annotate(tenant, v1, "jolm.dev/version", "1.0.0");

        awaitReady(tenant, v1);
        server.close();
        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("None");
        awaitValue(tenant, "v1beta1", "legs");
    }

    @Test
    void betweenInstallsOnlyTheStorageVersionIsServedAndObjectsAreWhole(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle bundle = converted(tenant, "2.0.0", server.port());
        TestCatalog catalog = installOverOlderObjects(tenant, bundle);
        server.start();

        uninstall(tenant, bundle);
        server.close();

        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("None");
        assertThat(versionsWith(tenant, "served")).containsExactly("v1");
        awaitValue(tenant, "v1", "size");

        await().until(() -> tenant.list(BuiltInTypes.SERVICE).isEmpty()
                && tenant.list(BuiltInTypes.SECRET).isEmpty());
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);
        catalog.subscribe(bundle);
        tenant.awaitCsv(bundle.name(), CsvPhase.Installing);
        assertThat(versionsWith(tenant, "served")).containsExactly("v1", "v1beta1");
        await().untilAsserted(() ->
                assertThatThrownBy(() -> label(tenant, "v1beta1")).hasMessageContaining("conversion webhook"));
        awaitValue(tenant, "v1", "size");
    }

    @Test
    void aReleaseThatDropsTheWebhookFirstMigratesAndThenServesNoOtherSchema(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle v2 = converted(tenant, "2.0.0", server.port());
        TestBundle v3 = bothVersions(tenant, "3.0.0").replaces(v2);
        TestCatalog catalog = installOverOlderObjects(tenant, v2);
        server.start();

        catalog.publish(v2, v3);

        awaitReady(tenant, v3);
        server.close();
        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("None");
        assertThat(versionsWith(tenant, "served")).containsExactly("v1");
        awaitValue(tenant, "v1", "size");
    }

    @Test
    void aConversionThatLosesAValueStopsTheMigration(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle v2 = converted(tenant, "2.0.0", server.port());
        TestBundle v3 = release(tenant, "app", "3.0.0", stored("v1", "size"))
                .modes(InstallMode.AllNamespaces)
                .replaces(v2);
        TestCatalog catalog = installOverOlderObjects(tenant, v2, "{legs: six, wings: two}");
        server.start();

        catalog.publish(v2, v3);

        awaitCondition(tenant, v2, "Ready", "False/UnsafeCrdChange", "/one", "spec.wings");
        assertThat(tenant.get(apps(tenant, "v1beta1"), "one").text("/spec/wings"))
                .isEqualTo("two");
        tenant.delete(BuiltInTypes.CRD, CRD);
    }

    @Test
    void anObjectThatCannotBeCheckedIsNotMigrated(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle v2 = converted(tenant, "2.0.0", server.port());
        TestBundle v3 = release(tenant, "app", "3.0.0", stored("v1", "size"))
                .modes(InstallMode.AllNamespaces)
                .replaces(v2);
        TestCatalog catalog = installOverOlderObjects(tenant, v2, "{legs: six, wings: two}");
        // The check converts there and back. The rewrite converts one way, and would drop the wings.
        server.failConversionsTo("v1beta1");
        server.start();

        catalog.publish(v2, v3);

        awaitCondition(tenant, v2, "Ready", "False/UnsafeCrdChange", "/one", "cannot be checked");
        server.failConversionsTo("");
        awaitCondition(tenant, v2, "Ready", "False/UnsafeCrdChange", "/one", "spec.wings");
        assertThat(tenant.get(apps(tenant, "v1beta1"), "one").text("/spec/wings"))
                .isEqualTo("two");
        tenant.delete(BuiltInTypes.CRD, CRD);
    }

    @Test
    void turningMigrationOffEndsWithTheSubscription(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle bundle = converted(tenant, "2.0.0", server.port());
        TestCatalog catalog = installOverOlderObjects(tenant, bundle);
        annotate(tenant, bundle, "jolm.dev/migrate-storage", "false");
        ManagerExtension.settle();
        uninstall(tenant, bundle);
        await().until(() -> tenant.list(BuiltInTypes.SERVICE).isEmpty()
                && tenant.list(BuiltInTypes.SECRET).isEmpty());

        server.createService();
        catalog.subscribe(bundle);
        awaitReady(tenant, bundle);
        server.start();
        uninstall(tenant, bundle);

        assertThat(storedVersions(tenant)).containsExactly("v1");
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).annotations())
                .doesNotContainKeys("jolm.dev/migrate-storage", "jolm.dev/migration-skipped");
        awaitValue(tenant, "v1", "size");
    }

    @Test
    void anUninstallRewritesNothingIfTheSubscriptionTurnedMigrationOff(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle bundle = converted(tenant, "2.0.0", server.port());
        installOverOlderObjects(tenant, bundle);
        server.start();
        annotate(tenant, bundle, "jolm.dev/migrate-storage", "false");
        ManagerExtension.settle();
        String before = tenant.get(apps(tenant, "v1beta1"), "one").resourceVersion();

        uninstall(tenant, bundle);

        assertThat(tenant.get(apps(tenant, "v1beta1"), "one").resourceVersion()).isEqualTo(before);
        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("Webhook");
        tenant.delete(BuiltInTypes.CRD, CRD);
    }

    @Test
    void theOutgoingCsvLeavesItsSuccessorsOwnConversion(Tenant tenant) {
        TestBundle v1 = converted(tenant.group(), "1.0.0", 443);
        TestBundle v2 = withOwnConversion(tenant, bothVersions(tenant, "2.0.0").replaces(v1));
        TestCatalog catalog = TestCatalog.of(tenant, v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);

        catalog.publish(v1, v2);

        awaitReady(tenant, v2);
        ManagerExtension.settle();
        assertThat(conversion(tenant)).isEqualTo(Yaml.object(OWN_CONVERSION.formatted(tenant.namespace())));
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).annotations()).doesNotContainKey("jolm.dev/conversion-service");

        uninstall(tenant, v2);
        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("None");
        assertThat(versionsWith(tenant, "served")).containsExactly("v1");
    }

    @Test
    void aConversionThatTheOperatorSetUpItselfOutlastsAnUpgrade(Tenant tenant) {
        TestBundle v1 = bothVersions(tenant.group(), "1.0.0");
        TestBundle v2 = bothVersions(tenant, "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant, v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        ObjectNode own = Yaml.object(OWN_CONVERSION.formatted(tenant.namespace()));
        ObjectNode patch = BuiltInTypes.CRD.newObject("", v1.crdName("App"));
        patch.putObject("spec").set("conversion", own);
        tenant.apply(patch);

        catalog.publish(v1, v2);

        awaitReady(tenant, v2);
        assertThat(conversion(tenant)).isEqualTo(own);
    }

    @Test
    void aCsvThatGoesWithoutItsFinalizerLeavesNoDeadWebhookAndNoBindings(Tenant tenant) {
        TestBundle bundle = converted(tenant.group(), "1.0.0", 443)
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}]");
        TestCatalog.of(tenant, bundle).subscribe(bundle);
        awaitReady(tenant, bundle);

        ManagerExtension.stop();
        tenant.delete(Subscription.TYPE, bundle.packageName());
        tenant.patch(ClusterServiceVersion.TYPE, bundle.name(), "metadata: {finalizers: []}");
        tenant.delete(ClusterServiceVersion.TYPE, bundle.name());
        ManagerExtension.restart();

        await().untilAsserted(() -> assertThat(versionsWith(tenant, "served")).containsExactly("v1"));
        assertThat(conversion(tenant).path("strategy").asText()).isEqualTo("None");
        await().untilAsserted(() -> assertThat(List.of(
                        BuiltInTypes.CLUSTER_ROLE_BINDING, BuiltInTypes.CLUSTER_ROLE, BuiltInTypes.ROLE_BINDING))
                .flatMap(type ->
                        ManagerExtension.kube().list(type, ListOptions.ALL.labelled("olm.owner=" + bundle.name())))
                .isEmpty());
    }

    private static TestBundle unconverted(Tenant tenant) {
        return release(tenant, "app", "1.0.0", stored("v1beta1", "legs", "wings"))
                .modes(InstallMode.AllNamespaces);
    }

    private static TestBundle bothVersions(Tenant tenant, String version) {
        return release(tenant, "app", version, stored("v1", "size"), served("v1beta1", "legs", "wings"))
                .modes(InstallMode.AllNamespaces);
    }

    private static TestBundle converted(Tenant tenant, String version, int port) {
        return bothVersions(tenant, version)
                .set(
                        "/spec/webhookdefinitions",
                        "[" + WebhookFixtures.conversion(port).replace("widgets", "apps") + "]");
    }

    private static TestBundle withOwnConversion(Tenant tenant, TestBundle bundle) {
        ObjectNode crd = bundle.manifests().others().get(0).json();
        crd.withObject("/spec").set("conversion", Yaml.object(OWN_CONVERSION.formatted(tenant.namespace())));
        return bundle.ships(crd.toString())
                .ships("{apiVersion: v1, kind: Service, metadata: {name: own}, spec: {ports: [{port: 4443}]}}");
    }

    private static TestCatalog install(Tenant tenant, TestBundle first) {
        TestCatalog catalog = TestCatalog.of(tenant, first);
        catalog.subscribe(first);
        awaitReady(tenant, first);
        createApp(tenant, "v1beta1", "one", "{legs: six}");
        return catalog;
    }

    private static TestCatalog installOverOlderObjects(Tenant tenant, TestBundle bundle) {
        return installOverOlderObjects(tenant, bundle, "{legs: six}");
    }

    /** As upstream OLM leaves it: the storage version is v1, and the object is still stored in v1beta1. */
    private static TestCatalog installOverOlderObjects(Tenant tenant, TestBundle bundle, String spec) {
        tenant.apply(unconverted(tenant).manifests().others().get(0).json());
        createApp(tenant, "v1beta1", "one", spec);
        tenant.apply(bundle.manifests().others().get(0).json());
        TestCatalog catalog = TestCatalog.of(tenant, bundle);
        catalog.subscribe(bundle);
        awaitReady(tenant, bundle);
        return catalog;
    }

    /** Writes the object through a version, as any client may, and gives its spec. */
    private static JsonNode label(Tenant tenant, String version) {
        return tenant.patch(apps(tenant, version), "one", "metadata: {labels: {at: '" + System.nanoTime() + "'}}")
                .json()
                .path("spec");
    }

    private static void awaitValue(Tenant tenant, String version, String field) {
        await().ignoreException(ApiException.class).until(() -> label(tenant, version) != null);
        await().ignoreException(ApiException.class)
                .untilAsserted(() -> assertThat(tenant.list(apps(tenant, version)))
                        .map(app -> app.text("/spec/" + field))
                        .containsExactly("six"));
    }

    private static JsonNode conversion(Tenant tenant) {
        return tenant.get(BuiltInTypes.CRD, CRD).json().at("/spec/conversion");
    }
}
