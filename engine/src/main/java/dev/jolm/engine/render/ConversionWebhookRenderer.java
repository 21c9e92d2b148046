package dev.jolm.engine.render;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Renders the {@code spec.conversion} of the CRDs that a CSV converts. */
public final class ConversionWebhookRenderer {
    private ConversionWebhookRenderer() {}

    /** The names of the CRDs that a CSV converts. */
    public static Set<String> crds(ClusterServiceVersion csv) {
        return csv.spec().webhookdefinitions().stream()
                .filter(WebhookType.ConversionWebhook::includes)
                .flatMap(webhook -> webhook.conversionCRDs().stream())
                .collect(toSet());
    }

    /** Keyed by CRD name. If two definitions list the same CRD, the last one wins. */
    public static Map<String, ObjectNode> render(WebhookDeployment server, String ca) {
        Map<String, CsvSpec.Webhook> converters = new TreeMap<>();
        server.csv().spec().webhookdefinitions().stream()
                .filter(WebhookType.ConversionWebhook::includes)
                .forEach(definition -> definition.conversionCRDs().forEach(crd -> converters.put(crd, definition)));
        Map<String, ObjectNode> conversions = new TreeMap<>();
        converters.forEach((crd, definition) -> {
            if (server.webhooks().contains(definition)) {
                conversions.put(crd, conversion(server, definition, ca));
            }
        });
        return conversions;
    }

    private static ObjectNode conversion(WebhookDeployment server, CsvSpec.Webhook definition, String ca) {
        ObjectNode conversion = Json.object().put("strategy", "Webhook");
        ObjectNode webhook = conversion.putObject("webhook");
        webhook.set(
                "clientConfig",
                server.clientConfig(
                        WebhookDeployment.Route.of(definition),
                        definition.webhookPath().isEmpty() ? "/" : definition.webhookPath(),
                        ca));
        webhook.set("conversionReviewVersions", Json.tree(definition.admissionReviewVersions()));
        return conversion;
    }
}
