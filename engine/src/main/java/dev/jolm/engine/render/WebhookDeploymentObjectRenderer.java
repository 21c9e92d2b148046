package dev.jolm.engine.render;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ServicePort;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The objects of a Deployment that serves webhooks or APIServices. */
public final class WebhookDeploymentObjectRenderer {
    /** Marks these objects, so that they can be found after the CSV no longer defines them. */
    public static final String SERVES = Labels.JOLM_PREFIX + "serves";

    private static final String SYSTEM_NAMESPACE = "kube-system";
    private static final String DELEGATOR = "system:auth-delegator";

    private final WebhookDeployment server;
    private final InstallTarget target;
    private final RenderConfig config;
    private final RenderConfig.TlsData certificate;

    WebhookDeploymentObjectRenderer(WebhookDeployment server, InstallTarget target, RenderConfig config) {
        this.server = server;
        this.target = target;
        this.config = config;
        this.certificate = config.certificate(server.deployment().name());
    }

    public WebhookDeployment server() {
        return server;
    }

    /** The CA that its clients trust, in PEM. */
    public String ca() {
        return certificate.ca();
    }

    public WebhookDeploymentObjectRenderer withCertificate(RenderConfig.TlsData issued) {
        return new WebhookDeploymentObjectRenderer(
                server,
                target,
                config.withCertificates(Map.of(server.deployment().name(), issued)));
    }

    public List<ObjectNode> all() {
        return Stream.of(List.of(service(), secret()), rbac(), webhookConfigurations(), apiServices())
                .flatMap(List::stream)
                .toList();
    }

    public List<ObjectNode> webhookConfigurations() {
        return AdmissionWebhookRenderer.render(server, target, certificate.ca(), config.webhookConfigurations());
    }

    public List<ObjectNode> apiServices() {
        return ApiServiceRenderer.render(server, target, certificate.ca(), config);
    }

    /** The {@code spec.conversion} of each CRD that it converts, by the CRD's name. */
    public Map<String, ObjectNode> conversions() {
        return ConversionWebhookRenderer.render(server, certificate.ca());
    }

    ServingCertificateMounts mounts() {
        Set<String> running = config
                .existing(
                        BuiltInTypes.DEPLOYMENT,
                        new ObjectKey(target.namespace(), server.deployment().name()))
                .stream()
                .filter(live -> live.isTrue("Available"))
                .flatMap(live -> Json.items(live.json().at("/spec/template/spec/volumes")))
                .map(volume -> volume.path("name").asText())
                .collect(toSet());
        return new ServingCertificateMounts(server.secret().name(), certificate.caHash(), running);
    }

    public ObjectNode service() {
        ObjectNode service = local(BuiltInTypes.SERVICE, server.service());
        alignService(server, service);
        return service;
    }

    /**
     * Sets this server's selector and ports on a Service, and keeps its other ports. An InstallPlan does the same to a
     * shipped Service with the same name. Otherwise the two writers would keep overwriting each other's fields.
     */
    static void alignService(WebhookDeployment server, ObjectNode service) {
        ObjectNode spec = service.get("spec") instanceof ObjectNode given ? given : service.putObject("spec");
        Map<WebhookDeployment.Route, Integer> ours = server.ports();
        ArrayNode ports = Json.array();
        for (JsonNode port : spec.path("ports")) {
            if (port instanceof ObjectNode other
                    && !(ours.containsValue(port.path("port").asInt())
                            && port.path("protocol").asText("TCP").equals("TCP"))) {
                // A port may be unnamed only if it is the Service's only port.
                ports.add(
                        other.has("name")
                                ? other
                                : other.put("name", port.path("port").asText()));
            }
        }
        ours.forEach((route, port) -> ports.add(Json.tree(port(port, route.target()))));
        spec.set("ports", ports);
        spec.set("selector", Json.tree(DeploymentRenderer.selectingLabels(server.deployment())));
    }

    public ObjectNode secret() {
        ObjectNode secret = local(BuiltInTypes.SECRET, server.secret()).put("type", "kubernetes.io/tls");
        secret.withObject("/metadata/annotations").put(ServingCertificateMounts.CA_HASH, certificate.caHash());
        return secret.set("data", Json.tree(certificate.secretData()));
    }

    /** The Role that reads the certificate's Secret, and the three bindings. */
    public List<ObjectNode> rbac() {
        String secret = server.secret().name();
        return List.of(
                RbacObjectHelpers.withRules(
                        local(BuiltInTypes.ROLE, server.secret()),
                        List.of(RbacObjectHelpers.rule(List.of("get"), "", "secrets", secret))),
                bind(local(BuiltInTypes.ROLE_BINDING, server.secret()), BuiltInTypes.ROLE, secret),
                bind(shared(BuiltInTypes.CLUSTER_ROLE_BINDING, "", DELEGATOR), BuiltInTypes.CLUSTER_ROLE, DELEGATOR),
                bind(
                        shared(BuiltInTypes.ROLE_BINDING, SYSTEM_NAMESPACE, "auth-reader"),
                        BuiltInTypes.ROLE,
                        "extension-apiserver-authentication-reader"));
    }

    /** The objects that early OLM releases created for an APIService, named after it. */
    public static List<KubeObject> legacy(String namespace, String apiService) {
        return Stream.of(
                        BuiltInTypes.SERVICE.newObject(namespace, apiService.replace('.', '-')),
                        BuiltInTypes.SECRET.newObject(namespace, apiService + "-cert"),
                        BuiltInTypes.ROLE.newObject(namespace, apiService + "-cert"),
                        BuiltInTypes.ROLE_BINDING.newObject(namespace, apiService + "-cert"),
                        BuiltInTypes.CLUSTER_ROLE_BINDING.newObject("", apiService + "-" + DELEGATOR),
                        BuiltInTypes.ROLE_BINDING.newObject(SYSTEM_NAMESPACE, apiService + "-auth-reader"))
                .map(KubeObject::new)
                .toList();
    }

    private static ServicePort port(int port, String target) {
        var entry = new ServicePort();
        entry.setName(String.valueOf(port));
        entry.setPort(port);
        entry.setProtocol("TCP");
        entry.setTargetPort(
                target.matches("[0-9]{1,9}") ? new IntOrString(Integer.parseInt(target)) : new IntOrString(target));
        return entry;
    }

    /** Has no owner labels, because they would cause the Role to be copied to the operator's target namespaces. */
    private ObjectNode local(ApiType type, ObjectKey key) {
        return target.owner().addTo(Labels.managed(marked(type.newObject(key.namespace(), key.name()))));
    }

    /** Uses upstream OLM's name, which omits the namespace, unless a Deployment in another namespace has taken it. */
    private ObjectNode shared(ApiType type, String namespace, String suffix) {
        String plain = server.service().name() + "-" + suffix;
        String qualified = plain + ":" + target.namespace();
        boolean taken =
                config.existing(type, new ObjectKey(namespace, qualified)).isPresent()
                        || config.existing(type, new ObjectKey(namespace, plain))
                                .filter(found -> !found.label(Labels.OWNER_NAMESPACE)
                                        .orElse(found.text("/subjects/0/namespace"))
                                        .equals(target.namespace()))
                                .isPresent();
        return target.addOwnerLabels(marked(type.newObject(namespace, taken ? qualified : plain)));
    }

    private ObjectNode marked(ObjectNode object) {
        object.withObject("/metadata/annotations")
                .put(SERVES, server.deployment().name());
        return object;
    }

    private ObjectNode bind(ObjectNode binding, ApiType roleType, String role) {
        return RbacObjectHelpers.bind(
                binding,
                roleType,
                role,
                new ObjectKey(target.namespace(), DeploymentRenderer.serviceAccountName(server.deployment())));
    }
}
