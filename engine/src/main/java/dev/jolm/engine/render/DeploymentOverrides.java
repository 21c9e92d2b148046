package dev.jolm.engine.render;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.engine.patch.DeploymentPatches;
import dev.jolm.engine.patch.ImageRewrites;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An administrator's overrides for an operator's Deployments.
 *
 * @param config a Subscription's {@code spec.config}; a missing node if there is none
 * @param proxy the status of OpenShift's cluster-wide Proxy; a missing node if there is none
 * @param rewrites the Subscription's image rewrites, then the cluster's
 */
public record DeploymentOverrides(JsonNode config, JsonNode proxy, DeploymentPatches patches, ImageRewrites rewrites) {
    public static final DeploymentOverrides NONE =
            new DeploymentOverrides(Json.MAPPER.missingNode(), Json.MAPPER.missingNode());

    private static final List<Map.Entry<String, String>> PROXY_VARIABLES = List.of(
            Map.entry("HTTP_PROXY", "httpProxy"),
            Map.entry("HTTPS_PROXY", "httpsProxy"),
            Map.entry("NO_PROXY", "noProxy"));

    public DeploymentOverrides(JsonNode config, JsonNode proxy) {
        this(config, proxy, DeploymentPatches.NONE, ImageRewrites.NONE);
    }

    /** Adds the configured annotations to an object or pod template. Existing annotations take precedence. */
    void annotate(ObjectNode object) {
        Json.textMap(config.path("annotations"))
                .forEach((key, value) ->
                        object.withObject("/metadata/annotations").putIfAbsent(key, TextNode.valueOf(value)));
    }

    public void applyTo(ObjectNode pod) {
        PodSpecListEditor.objects(pod.path("containers")).forEach(this::applyToContainer);
        items("tolerations").forEach(toleration -> PodSpecListEditor.addIfAbsent(pod, "tolerations", toleration));
        items("volumes").forEach(volume -> PodSpecListEditor.putByName(pod, "volumes", volume));
        replace(pod, "nodeSelector");
        if (config.path("affinity").isObject()) {
            applyAffinity(pod, config.path("affinity"));
        }
    }

    private void applyToContainer(ObjectNode container) {
        Stream.concat(items("env").stream(), proxyVariables())
                .forEach(variable -> PodSpecListEditor.putByName(container, "env", variable));
        items("envFrom").forEach(source -> PodSpecListEditor.addIfAbsent(container, "envFrom", source));
        items("volumeMounts").forEach(mount -> PodSpecListEditor.putByName(container, "volumeMounts", mount));
        replace(container, "resources");
    }

    private Stream<ObjectNode> proxyVariables() {
        Set<String> configured =
                items("env").stream().map(PodSpecListEditor::name).collect(toSet());
        if (PROXY_VARIABLES.stream().anyMatch(variable -> configured.contains(variable.getKey()))) {
            return Stream.empty();
        }
        return PROXY_VARIABLES.stream()
                .map(variable -> Json.object()
                        .put("name", variable.getKey())
                        .put("value", Json.text(proxy.path(variable.getValue()))))
                .filter(variable -> !variable.path("value").asText().isEmpty());
    }

    private static void applyAffinity(ObjectNode pod, JsonNode wanted) {
        ObjectNode affinity = pod.withObjectProperty("affinity");
        wanted.forEachEntry((part, value) -> {
            if (value.isEmpty()) {
                affinity.remove(part);
            } else {
                affinity.set(part, value.deepCopy());
            }
        });
        if (wanted.isEmpty() || affinity.isEmpty()) {
            pod.remove("affinity");
        }
    }

    private void replace(ObjectNode target, String field) {
        if (config.path(field).isObject()) {
            target.set(field, config.path(field).deepCopy());
        }
    }

    private List<ObjectNode> items(String field) {
        return PodSpecListEditor.objects(config.path(field));
    }
}
