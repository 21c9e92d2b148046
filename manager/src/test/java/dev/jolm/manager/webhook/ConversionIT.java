package dev.jolm.manager.webhook;

import static dev.jolm.manager.webhook.Definitions.admission;
import static dev.jolm.manager.webhook.Definitions.configurations;
import static dev.jolm.manager.webhook.Definitions.conversion;
import static dev.jolm.manager.webhook.Definitions.twoVersions;
import static dev.jolm.model.api.CsvPhase.Installing;
import static dev.jolm.model.api.CsvPhase.Succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.model.ApiType;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.sandbox.Fault;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
class ConversionIT {
    private static final ApiType CSV = ClusterServiceVersion.TYPE;
    private static final String CRD = "widgets.$NS.example.com";

    @Test
    void worksAloneAndObjectsStayListableBetweenInstalls(Tenant tenant) throws IOException {
        var server = new OperatorServer(tenant.group(), "$NS-app");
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
        assertThat(tenant.get(Types.CRD, CRD).annotation("jolm.dev/suspended-versions"))
                .contains("v2");

        Stream.of(Types.SERVICE, Types.SECRET, Types.SERVICE_ACCOUNT, Types.ROLE, Types.ROLE_BINDING)
                .forEach(type -> await().until(() -> tenant.list(type).stream()
                        .allMatch(object -> object.owners().isEmpty())));
        var again = new OperatorServer(tenant, "$NS-app");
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
        JsonNode wired = tenant.get(Types.CRD, CRD).json().at("/spec/conversion");

        tenant.applyByHand(twoVersions(tenant, "1.0.0", conversion(443)));
        await().until(() -> configurations(tenant).isEmpty());
        tenant.awaitCsv(bundle.name(), Succeeded);
        assertThat(tenant.get(Types.CRD, CRD).json().at("/spec/conversion")).isEqualTo(wired);

        tenant.applyByHand(twoVersions(tenant, "1.0.0"));
        tenant.awaitGone(Types.SERVICE, "$NS-app-service");
        tenant.awaitGone(Types.SECRET, "$NS-app-service-cert");
        tenant.awaitGone(Types.CLUSTER_ROLE_BINDING, "$NS-app-service-system:auth-delegator");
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
        tenant.awaitGone(Types.DEPLOYMENT, bundle.packageName());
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
        Jolm.sandbox().node().hold(tenant.namespace(), to.packageName(), Fault.UNREADY);
        tenant.applyByHand(to.set("/spec/minKubeVersion", "'1.0'"));
        tenant.awaitCsv(to.name(), Installing, "InstallWaiting");
        Jolm.settle();
        assertThat(strategy(tenant)).isEqualTo(strategy);

        Jolm.sandbox().node().release(tenant.namespace(), to.packageName());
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
        return tenant.get(Types.CRD, CRD).text("/spec/conversion/strategy");
    }
}
