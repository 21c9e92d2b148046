package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.HashSet;
import java.util.Optional;

/**
 * Renders a Deployment's spec as upstream OLM would, which is without the corrections and defaults of {@link
 * DeploymentRenderer}.
 */
public final class UpstreamDeploymentRenderer {
    private UpstreamDeploymentRenderer() {}

    /**
     * @param csv its {@code jolm.dev/} annotations are left out
     * @param config the Subscription's {@code spec.config}, or a missing node
     * @param caHash present if the Deployment serves webhooks or APIServices
     */
    public static ObjectNode spec(
            ClusterServiceVersion csv, CsvSpec.Deployment entry, JsonNode config, Optional<String> caHash) {
        ObjectNode spec = DeploymentShapeValidator.spec(entry).put("revisionHistoryLimit", 1);
        ObjectNode template = spec.withObjectProperty("template");
        ObjectNode pod = template.withObjectProperty("spec");
        csv.annotations().forEach((key, value) -> {
            if (!key.startsWith(Labels.JOLM_PREFIX)) {
                template.withObject("/metadata/annotations").put(key, value);
            }
        });
        caHash.ifPresent(hash -> {
            if (pod.path("serviceAccountName").asText().isEmpty()) {
                pod.put("serviceAccountName", "default");
            }
            var everyVolume = new HashSet<>(pod.path("volumes").findValuesAsText("name"));
            new ServingCertificateMounts(entry.name() + "-service-cert", hash, everyVolume).addTo(template);
        });
        var overrides = new DeploymentOverrides(config, Json.MAPPER.missingNode());
        overrides.applyTo(pod);
        overrides.annotate(template);
        if (config.at("/affinity/podAntiAffinity").equals(Json.object())) {
            pod.remove("affinity");
        }
        ObjectNode conditionName =
                Json.object().put("name", "OPERATOR_CONDITION_NAME").put("value", csv.name());
        PodSpecListEditor.objects(pod.path("containers"))
                .forEach(container -> PodSpecListEditor.putByName(container, "env", conditionName));
        return spec;
    }
}
