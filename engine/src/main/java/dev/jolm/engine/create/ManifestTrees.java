package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Walks manifests, which can have any shape. */
final class ManifestTrees {
    static final String POD = "/spec/template/spec";

    private ManifestTrees() {}

    /** The objects in a list. */
    static Stream<ObjectNode> objects(JsonNode list) {
        return Json.items(list).filter(JsonNode::isObject).map(ObjectNode.class::cast).toList().stream();
    }

    static List<ObjectNode> containers(Resource deployment) {
        return Stream.of("/containers", "/initContainers")
                .flatMap(list -> objects(deployment.json().at(POD + list)))
                .toList();
    }

    static Stream<ObjectNode> variables(Resource deployment) {
        return containers(deployment).stream().flatMap(container -> objects(container.path("env")));
    }

    /** Every string in a tree, by its path, such as {@code spec.ports[0].name}. */
    static Map<String, String> strings(JsonNode tree) {
        Map<String, String> found = new LinkedHashMap<>();
        collect(tree, "", found);
        return found;
    }

    private static void collect(JsonNode node, String path, Map<String, String> found) {
        if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                collect(node.get(i), path + "[" + i + "]", found);
            }
        } else if (node.isObject()) {
            node.forEachEntry((key, value) -> collect(value, path.isEmpty() ? key : path + "." + key, found));
        } else if (node.isTextual()) {
            found.put(path, node.textValue());
        }
    }

    /** Finds a Kubernetes name where it is not part of a longer one. */
    static Pattern word(String name) {
        return Pattern.compile("(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])");
    }

    /** Whether a container's arguments or variables contain a name. */
    static boolean passes(Resource deployment, String name) {
        return containers(deployment).stream()
                .flatMap(container -> Stream.of("command", "args", "env").map(container::path))
                .flatMap(settings -> strings(settings).values().stream())
                .anyMatch(word(name).asPredicate());
    }

    /** A copy with its keys in order, so that the output does not depend on how the source was written. */
    static JsonNode sorted(JsonNode node) {
        if (node.isArray()) {
            return Json.array()
                    .addAll(node.valueStream().map(ManifestTrees::sorted).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = Json.object();
        node.propertyStream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(field -> copy.set(field.getKey(), sorted(field.getValue())));
        return copy;
    }
}
