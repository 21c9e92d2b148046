package dev.jolm.client.setup;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.registry.oci.CacheSizeParser;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Converts between {@link ManagerDeploymentSettings} and the manager's Deployment. */
final class ManagerDeploymentConverter {
    static final String CA_NAME = "jolm-registry-ca";
    static final String CA_KEY = "ca.crt";

    private static final String POD = "/spec/template/spec";
    private static final String OWN_IMAGE = "JOLM_IMAGE";
    private static final String CA_DIRECTORY = "/registry-ca";
    private static final String CA_FLAG = "--registry-ca=" + CA_DIRECTORY + "/" + CA_KEY;
    private static final String HEALTH_FLAG = "--health-port=";
    private static final String PACKAGE_API_FLAG = "--package-api-port=";
    private static final String CACHE_FLAG = "--cache-size=";
    private static final String DEFAULT_CACHE = CACHE_FLAG + "2Gi";

    /** For what the cache directory holds besides the cache: images that are being unpacked, and loaded catalogs. */
    private static final int WORKING_GIBIBYTES = 2;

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
        configureNetwork(deployment, options.network());
        configureStorage(container, options.flags());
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
        Set<String> fixed = Stream.concat(
                        Json.texts(container(SetupManifests.deployment(deployment.namespace()))
                                        .path("args"))
                                .stream(),
                        Stream.of(HEALTH_FLAG, PACKAGE_API_FLAG))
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
                        .filter(flag -> !fixed.contains(ManagerDeploymentSettings.name(flag)))
                        .filter(flag -> !flag.equals(CA_FLAG) && !flag.equals(DEFAULT_CACHE))
                        .toList(),
                registryCa,
                new ManagerNetworkSettings(
                        port(container, "packages").path("containerPort").asInt(),
                        port(container, "metrics").path("containerPort").asInt(),
                        deployment.json().at(POD + "/hostNetwork").asBoolean()));
    }

    private static void configureNetwork(ObjectNode deployment, ManagerNetworkSettings network) {
        ObjectNode container = container(deployment);
        container
                .withArray("/args")
                .add(HEALTH_FLAG + network.healthPort())
                .add(PACKAGE_API_FLAG + network.packageApiPort());
        port(container, "metrics").put("containerPort", network.healthPort());
        port(container, "packages").put("containerPort", network.packageApiPort());
        if (network.isOnHost()) {
            deployment.withObject(POD).put("hostNetwork", true).put("dnsPolicy", "ClusterFirstWithHostNet");
            // A new pod cannot start on a node until the old one there has released the ports.
            deployment
                    .withObject("/spec/strategy/rollingUpdate")
                    .put("maxSurge", 0)
                    .put("maxUnavailable", 1);
        }
    }

    /** Some clusters evict a pod that uses more ephemeral storage than it requests. */
    private static void configureStorage(ObjectNode container, List<String> flags) {
        Optional<String> chosen =
                flags.stream().filter(flag -> flag.startsWith(CACHE_FLAG)).findFirst();
        if (chosen.isEmpty()) {
            container.withArray("/args").add(DEFAULT_CACHE);
        }
        String size = chosen.orElse(DEFAULT_CACHE).substring(CACHE_FLAG.length());
        long bytes = CacheSizeParser.bytes(size)
                .orElseThrow(() -> new InputException(
                        "the Deployment has the invalid " + CACHE_FLAG + size + "; pass one such as 2Gi"));
        long gibibytes = (long) Math.ceil(bytes / (double) (1 << 30)) + WORKING_GIBIBYTES;
        container.withObject("/resources/requests").put("ephemeral-storage", gibibytes + "Gi");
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
        return named(deployment.at(POD + "/containers"), "manager");
    }

    private static ObjectNode port(JsonNode container, String name) {
        return named(container.path("ports"), name);
    }

    private static ObjectNode named(JsonNode list, String name) {
        return Json.items(list)
                .filter(item -> item.path("name").asText().equals(name))
                .map(ObjectNode.class::cast)
                .findFirst()
                .orElseGet(Json::object);
    }
}
