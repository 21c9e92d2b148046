package dev.jolm.engine.create;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.render.WebhookDeployment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Names what a pod cannot start without, and the bundle does not create. */
final class PodDependencyCheck {
    private static final ApiType CLAIM = ApiType.namespaced("v1", "PersistentVolumeClaim", "persistentvolumeclaims");

    private PodDependencyCheck() {}

    static void apply(SourceObjects source, KubeObject deployment) {
        JsonNode pod = deployment.json().at(ManifestTrees.POD);
        String issued = WebhookDeployment.service("", deployment.name()).name() + "-cert";
        Map.of(
                        BuiltInTypes.SECRET,
                        List.of("secret", "secretRef", "secretKeyRef"),
                        BuiltInTypes.CONFIG_MAP,
                        List.of("configMap", "configMapRef", "configMapKeyRef"),
                        CLAIM,
                        List.of("persistentVolumeClaim"))
                .entrySet()
                .stream()
                .flatMap(kind -> kind.getValue().stream()
                        .flatMap(field -> pod.findValues(field).stream())
                        .filter(reference -> reference.isObject()
                                && !reference.path("optional").asBoolean())
                        .map(reference -> Stream.of("secretName", "claimName", "name")
                                .map(field -> Json.text(reference.path(field)))
                                .collect(joining()))
                        .filter(name -> !List.of(issued, "kube-root-ca.crt").contains(name)
                                && source.find(kind.getKey(), name).isEmpty())
                        .map(name -> kind.getKey().kind() + " " + name))
                .sorted()
                .forEach(missing -> source.warn(
                        deployment,
                        "needs the " + missing + ", which the bundle does not create",
                        "tell users to create it in the operator's namespace"));
    }
}
