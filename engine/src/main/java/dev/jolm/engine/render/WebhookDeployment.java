package dev.jolm.engine.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Deployment that serves webhooks or APIServices, with the one Service that they share. */
public record WebhookDeployment(
        ClusterServiceVersion csv,
        CsvSpec.Deployment deployment,
        List<CsvSpec.Webhook> webhooks,
        List<CsvSpec.ApiServiceDescription> apis) {
    private static final int HTTPS = 443;
    private static final int MAX_PORT = 65535;

    /** A Service port that a definition asks for, and the number or name of the port that pods listen on. */
    record Route(int port, String target) {
        static Route of(CsvSpec.Webhook webhook) {
            int port = orHttps(webhook.containerPort());
            String target = webhook.targetPort() == null ? "" : Json.text(webhook.targetPort());
            return new Route(port, target.isEmpty() || target.equals("0") ? String.valueOf(port) : target);
        }

        static Route of(CsvSpec.ApiServiceDescription api) {
            int port = orHttps(api.containerPort());
            return new Route(port, String.valueOf(port));
        }

        private static int orHttps(@Nullable Integer port) {
            return port == null || port == 0 ? HTTPS : port;
        }
    }

    private record ServiceReference(String namespace, String name, int port, String path) {}

    private record ClientConfig(
            ServiceReference service,
            @JsonInclude(JsonInclude.Include.ALWAYS) String caBundle) {}

    public static List<WebhookDeployment> of(ClusterServiceVersion csv) {
        return csv.spec().deployments().stream()
                .map(deployment -> new WebhookDeployment(
                        csv,
                        deployment,
                        csv.spec().webhookdefinitions().stream()
                                .filter(webhook -> webhook.deploymentName().equals(deployment.name()))
                                .toList(),
                        csv.spec().ownedApiServices().stream()
                                .filter(api -> api.deploymentName().equals(deployment.name()))
                                .toList()))
                .filter(server -> !server.webhooks.isEmpty() || !server.apis.isEmpty())
                .toList();
    }

    /** A Deployment name may be too long for a Service, contain dots, or start with a digit. */
    public static ObjectKey service(String namespace, String deploymentName) {
        return new ObjectKey(
                namespace, Labels.value(deploymentName.replace('.', '-').replaceFirst("^(?=[0-9])", "x") + "-service"));
    }

    public ObjectKey service() {
        return service(csv.namespace(), deployment.name());
    }

    public ObjectKey secret() {
        return new ObjectKey(csv.namespace(), service().name() + "-cert");
    }

    /** The only host name that the API server verifies. Older upstream OLM certificates lack some of the others. */
    public String serverName() {
        return service().name() + "." + csv.namespace() + ".svc";
    }

    /** The DNS names for its certificate. */
    public List<String> hosts() {
        String host = service().name() + "." + csv.namespace();
        return List.of(host, host + ".svc", host + ".svc.cluster.local");
    }

    /** The Service port for each route. If two routes request the same port, the second gets the next free one. */
    Map<Route, Integer> ports() {
        List<Route> routes = Stream.concat(
                        apis.stream().map(Route::of), webhooks.stream().map(Route::of))
                .distinct()
                .toList();
        Set<Integer> asked = routes.stream().map(Route::port).collect(toSet());
        Map<Route, Integer> ports = new LinkedHashMap<>();
        for (Route route : routes) {
            int port = route.port;
            while (ports.containsValue(port) || (port != route.port && asked.contains(port))) {
                port = port % MAX_PORT + 1;
            }
            ports.put(route, port);
        }
        return ports;
    }

    /** How the API server reaches a route: {@code service} and {@code caBundle}, as in a webhook's client configuration. */
    ObjectNode clientConfig(Route route, String path, String ca) {
        var reference =
                new ServiceReference(csv.namespace(), service().name(), requireNonNull(ports().get(route)), path);
        return Json.tree(
                new ClientConfig(reference, Base64.getEncoder().encodeToString(ca.getBytes(UTF_8))), ObjectNode.class);
    }

    /** The Service that a client configuration, or an APIService's spec, points at. */
    public static ObjectKey serviceOf(JsonNode clientConfig) {
        return ObjectKey.of(clientConfig.path("service"));
    }
}
