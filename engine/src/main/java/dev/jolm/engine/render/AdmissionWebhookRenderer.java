package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Renders one validating or mutating webhook configuration for each admission definition. */
final class AdmissionWebhookRenderer {
    private static final String GENERATE_NAME = "olm.webhook-description-generate-name";
    private static final String DESCRIPTION_HASH = "olm.webhook-description-hash";
    private static final int SUFFIX_LENGTH = 8;

    private record MatchCondition(String name, String expression) {}

    private AdmissionWebhookRenderer() {}

    /**
     * The configurations for one server.
     *
     * @param existing the configurations of this CSV and its predecessors, which are updated and keep their names
     */
    static List<ObjectNode> render(
            WebhookDeployment server, InstallTarget target, String ca, List<? extends Resource> existing) {
        return server.webhooks().stream()
                .filter(definition -> !WebhookType.ConversionWebhook.includes(definition))
                .map(definition -> {
                    ObjectNode configuration = type(definition).newObject("", name(server, definition, existing));
                    target.addOwnerLabels(configuration)
                            .withObject("/metadata/labels")
                            .put(GENERATE_NAME, Labels.value(definition.generateName()))
                            .put(DESCRIPTION_HASH, Hashes.sha224Base62(Json.canonical(Json.tree(definition))));
                    configuration.putArray("webhooks").add(webhook(server, definition, target, ca));
                    return configuration;
                })
                .toList();
    }

    private static ApiType type(CsvSpec.Webhook definition) {
        return WebhookType.MutatingAdmissionWebhook.includes(definition)
                ? BuiltInTypes.MUTATING_WEBHOOKS
                : BuiltInTypes.VALIDATING_WEBHOOKS;
    }

    /** New names are deterministic, so that a retried write cannot create a second configuration. */
    private static String name(
            WebhookDeployment server, CsvSpec.Webhook definition, List<? extends Resource> existing) {
        return existing.stream()
                .filter(found -> type(definition).matches(found.gvk())
                        && found.label(GENERATE_NAME).equals(Optional.of(Labels.value(definition.generateName()))))
                .map(Resource::name)
                .findFirst()
                .orElseGet(() -> definition.generateName() + "-"
                        + Hashes.sha256(server.service().toString()).substring(0, SUFFIX_LENGTH));
    }

    private static ObjectNode webhook(
            WebhookDeployment server, CsvSpec.Webhook definition, InstallTarget target, String ca) {
        ObjectNode webhook = Json.object().put("name", definition.generateName());
        webhook.set(
                "clientConfig",
                server.clientConfig(WebhookDeployment.Route.of(definition), definition.webhookPath(), ca));
        ObjectNode given = Json.tree(definition, ObjectNode.class)
                .retain(
                        "rules",
                        "failurePolicy",
                        "matchPolicy",
                        "objectSelector",
                        "sideEffects",
                        "timeoutSeconds",
                        "admissionReviewVersions",
                        "reinvocationPolicy");
        webhook.setAll(
                WebhookType.MutatingAdmissionWebhook.includes(definition)
                        ? given
                        : given.<ObjectNode>without("reinvocationPolicy"));
        // Set explicitly, so that a selector added by someone else is detected as drift.
        webhook.withObjectProperty("objectSelector");
        if (target.namespaceSelector() != null) {
            webhook.set("namespaceSelector", target.namespaceSelector());
            excludeClusterScoped(webhook, server.csv());
        }
        return webhook;
    }

    /**
     * Namespace selectors do not apply to cluster-scoped objects other than Namespaces, so exclude those objects unless
     * they belong to the operator's own APIs.
     */
    private static void excludeClusterScoped(ObjectNode webhook, ClusterServiceVersion csv) {
        Set<String> own = csv.providedApis().stream().map(Gvk::group).collect(Collectors.toCollection(TreeSet::new));
        if (Json.items(webhook.path("rules"))
                .anyMatch(rule -> !rule.path("scope").asText().equals("Namespaced")
                        && !own.containsAll(Json.texts(rule.path("apiGroups"))))) {
            String expression =
                    "(has(request.namespace) && request.namespace != '') || request.resource.resource == 'namespaces'"
                            + (own.isEmpty() ? "" : " || request.resource.group in " + Json.tree(own));
            webhook.set(
                    "matchConditions",
                    Json.tree(List.of(new MatchCondition(Labels.JOLM_PREFIX + "within-targets", expression))));
        }
    }
}
