package dev.jolm.manager.v0.webhook;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.conversion;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.twoVersions;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A plan and a CSV both write the CRDs, and may both write the Service. */
@ExtendWith(ManagerExtension.class)
class PlannedWebhookIT {
    @Test
    void aPlanAndItsCsvDoNotContend(Tenant tenant) {
        TestBundle v1 = twoVersions(tenant, "1.0.0", conversion(443))
                .ships(
                        "{apiVersion: v1, kind: Service, metadata: {name: $NS-app-service}, spec: {selector: {other: label}, ports: [{name: https, port: 443, targetPort: 8443}, {name: metrics, port: 8080}]}}");
        TestBundle v2 = withConversion(twoVersions(tenant, "2.0.0").replaces(v1), "{strategy: None}");
        TestCatalog catalog = TestCatalog.of(
                tenant.group(),
                withConversion(
                        v1,
                        "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: webhook-service, namespace: system}}}}"));
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        ManagerExtension.settle();

        KubeObject service = tenant.get(BuiltInTypes.SERVICE, "$NS-app-service");
        assertThat(service.json().at("/spec/ports").findValuesAsText("targetPort"))
                .containsExactlyInAnyOrder("443", "8080");
        assertThat(Json.textMap(service.json().at("/spec/selector"))).isEqualTo(Map.of("app", v1.packageName()));
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("Widget"))
                        .text("/spec/conversion/webhook/clientConfig/service/name"))
                .isEqualTo(service.name());
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(audit.writes())
                .extracting(ManagerAuditLog.Request::name)
                .doesNotContain(service.name(), v1.crdName("Widget"), v1.name());

        catalog.publish(v1, v2);

        awaitReady(tenant, v2);
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("Widget")).text("/spec/conversion/strategy"))
                .isEqualTo("None");
    }

    /** Of two manifests of one object, the later counts. */
    private static TestBundle withConversion(TestBundle bundle, String conversion) {
        ObjectNode crd = bundle.manifests().others().get(0).json();
        crd.withObject("/spec").set("conversion", Yaml.object(conversion));
        return bundle.ships(crd.toString());
    }
}
