package dev.jolm.manager.v0.webhook;

import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.admission;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.configurations;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.conversion;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.twoVersions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.PodFault;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ConversionIT {
    private static final ApiType CSV = ClusterServiceVersion.TYPE;
    private static final String CRD = "widgets.$NS.example.com";

    @Test
    void worksAloneAndObjectsStayListableBetweenInstalls(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle bundle = twoVersions(tenant, "1.0.0", conversion(server.port()));
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Succeeded).status().conditions())
                .filteredOn(entry -> entry.phase().equals("InstallReady"))
                .hasSize(1);
        server.start();
        tenant.apply(bundle.api("Widget").newObject(tenant.namespace(), "one"));
        awaitListed(tenant, "v2", true);

        server.close();
        tenant.delete(CSV, bundle.name());
        tenant.awaitGone(CSV, bundle.name());
        assertThat(strategy(tenant)).isEqualTo("None");
        awaitListed(tenant, "v1", false);
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).annotation("jolm.dev/suspended-versions"))
                .contains("v2");

        Stream.of(
                        BuiltInTypes.SERVICE,
                        BuiltInTypes.SECRET,
                        BuiltInTypes.SERVICE_ACCOUNT,
                        BuiltInTypes.ROLE,
                        BuiltInTypes.ROLE_BINDING)
                .forEach(type -> await().until(() -> tenant.list(type).stream()
                        .allMatch(object -> object.owners().isEmpty())));
        var again = new OperatorWebhookServer(tenant, "$NS-app");
        tenant.applyByHand(twoVersions(tenant, "1.0.0", conversion(again.port())));
        tenant.awaitCsv(bundle.name(), Succeeded);
        again.start();
        awaitListed(tenant, "v2", true);
    }

    @Test
    void outlastsTheRemovalOfAdmissionWebhooksAndGoesWithItsOwn(Tenant tenant) {
        TestBundle bundle = twoVersions(
                tenant.group(),
                "1.0.0",
                admission("Validating", "check", 443),
                admission("Mutating", "fill", 443),
                conversion(443));
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);
        assertThat(configurations(tenant)).hasSize(2);
        JsonNode wired = tenant.get(BuiltInTypes.CRD, CRD).json().at("/spec/conversion");

        tenant.applyByHand(twoVersions(tenant, "1.0.0", conversion(443)));
        await().until(() -> configurations(tenant).isEmpty());
        tenant.awaitCsv(bundle.name(), Succeeded);
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).json().at("/spec/conversion"))
                .isEqualTo(wired);

        tenant.applyByHand(twoVersions(tenant, "1.0.0"));
        tenant.awaitGone(BuiltInTypes.SERVICE, "$NS-app-service");
        tenant.awaitGone(BuiltInTypes.SECRET, "$NS-app-service-cert");
        tenant.awaitGone(BuiltInTypes.CLUSTER_ROLE_BINDING, "$NS-app-service-system:auth-delegator");
        await().untilAsserted(() -> assertThat(strategy(tenant)).isEqualTo("None"));
    }

    @Test
    void isWiredFromTheStartOfV2sRolloutAndRemovedAtThatOfV3(Tenant tenant) {
        TestBundle v1 = twoVersions(tenant.group(), "1.0.0");
        TestBundle v2 = twoVersions(tenant, "2.0.0", conversion(443)).replaces(v1);
        TestBundle v3 = twoVersions(tenant, "3.0.0").replaces(v2);
        tenant.applyByHand(v1);
        tenant.awaitCsv(v1.name(), Succeeded);

        upgradeSlowly(tenant, v1, v2, "Webhook");
        assertThat(strategy(tenant)).isEqualTo("Webhook");

        upgradeSlowly(tenant, v2, v3, "None");
        assertThat(strategy(tenant)).isEqualTo("None");
    }

    @Test
    void goesWithThePodsOfAnOperatorThatMayNotRun(Tenant tenant) {
        TestBundle bundle =
                twoVersions(tenant.group(), "1.0.0", admission("Validating", "check", 443), conversion(443));
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);

        tenant.patch(
                OperatorGroup.TYPE,
                "group",
                "{metadata: {annotations: {olm.providedAPIs: ''}}, spec: {staticProvidedAPIs: true}}");
        tenant.awaitGone(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        assertThat(configurations(tenant)).isEmpty();
        assertThat(strategy(tenant)).isEqualTo("None");

        tenant.patch(OperatorGroup.TYPE, "group", "{spec: {staticProvidedAPIs: false}}");
        tenant.awaitCsv(bundle.name(), Succeeded);
        assertThat(strategy(tenant)).isEqualTo("Webhook");
    }

    /** @param strategy that of the CRD while the new pods start */
    private static void upgradeSlowly(Tenant tenant, TestBundle from, TestBundle to, String strategy) {
        tenant.applyByHand(to.set("/spec/minKubeVersion", "'99.0'"));
        tenant.awaitCsv(from.name(), CsvPhase.Replacing);
        ManagerExtension.sandbox().node().hold(tenant.namespace(), to.packageName(), PodFault.UNREADY);
        tenant.applyByHand(to.set("/spec/minKubeVersion", "'1.0'"));
        tenant.awaitCsv(to.name(), Installing, "InstallWaiting");
        ManagerExtension.settle();
        assertThat(strategy(tenant)).isEqualTo(strategy);

        ManagerExtension.sandbox().node().release(tenant.namespace(), to.packageName());
        tenant.awaitCsv(to.name(), Succeeded);
        tenant.awaitGone(CSV, from.name());
    }

    private static void awaitListed(Tenant tenant, String version, boolean converted) {
        ApiType type = ApiType.namespaced(tenant.namespace() + ".example.com/" + version, "Widget", "widgets");
        await().ignoreException(ApiException.class)
                .untilAsserted(() -> assertThat(tenant.list(type))
                        .singleElement()
                        .satisfies(widget ->
                                assertThat(widget.json().has("converted")).isEqualTo(converted)));
    }

    private static String strategy(Tenant tenant) {
        return tenant.get(BuiltInTypes.CRD, CRD).text("/spec/conversion/strategy");
    }
}
