package dev.jolm.engine.create;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.render.WebhookType;
import dev.jolm.engine.selector.LabelSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns webhook configurations, CRD conversions and APIServices into the CSV's definitions of them. */
final class WebhookDefinitionBuilder {
    private static final int HTTPS = 443;
    private static final List<String> COPIED = List.of(
            "admissionReviewVersions",
            "failurePolicy",
            "matchPolicy",
            "objectSelector",
            "reinvocationPolicy",
            "rules",
            "sideEffects",
            "timeoutSeconds");

    /** Where a Service sends the API server's requests. */
    record Backend(KubeObject deployment, String service, int port, int targetPort) {}

    private final SourceObjects source;
    private final List<KubeObject> deployments;
    private final List<ObjectNode> webhooks = new ArrayList<>();
    private final List<ObjectNode> apis = new ArrayList<>();
    private final List<Backend> backends = new ArrayList<>();

    /** @param knownApis the resources that APIServices may serve, which their manifests do not list */
    WebhookDefinitionBuilder(SourceObjects source, List<KubeObject> deployments, List<ObjectNode> knownApis) {
        this.source = source;
        this.deployments = deployments;
        source.of(BuiltInTypes.VALIDATING_WEBHOOKS)
                .forEach(found -> admission(found, WebhookType.ValidatingAdmissionWebhook));
        source.of(BuiltInTypes.MUTATING_WEBHOOKS)
                .forEach(found -> admission(found, WebhookType.MutatingAdmissionWebhook));
        source.of(BuiltInTypes.CRD).stream()
                .filter(crd -> Crd.of(crd).hasWebhook())
                .forEach(this::conversion);
        source.of(BuiltInTypes.API_SERVICE).forEach(found -> apiService(found, knownApis));
    }

    List<ObjectNode> webhooks() {
        return webhooks;
    }

    List<ObjectNode> apis() {
        return apis;
    }

    List<Backend> backends() {
        return backends;
    }

    boolean converts() {
        return webhooks.stream().anyMatch(webhook -> webhook.has("conversionCRDs"));
    }

    static boolean selects(Resource service, Resource deployment) {
        Map<String, String> selector = Json.textMap(service.json().at("/spec/selector"));
        return !selector.isEmpty()
                && new LabelSelector(selector, List.of())
                        .matches(Json.textMap(deployment.json().at("/spec/template/metadata/labels")));
    }

    private void admission(KubeObject configuration, WebhookType type) {
        source.take(configuration);
        deployments.stream()
                .filter(deployment -> ManifestTrees.passes(deployment, configuration.name())
                        && source.find(BuiltInTypes.SERVICE, configuration.name())
                                .isEmpty())
                .forEach(deployment -> source.warn(
                        deployment,
                        "refers to " + ObjectPattern.of(configuration) + ", which OLM creates under another name",
                        "turn off the operator's own management of its webhooks"));
        for (ObjectNode webhook :
                ManifestTrees.objects(configuration.json().path("webhooks")).toList()) {
            // Findings, --omit and --keep treat each webhook as an object of its own.
            var subject = new KubeObject(Json.object()
                    .put("kind", "Webhook")
                    .set("metadata", Json.shallowCopy(webhook).retain("name")));
            Optional<Backend> backend =
                    source.omit(subject) ? Optional.empty() : backend(subject, webhook.path("clientConfig"));
            ManifestTrees.objects(webhook.path("rules"))
                    .filter(rule -> backend.isPresent())
                    .forEach(rule -> narrowGroups(subject, rule));
            if (backend.isEmpty() || !mayWiden(subject, webhook)) {
                continue;
            }
            ObjectNode definition =
                    definition(type, uniqueName(subject, type), backend.get(), webhook.path("clientConfig"));
            if (configuration.gvk().version().equals("v1beta1")) {
                // These had other defaults then.
                definition
                        .put("failurePolicy", "Ignore")
                        .put("matchPolicy", "Exact")
                        .put("timeoutSeconds", 30);
                definition.putArray("admissionReviewVersions").add("v1beta1");
            }
            COPIED.stream().filter(webhook::hasNonNull).forEach(field -> definition.set(field, webhook.get(field)));
            webhooks.add(definition);
        }
    }

    /** OLM rejects a rule for all groups, which some charts use for their own resources. */
    private void narrowGroups(KubeObject subject, ObjectNode rule) {
        Map<String, String> groups = new TreeMap<>();
        source.of(BuiltInTypes.CRD)
                .forEach(crd ->
                        groups.put(crd.text("/spec/names/plural"), Crd.of(crd).group()));
        List<String> resources = Json.texts(rule.path("resources")).stream()
                .map(resource -> resource.split("/", 2)[0])
                .toList();
        if (Json.texts(rule.path("apiGroups")).contains("*") && groups.keySet().containsAll(resources)) {
            rule.set(
                    "apiGroups",
                    Json.tree(resources.stream().map(groups::get).distinct().toList()));
            source.note(subject, "now names the groups of the operator's CRDs in place of *, which OLM rejects");
        }
    }

    /** Without its filters, a webhook on Pods could block or change those of the whole cluster. */
    private boolean mayWiden(KubeObject subject, ObjectNode webhook) {
        List<String> lost = new ArrayList<>();
        if (!LabelSelector.of(webhook.path("namespaceSelector")).isEmpty()) {
            lost.add("namespaceSelector");
        }
        if (!webhook.path("matchConditions").isEmpty()) {
            lost.add("matchConditions");
        }
        if (lost.isEmpty()) {
            return true;
        }
        String problem = "is limited by its " + String.join(" and ", lost)
                + ", which a CSV cannot express, so it would get requests from every namespace that the operator watches";
        if (!interceptsOtherApis(webhook)) {
            source.warn(subject, problem, "use an objectSelector if that matters");
            return true;
        }
        return source.confirm(subject, problem, "use an objectSelector", "accept that");
    }

    /** Whether a webhook admits objects that are not the operator's own, such as Pods. */
    boolean interceptsOtherApis() {
        return webhooks.stream().anyMatch(this::interceptsOtherApis);
    }

    private boolean interceptsOtherApis(ObjectNode webhook) {
        Set<String> own = source.of(BuiltInTypes.CRD).stream()
                .map(crd -> Crd.of(crd).group())
                .collect(toSet());
        return !Json.items(webhook.path("rules")).allMatch(rule -> own.containsAll(Json.texts(rule.path("apiGroups"))));
    }

    /** Kubernetes needs a name to be unique in its configuration, and OLM in the whole CSV. */
    private String uniqueName(KubeObject webhook, WebhookType type) {
        String name = webhook.name();
        Set<String> taken = webhooks.stream()
                .map(other -> other.path("generateName").asText())
                .collect(toSet());
        String prefix = type == WebhookType.MutatingAdmissionWebhook ? "mutate" : "validate";
        String unique = name;
        for (int i = 1; taken.contains(unique); i++) {
            unique = prefix + (i == 1 ? "" : i) + "." + name;
        }
        if (!unique.equals(name)) {
            source.note(webhook, "is renamed to " + unique + " where the source uses that name again");
        }
        return unique;
    }

    private void conversion(KubeObject crd) {
        JsonNode webhook = crd.json().at("/spec/conversion/webhook");
        backend(crd, webhook.path("clientConfig")).ifPresent(backend -> {
            ObjectNode definition = definition(
                    WebhookType.ConversionWebhook, "convert." + crd.name(), backend, webhook.path("clientConfig"));
            definition.put("sideEffects", "None").putArray("conversionCRDs").add(crd.name());
            webhooks.add(definition.set(
                    "admissionReviewVersions", Json.tree(Json.texts(webhook.path("conversionReviewVersions")))));
            crd.json().withObjectProperty("spec").remove("conversion");
        });
    }

    private void apiService(KubeObject apiService, List<ObjectNode> knownApis) {
        source.take(apiService);
        backend(apiService, apiService.json().path("spec")).ifPresent(backend -> {
            List<ObjectNode> served = knownApis.stream()
                    .filter(api -> api.path("group").asText().equals(apiService.text("/spec/group"))
                            && api.path("version").asText().equals(apiService.text("/spec/version")))
                    .toList();
            if (served.isEmpty()) {
                source.reject(
                        apiService,
                        "does not say which resources it serves, and a CSV must",
                        "name each with --api-resource PLURAL." + apiService.name() + "=KIND");
            }
            served.forEach(api -> apis.add(api.deepCopy()
                    .put("deploymentName", backend.deployment.name())
                    .put("containerPort", backend.targetPort)));
        });
    }

    private static ObjectNode definition(WebhookType type, String name, Backend backend, JsonNode clientConfig) {
        ObjectNode definition = Json.object()
                .put("type", type.name())
                .put("generateName", name)
                .put("deploymentName", backend.deployment.name())
                .put("containerPort", backend.port)
                .put("targetPort", backend.targetPort);
        String path = Json.text(clientConfig.at("/service/path"));
        return path.isEmpty() ? definition : definition.put("webhookPath", path);
    }

    /** Follows a client configuration through its Service to a Deployment, and rejects its owner if that fails. */
    private Optional<Backend> backend(KubeObject owner, JsonNode clientConfig) {
        String name = Json.text(clientConfig.at("/service/name"));
        int port = clientConfig.at("/service/port").asInt(HTTPS);
        Optional<KubeObject> service = source.find(BuiltInTypes.SERVICE, name);
        if (service.isEmpty()) {
            source.reject(
                    owner,
                    name.isEmpty()
                            ? "calls no Service, and OLM can only call the operator's own pods"
                            : "calls the Service " + name + ", which is not in the source",
                    "add a Service that selects the operator's pods"
                            + (BuiltInTypes.CRD.matches(owner.gvk()) ? ", remove spec.conversion" : ""));
            return Optional.empty();
        }
        List<Backend> found = deployments.stream()
                .filter(deployment -> selects(service.get(), deployment))
                .flatMap(
                        deployment -> targetPort(service.get(), port, deployment)
                                .map(target -> new Backend(deployment, name, port, target))
                                .stream())
                .toList();
        if (found.size() != 1) {
            source.reject(
                    owner,
                    "calls port " + port + " of the Service " + name + ", which leads to " + found.size()
                            + " Deployments",
                    "make the Service's selector and ports match exactly one");
            return Optional.empty();
        }
        backends.add(found.get(0));
        return Optional.of(found.get(0));
    }

    private static Optional<Integer> targetPort(KubeObject service, int port, KubeObject deployment) {
        return Json.items(service.json().at("/spec/ports"))
                .filter(entry -> entry.path("port").asInt() == port)
                .map(entry -> entry.path("targetPort"))
                .flatMap(target -> target.isTextual() && target.asInt() == 0
                        ? ManifestTrees.containers(deployment).stream()
                                .flatMap(container -> Json.items(container.path("ports")))
                                .filter(declared -> declared.path("name").equals(target))
                                .map(declared -> declared.path("containerPort").asInt())
                        : Stream.of(target.asInt() == 0 ? port : target.asInt()))
                .findFirst();
    }
}
