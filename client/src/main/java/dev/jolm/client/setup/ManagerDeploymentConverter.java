package dev.jolm.client.setup;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Converts between {@link ManagerDeploymentSettings} and the manager's Deployment. */
final class ManagerDeploymentConverter {
    static final String CA_NAME = "jolm-registry-ca";
    static final String CA_KEY = "ca.crt";

    private static final String POD = "/spec/template/spec";
    private static final String OWN_IMAGE = "JOLM_IMAGE";
    private static final String CA_DIRECTORY = "/registry-ca";
    private static final String CA_FLAG = "--registry-ca=" + CA_DIRECTORY + "/" + CA_KEY;

    private ManagerDeploymentConverter() {}

    /** The ConfigMap that the Deployment mounts, if any, then the Deployment. */
    static List<ObjectNode> objects(ManagerDeploymentSettings options) {
        ObjectNode deployment = SetupManifests.deployment(options.namespace());
        deployment.withObject("/spec").put("replicas", options.replicas());
        options.pullSecrets()
                .forEach(name -> deployment
                        .withArray(POD + "/imagePullSecrets")
                        .addObject()
                        .put("name", name));
        ObjectNode container = container(deployment).put("image", options.image());
        container.withObject("/resources/limits").put("memory", options.memory());
        options.flags().forEach(container.withArray("/args")::add);
        container.withArray("/env").addObject().put("name", OWN_IMAGE).put("value", options.image());
        new TreeMap<>(options.environment())
                .forEach((name, value) -> container
                        .withArray("/env")
                        .addObject()
                        .put("name", name)
                        .put("value", value));
        return options.registryCa().isEmpty() ? List.of(deployment) : List.of(mountCa(deployment, options), deployment);
    }

    static ManagerDeploymentSettings readOptions(Resource deployment, String registryCa) {
        JsonNode container = container(deployment.json());
        Set<String> fixed =
                Json.texts(container(SetupManifests.deployment(deployment.namespace()))
                                .path("args"))
                        .stream()
                        .map(ManagerDeploymentSettings::name)
                        .collect(toSet());
        Map<String, String> environment = new TreeMap<>();
        Json.items(container.path("env"))
                .filter(variable -> !variable.has("valueFrom"))
                .forEach(variable -> environment.put(
                        variable.path("name").asText(), variable.path("value").asText()));
        environment.remove(OWN_IMAGE);
        return new ManagerDeploymentSettings(
                deployment.namespace(),
                container.path("image").asText(),
                deployment.json().at("/spec/replicas").asInt(),
                container.at("/resources/limits/memory").asText(),
                deployment.json().at(POD + "/imagePullSecrets").findValuesAsText("name"),
                environment,
                joined(Json.texts(container.path("args"))).stream()
                        .filter(flag -> !fixed.contains(ManagerDeploymentSettings.name(flag)) && !flag.equals(CA_FLAG))
                        .toList(),
                registryCa);
    }

    /** Joins a flag and its value, which may be two arguments in a hand-edited Deployment. */
    private static List<String> joined(List<String> arguments) {
        Deque<String> flags = new ArrayDeque<>();
        arguments.forEach(
                word -> flags.add(word.startsWith("-") || flags.isEmpty() ? word : flags.removeLast() + "=" + word));
        return List.copyOf(flags);
    }

    private static ObjectNode mountCa(ObjectNode deployment, ManagerDeploymentSettings options) {
        ObjectNode container = container(deployment);
        container.withArray("/args").add(CA_FLAG);
        container.withArray("/volumeMounts").addObject().put("name", CA_NAME).put("mountPath", CA_DIRECTORY);
        deployment
                .withArray(POD + "/volumes")
                .addObject()
                .put("name", CA_NAME)
                .putObject("configMap")
                .put("name", CA_NAME);
        // The manager reads the file only at startup, so a change must restart it.
        deployment
                .withObject("/spec/template/metadata/annotations")
                .put(Labels.JOLM_PREFIX + "registry-ca", Hashes.sha256(options.registryCa()));
        ObjectNode authorities = BuiltInTypes.CONFIG_MAP.newObject(options.namespace(), CA_NAME);
        authorities.putObject("data").put(CA_KEY, options.registryCa());
        return SetupManifests.own(authorities);
    }

    private static ObjectNode container(ObjectNode deployment) {
        return Json.items(deployment.at(POD + "/containers"))
                .filter(container -> container.path("name").asText().equals("manager"))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(Json::object);
    }
}
