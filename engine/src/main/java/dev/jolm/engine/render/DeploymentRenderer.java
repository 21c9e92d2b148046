package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.patch.DeploymentPatches;
import dev.jolm.engine.patch.ImageRewrites;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Renders the Deployments of a CSV that has passed {@link DeploymentShapeValidator}. */
public final class DeploymentRenderer {
    private static final String SPEC_HASH = "olm.deployment-spec-hash";

    private DeploymentRenderer() {}

    static ObjectNode render(
            String release,
            CsvSpec.Deployment entry,
            InstallTarget target,
            Optional<ServingCertificateMounts> certificate,
            DeploymentOverrides overrides) {
        ObjectNode spec = DeploymentShapeValidator.spec(entry).put("revisionHistoryLimit", 1);
        ObjectNode template = spec.withObjectProperty("template");
        ObjectNode pod = template.withObjectProperty("spec");
        target.podAnnotations()
                .forEach((key, value) ->
                        template.withObject("/metadata/annotations").put(key, value));
        // Also done before the overrides, so that a later duplicate cannot undo one.
        normalize(pod);
        certificate.ifPresent(mounts -> mounts.addTo(template));
        overrides.applyTo(pod);
        overrides.annotate(template);

        ObjectNode deployment = metadata(entry, target);
        overrides.annotate(deployment);
        deployment.set("spec", spec);
        return complete(release, patched(deployment, overrides.patches()), target, overrides.rewrites());
    }

    /** The Deployment's name and the labels that its CSV gives it. */
    static ObjectNode metadata(CsvSpec.Deployment entry, InstallTarget target) {
        ObjectNode deployment = BuiltInTypes.DEPLOYMENT.newObject(target.namespace(), entry.name());
        entry.label().forEach(deployment.withObject("/metadata/labels")::put);
        return deployment;
    }

    private static ObjectNode patched(ObjectNode deployment, DeploymentPatches patches) {
        if (patches.isEmpty()) {
            return deployment;
        }
        // A JSON patch can add only to a map that exists, as these do in the live object.
        Stream.of("/metadata/labels", "/metadata/annotations", "/spec/template/metadata/annotations")
                .forEach(deployment::withObject);
        ObjectNode result = patches.applyTo(deployment);
        var entry = new CsvSpec.Deployment(new KubeObject(result).name(), Map.of(), result.withObjectProperty("spec"));
        DeploymentShapeValidator.problem(entry).ifPresent(error -> {
            throw InputException.about(
                    UpgradeAnnotations.PATCHES + " makes Deployment " + entry.name() + " invalid",
                    error.under("/spec").message().withAdvice("fix the patch"),
                    null);
        });
        result.withObjectProperty("metadata").removeIf(value -> value.isObject() && value.isEmpty());
        return result.set("spec", DeploymentShapeValidator.spec(entry));
    }

    /** Adds what no override or patch can change. */
    private static ObjectNode complete(
            String release, ObjectNode deployment, InstallTarget target, ImageRewrites rewrites) {
        ObjectNode spec = deployment.withObjectProperty("spec");
        ObjectNode pod = spec.withObject("/template/spec");
        ObjectNode conditionName =
                Json.object().put("name", "OPERATOR_CONDITION_NAME").put("value", release);
        PodSpecListEditor.objects(pod.path("containers"))
                .forEach(container -> PodSpecListEditor.putByName(container, "env", conditionName));
        normalize(pod);
        rewrites.applyTo(pod);
        setDefaults(spec, pod);
        deployment.withObject("/metadata/labels").put(SPEC_HASH, Hashes.sha224Base62(Json.canonical(spec)));
        return target.owner().addTo(target.addOwnerLabels(deployment));
    }

    /** The ServiceAccount that the Deployment's pods run as. */
    public static String serviceAccountName(CsvSpec.Deployment entry) {
        return serviceAccountName(DeploymentShapeValidator.spec(entry).at("/template/spec"));
    }

    /** The pod labels that the Deployment's selector refers to. */
    static Map<String, String> selectingLabels(CsvSpec.Deployment entry) {
        ObjectNode spec = DeploymentShapeValidator.spec(entry);
        Map<String, String> all = podLabels(entry);
        Map<String, String> selecting = Json.textMap(spec.at("/selector/matchLabels"));
        Json.items(spec.at("/selector/matchExpressions"))
                .map(term -> term.path("key").asText())
                .filter(all::containsKey)
                .forEach(key -> selecting.put(key, all.getOrDefault(key, "")));
        return selecting.isEmpty() ? all : selecting;
    }

    public static Map<String, String> podLabels(CsvSpec.Deployment entry) {
        return Json.textMap(DeploymentShapeValidator.spec(entry).at("/template/metadata/labels"));
    }

    /** The number of the container port with this name, or the argument unchanged if there is none. */
    public static String portNumber(CsvSpec.Deployment entry, String port) {
        return allContainers(DeploymentShapeValidator.spec(entry).at("/template/spec"))
                .flatMap(container -> Json.items(container.path("ports")))
                .filter(declared -> PodSpecListEditor.name(declared).equals(port))
                .map(declared -> declared.path("containerPort").asText())
                .findFirst()
                .orElse(port);
    }

    public static String serviceAccountName(JsonNode pod) {
        return Stream.of("serviceAccountName", "serviceAccount")
                .map(field -> pod.path(field).asText())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("default");
    }

    static Stream<ObjectNode> allContainers(JsonNode pod) {
        return Stream.of("containers", "initContainers")
                .flatMap(field -> PodSpecListEditor.objects(pod.path(field)).stream());
    }

    /**
     * Server-side apply rejects duplicate keys and numbers in string fields, both of which occur in published bundles.
     */
    private static void normalize(ObjectNode pod) {
        PodSpecListEditor.deduplicate(pod.path("volumes"), PodSpecListEditor::name);
        PodSpecListEditor.deduplicate(pod.path("imagePullSecrets"), PodSpecListEditor::name);
        allContainers(pod).forEach(container -> {
            PodSpecListEditor.deduplicate(container.path("env"), PodSpecListEditor::name);
            PodSpecListEditor.deduplicate(
                    container.path("volumeMounts"),
                    mount -> mount.path("mountPath").asText());
            PodSpecListEditor.deduplicate(
                    container.path("ports"),
                    port -> port.path("containerPort").asText()
                            + port.path("protocol").asText("TCP"));
            DeploymentShapeValidator.quoteVariables(container);
        });
    }

    /**
     * Defaulted fields have no field manager, so they would outlive a release and conflict with the next release's
     * values.
     */
    private static void setDefaults(ObjectNode spec, ObjectNode pod) {
        ObjectNode strategy = spec.withObjectProperty("strategy");
        if (strategy.path("type").asText().isEmpty()) {
            strategy.put("type", "RollingUpdate");
        }
        if (strategy.path("type").asText().equals("RollingUpdate")
                && strategy.path("rollingUpdate").isEmpty()) {
            strategy.putObject("rollingUpdate").put("maxSurge", "25%").put("maxUnavailable", "25%");
        }
        if (!pod.path("serviceAccountName").asText().isEmpty()) {
            pod.set("serviceAccount", pod.get("serviceAccountName"));
        }
    }
}
