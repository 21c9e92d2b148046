package dev.jolm.manager.v0.webhook;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator with a webhook, a conversion and an APIService, whose objects are made to look like upstream's. */
@ExtendWith(ManagerExtension.class)
class AdoptedServerIT {
    @Test
    void keepsItsCertificateAndThenUpgrades(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        // Or the plan would take it for a stranger's.
        tenant.patch(BuiltInTypes.SERVICE, "$NS-app-service", "metadata: {labels: {olm.managed: 'true'}}");
        TestBundle v1 = release(tenant, "1.0.0", server);
        TestCatalog catalog = TestCatalog.of(tenant, v1);
        catalog.subscribe(v1);
        tenant.get(BuiltInTypes.SECRET, "$NS-app-service-cert");
        server.start();
        SubscriptionSteps.awaitReady(tenant, v1);
        ManagerExtension.stop();
        objects(tenant, v1).forEach((type, name) -> disown(tenant, type, name));
        List<JsonNode> before = contents(tenant, v1);

        ManagerExtension.restart();

        objects(tenant, v1)
                .forEach((type, name) -> tenant.eventually(
                        type,
                        name,
                        adopted -> assertThat(adopted.annotations().keySet())
                                .anyMatch(key -> key.startsWith(Labels.JOLM_PREFIX))));
        ManagerExtension.settle();
        assertThat(contents(tenant, v1)).isEqualTo(before);

        TestBundle v2 = release(tenant, "2.0.0", server).replaces(v1);
        catalog.publish(v1, v2);
        SubscriptionSteps.awaitReady(tenant, v2);
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("Widget")).text("/spec/conversion/strategy"))
                .isEqualTo("Webhook");
        assertThat(WebhookFixtures.configurations(tenant)).hasSize(1);
    }

    private static TestBundle release(Tenant tenant, String version, OperatorWebhookServer server) {
        return WebhookFixtures.twoVersions(
                        tenant,
                        version,
                        WebhookFixtures.conversion(server.port()),
                        WebhookFixtures.admission("Validating", "check", server.port()))
                .set("/spec/apiservicedefinitions/owned", WebhookFixtures.gadgets(server.port()));
    }

    private static Map<ApiType, String> objects(Tenant tenant, TestBundle bundle) {
        return Map.of(
                ClusterServiceVersion.TYPE,
                bundle.name(),
                BuiltInTypes.CRD,
                bundle.crdName("Widget"),
                BuiltInTypes.DEPLOYMENT,
                "$NS-app",
                BuiltInTypes.SECRET,
                "$NS-app-service-cert",
                BuiltInTypes.API_SERVICE,
                "v1.api.$NS.example.com",
                BuiltInTypes.VALIDATING_WEBHOOKS,
                WebhookFixtures.configurations(tenant).get(0).name());
    }

    private static List<JsonNode> contents(Tenant tenant, TestBundle bundle) {
        return objects(tenant, bundle).entrySet().stream()
                .sorted(comparing(object -> object.getKey().kind()))
                .<JsonNode>map(object ->
                        tenant.get(object.getKey(), object.getValue()).json().retain("spec", "data", "webhooks"))
                .toList();
    }

    /** A plan of upstream's writes the CSV and the CRD, and shares the CRD's conversion with the CSV's controller. */
    private static void disown(Tenant tenant, ApiType type, String name) {
        KubeObject object = tenant.get(type, name);
        ObjectNode patch = Json.object();
        object.annotations().keySet().stream()
                .filter(key -> key.startsWith(Labels.JOLM_PREFIX))
                .forEach(patch.withObject("/metadata/annotations")::putNull);
        Json.items(object.metadata().path("managedFields"))
                .map(ObjectNode.class::cast)
                .filter(entry -> entry.path("manager").asText().equals("jolm") && !entry.has("subresource"))
                .forEach(entry -> {
                    boolean applied = entry.path("operation").asText().equals("Apply");
                    boolean planned =
                            type.equals(ClusterServiceVersion.TYPE) || (type.equals(BuiltInTypes.CRD) && applied);
                    if (type.equals(BuiltInTypes.CRD)) {
                        ObjectNode conversion = entry.withObject("/fieldsV1/f:spec/f:conversion");
                        conversion.remove("f:strategy");
                        conversion.putObject(planned ? "f:strategy" : ".");
                    }
                    if (applied || planned || type.equals(BuiltInTypes.CRD)) {
                        patch.withArray("/metadata/managedFields")
                                .add(entry.put("manager", planned ? "catalog" : "olm")
                                        .put("operation", "Update"));
                    }
                });
        ManagerExtension.kube().patch(type, object.key(), patch);
    }
}
