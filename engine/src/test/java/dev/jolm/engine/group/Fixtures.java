package dev.jolm.engine.group;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Small objects for the tests of this package. */
final class Fixtures {
    static final Instant NOW = Instant.parse("2026-01-02T03:04:05Z");

    private Fixtures() {}

    /** A group whose status is up to date. With no targets it is global. */
    static OperatorGroup group(String namespace, String... targets) {
        return settled(group(namespace, Json.object().set("targetNamespaces", Json.tree(targets))));
    }

    static OperatorGroup group(String namespace, ObjectNode spec) {
        return OperatorGroup.of(OperatorGroup.TYPE.newObject(namespace, "group").set("spec", spec));
    }

    static OperatorGroup settled(OperatorGroup group, Resource... namespaces) {
        return OperatorGroup.of(group.json()
                .deepCopy()
                .set(
                        "status",
                        Json.tree(OperatorGroupStatusCalculator.of(
                                group, List.of(group), Optional.empty(), () -> List.of(namespaces), NOW))));
    }

    static OperatorGroup listing(OperatorGroup group, String apis) {
        return OperatorGroup.of(
                with(group, "/metadata/annotations", Json.object().put(Labels.PROVIDED_APIS, apis)));
    }

    static ClusterServiceVersion csv(String namespace, String yaml) {
        ObjectNode csv = Yaml.object(yaml)
                .put("apiVersion", ClusterServiceVersion.TYPE.gvk().apiVersion())
                .put("kind", ClusterServiceVersion.TYPE.kind());
        csv.withObject("/metadata").put("namespace", namespace).putIfAbsent("name", TextNode.valueOf("a.v1"));
        return ClusterServiceVersion.of(csv);
    }

    /** A CSV that owns {@code Kind.version} for each argument, in the API group {@code example.com}. */
    static ClusterServiceVersion owning(String namespace, String... apis) {
        String owned = Stream.of(apis)
                .map(api -> api.split("\\."))
                .map(api -> "{name: %ss.example.com, kind: %s, version: %s}"
                        .formatted(api[0].toLowerCase(Locale.ROOT), api[0], api[1]))
                .collect(joining(", "));
        return csv(namespace, "spec: {customresourcedefinitions: {owned: [" + owned + "]}}");
    }

    static KubeObject object(String yaml) {
        return new KubeObject(Yaml.object(yaml));
    }

    /** A copy in which the mapping at a pointer has these entries too. */
    static ObjectNode with(Resource object, String pointer, ObjectNode entries) {
        ObjectNode copy = object.json().deepCopy();
        copy.withObject(pointer).setAll(entries);
        return copy;
    }
}
