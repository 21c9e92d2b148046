package dev.jolm.client.installed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvExamples;
import java.util.List;

/** Example custom resources for an operator's APIs. */
public final class AlmExamples {
    private AlmExamples() {}

    /** The bundle's examples, or a minimal object if none is readable. Each is placed in a target namespace. */
    public static List<ObjectNode> of(ClusterServiceVersion csv, ApiType type) {
        List<ObjectNode> examples = CsvExamples.in(csv.annotations()).stream()
                .map(AlmExamples::named)
                .filter(example -> type.matches(new KubeObject(example).gvk()))
                .toList();
        if (examples.isEmpty()) {
            examples = List.of(type.newObject("", "example").set("spec", Json.object()));
        }
        examples.forEach(example -> place(example, type, OperandClient.targets(csv), csv.namespace()));
        return examples;
    }

    private static ObjectNode named(ObjectNode example) {
        return example.path("metadata").isObject()
                ? example
                : example.set("metadata", Json.object().put("name", "example"));
    }

    private static void place(ObjectNode example, ApiType type, List<String> targets, String home) {
        example.remove("status");
        ObjectNode metadata = example.withObject("/metadata");
        if (type.namespaced()) {
            metadata.put("namespace", targets.contains("") || targets.contains(home) ? home : targets.get(0));
        } else {
            metadata.remove("namespace");
        }
    }
}
