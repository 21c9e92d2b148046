package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.convert.ConvertedObject;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Brings the source's objects into the one form that the other steps expect. */
final class SourceNormalizer {
    /** Written by tools that take no part in an install by OLM. */
    private static final Pattern TOOL_ANNOTATION = Pattern.compile(
            "((meta\\.)?helm\\.sh|(internal\\.)?config\\.kubernetes\\.io|deployment\\.kubernetes\\.io)/.*"
                    + "|kubectl\\.kubernetes\\.io/last-applied-configuration|cert-manager\\.io/inject-.*");

    private SourceNormalizer() {}

    /** Converts removed APIs, and rejects an object that is defined in two ways. */
    static void convert(SourceObjects source) {
        Map<String, KubeObject> seen = new HashMap<>();
        for (KubeObject object : source.all()) {
            if (object.kind().equals(BuiltInTypes.DEPLOYMENT.kind())
                    && object.gvk().apiVersion().matches("(apps|extensions)/v1beta.")) {
                object.json().put("apiVersion", BuiltInTypes.DEPLOYMENT.gvk().apiVersion());
                if (object.json().path("spec") instanceof ObjectNode spec
                        && spec.at("/template/metadata/labels").isObject()) {
                    spec.putIfAbsent(
                            "selector", Json.object().set("matchLabels", spec.at("/template/metadata/labels")));
                }
            }
            ConvertedObject.of(object).ifPresent(converted -> {
                object.json().removeAll().setAll(converted.json());
                source.warn(
                        object,
                        "uses a removed API and is converted: "
                                + String.join("; ", converted.change().details()),
                        "check that the operator's code does not call it");
            });
            KubeObject earlier = seen.putIfAbsent(object.gvk().group() + "/" + object.describe(), object);
            if (earlier != null && earlier.equals(object)) {
                source.take(object);
            } else if (earlier != null
                    && (BundleObjectKind.of(object.gvk()).isPresent()
                            || BuiltInTypes.DEPLOYMENT.matches(object.gvk()))) {
                source.reject(object, "is defined twice, with different content", "keep one definition");
            }
        }
    }

    /** Removes what a cluster or a tool added. */
    static void strip(KubeObject object) {
        object.json().remove("status");
        object.json().removeIf(JsonNode::isNull);
        if (object.metadata() instanceof ObjectNode metadata) {
            if (metadata.has("uid")
                    && object.json().path("spec") instanceof ObjectNode spec
                    && !spec.path("clusterIP").asText().equals("None")) {
                spec.remove(List.of("clusterIP", "clusterIPs"));
            }
            metadata.retain("name", "generateName", "namespace", "labels", "annotations");
            if (metadata.get("annotations") instanceof ObjectNode annotations) {
                annotations
                        .properties()
                        .removeIf(annotation ->
                                TOOL_ANNOTATION.matcher(annotation.getKey()).matches());
            }
            metadata.removeIf(value -> value.isNull() || (value.isObject() && value.isEmpty()));
        }
    }
}
