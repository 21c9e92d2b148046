package dev.jolm.planner.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Gvk;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.csv.AccountBinding;
import dev.jolm.planner.deployment.CertificateMounts;
import dev.jolm.planner.deployment.Deployments;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Renders the Service, the Secret and the RBAC of a Deployment that serves. */
public final class ServerObjects {
    /** Marks these objects, so that they can be found once the CSV no longer asks for them. */
    public static final String SERVES = Labels.JOLM_PREFIX + "serves";

    private static final String SYSTEM_NAMESPACE = "kube-system";
    private static final String DELEGATOR = "system:auth-delegator";

    private final Server server;
    private final ClusterServiceVersion csv;

    public ServerObjects(Server server) {
        this.server = server;
        this.csv = server.csv();
    }

    public ObjectNode service() {
        ObjectNode service = local(Types.SERVICE, server.service());
        align(service);
        return service;
    }

    /**
     * Gives a Service this server's selector and ports, and keeps its other ports. A plan does so to a Service of the same
     * name that its bundle ships, or the two writers would take those fields from each other for ever.
     */
    public void align(ObjectNode service) {
        ObjectNode spec = service.get("spec") instanceof ObjectNode given ? given : service.putObject("spec");
        Map<Server.Route, Integer> ours = server.ports();
        ArrayNode ports = Json.array();
        for (JsonNode port : spec.path("ports")) {
            if (port instanceof ObjectNode other
                    && !(ours.containsValue(port.path("port").asInt())
                            && port.path("protocol").asText("TCP").equals("TCP"))) {
                // Only a Service's sole port may go without a name.
                ports.add(
                        other.has("name")
                                ? other
                                : other.put("name", port.path("port").asText()));
            }
        }
        ours.forEach((route, port) -> ports.add(port(port, route.target())));
        spec.set("ports", ports);
        spec.set("selector", Json.tree(Deployments.selectingLabels(server.deployment())));
    }

    /**
     * The Secret with the certificate.
     *
     * @param data the Secret's keys, with their values in base 64
     */
    public ObjectNode secret(Map<String, String> data, String caHash) {
        ObjectNode secret = local(Types.SECRET, server.secret()).put("type", "kubernetes.io/tls");
        secret.withObject("/metadata/annotations").put(CertificateMounts.CA_HASH, caHash);
        return secret.set("data", Json.tree(data));
    }

    /**
     * The Role for that Secret, and the three bindings.
     *
     * @param live finds an object, for the two names that every namespace shares
     */
    public List<ObjectNode> rbac(BiFunction<Gvk, Key, Optional<Resource>> live) {
        String secret = server.secret().name();
        ObjectNode role = local(Types.ROLE, server.secret());
        role.putArray("rules")
                .add(Json.tree(new CsvSpec.PolicyRule(
                        List.of("get"), List.of(""), List.of("secrets"), List.of(secret), List.of())));
        return List.of(
                role,
                bind(local(Types.ROLE_BINDING, server.secret()), Types.ROLE, secret),
                bind(shared(Types.CLUSTER_ROLE_BINDING, "", DELEGATOR, live), Types.CLUSTER_ROLE, DELEGATOR),
                bind(
                        shared(Types.ROLE_BINDING, SYSTEM_NAMESPACE, "auth-reader", live),
                        Types.ROLE,
                        "extension-apiserver-authentication-reader"));
    }

    /** What early releases of OLM made for an APIService, under its name. */
    public static List<KubeObject> legacy(String namespace, String apiService) {
        return Stream.of(
                        Types.SERVICE.newObject(namespace, apiService.replace('.', '-')),
                        Types.SECRET.newObject(namespace, apiService + "-cert"),
                        Types.ROLE.newObject(namespace, apiService + "-cert"),
                        Types.ROLE_BINDING.newObject(namespace, apiService + "-cert"),
                        Types.CLUSTER_ROLE_BINDING.newObject("", apiService + "-" + DELEGATOR),
                        Types.ROLE_BINDING.newObject(SYSTEM_NAMESPACE, apiService + "-auth-reader"))
                .map(KubeObject::new)
                .toList();
    }

    private static ObjectNode port(int port, String target) {
        ObjectNode entry = Json.object()
                .put("name", String.valueOf(port))
                .put("port", port)
                .put("protocol", "TCP");
        return target.matches("[0-9]{1,9}")
                ? entry.put("targetPort", Integer.parseInt(target))
                : entry.put("targetPort", target);
    }

    /** No owner labels, which would have the Role granted in the operator's target namespaces too. */
    private ObjectNode local(ApiType type, Key key) {
        return OwnerReference.plain(csv).addTo(Labels.managed(marked(type.newObject(key.namespace(), key.name()))));
    }

    /** Upstream's name, which leaves out the namespace, unless a Deployment in another namespace has it. */
    private ObjectNode shared(
            ApiType type, String namespace, String suffix, BiFunction<Gvk, Key, Optional<Resource>> live) {
        String plain = server.service().name() + "-" + suffix;
        String qualified = plain + ":" + csv.namespace();
        boolean taken = live.apply(type.gvk(), new Key(namespace, qualified)).isPresent()
                || live.apply(type.gvk(), new Key(namespace, plain))
                        .filter(found -> !found.label(Labels.OWNER_NAMESPACE)
                                .orElse(found.text("/subjects/0/namespace"))
                                .equals(csv.namespace()))
                        .isPresent();
        return Labels.ownedBy(csv, marked(type.newObject(namespace, taken ? qualified : plain)));
    }

    private ObjectNode marked(ObjectNode object) {
        object.withObject("/metadata/annotations")
                .put(SERVES, server.deployment().name());
        return object;
    }

    private ObjectNode bind(ObjectNode binding, ApiType roleType, String role) {
        return AccountBinding.fill(
                binding, roleType, role, new Key(csv.namespace(), Deployments.account(server.deployment())));
    }
}
