package dev.jolm.manager.v0.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.manager.certificate.CaBundles;
import dev.jolm.manager.v0.crd.ConversionWebhookPatcher;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Adds a CA to the {@code caBundle} of every object that points at a Service. Old CAs are dropped the next time those
 * objects are applied.
 */
final class CaBundleUpdater {
    private static final String BUNDLE = "caBundle";
    private static final String CRD_CLIENT_CONFIG = "/spec/conversion/webhook/clientConfig";

    private final CsvReconcileContext context;
    private final ObjectKey service;

    CaBundleUpdater(CsvReconcileContext context, ObjectKey service) {
        this.context = context;
        this.service = service;
    }

    /** The webhook configurations, APIServices and CRDs that do not trust this CA yet. */
    List<KubeObject> missingCa(String ca) {
        return Stream.concat(
                        context.webhooksAndApiServices().stream(), ConversionWebhookInstaller.wired(context).stream())
                .filter(caller -> !patch(caller, ca).isEmpty())
                .toList();
    }

    void extend(KubeObject caller, String ca) {
        ObjectNode patch = patch(caller, ca);
        if (BuiltInTypes.CRD.matches(caller.gvk())) {
            new ConversionWebhookPatcher(context.olm(), context.kube(), context.writer())
                    .setCaBundle(
                            caller, patch.at(CRD_CLIENT_CONFIG).path(BUNDLE).asText());
            return;
        }
        patch.putObject("metadata").put("resourceVersion", caller.resourceVersion());
        context.writer().patch(caller, patch);
    }

    private ObjectNode patch(KubeObject caller, String ca) {
        ObjectNode patch = Json.object();
        if (caller.json().has("webhooks")) {
            JsonNode webhooks = caller.json().get("webhooks").deepCopy();
            webhooks.forEach(webhook -> extended(webhook.path("clientConfig"), ca)
                    .ifPresent(
                            bundle -> webhook.withObjectProperty("clientConfig").put(BUNDLE, bundle)));
            return webhooks.equals(caller.json().get("webhooks")) ? patch : patch.set("webhooks", webhooks);
        }
        String path = BuiltInTypes.CRD.matches(caller.gvk()) ? CRD_CLIENT_CONFIG : "/spec";
        extended(caller.json().at(path), ca)
                .ifPresent(bundle -> patch.withObject(path).put(BUNDLE, bundle));
        return patch;
    }

    private Optional<String> extended(JsonNode config, String ca) {
        String bundle = config.path(BUNDLE).asText();
        boolean verifiesUs = WebhookDeployment.serviceOf(config).equals(service)
                && !config.path("insecureSkipTLSVerify").asBoolean();
        return verifiesUs
                ? Optional.of(CaBundles.withCa(bundle, ca)).filter(wider -> !wider.equals(bundle))
                : Optional.empty();
    }
}
