package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;

/** Prepares the manifests of a bundle for a namespace. They stay JSON trees, since a bundle may hold anything. */
public final class ShippedManifests {
    private static final List<String> AUTHORED_METADATA = List.of("labels", "annotations");

    private ShippedManifests() {}

    /** The spec goes through its record, which supplies the empty required fields that published bundles leave out. */
    public static ObjectNode placeCsv(ClusterServiceVersion shipped, String namespace) {
        ObjectNode object =
                withAuthoredMetadata(ClusterServiceVersion.TYPE.newObject(namespace, shipped.name()), shipped);
        if (object.at("/metadata/labels") instanceof ObjectNode labels) {
            labels.remove(Labels.COPIED_FROM);
        }
        return object.set("spec", Json.tree(shipped.spec()));
    }

    static BundleObject place(KubeObject shipped, BundleKind kind, ClusterServiceVersion csv) {
        ObjectNode object = withAuthoredMetadata(kind.type().newObject(csv.namespace(), shipped.name()), shipped);
        shipped.json().forEachEntry((field, value) -> {
            if (!field.equals("metadata") && !field.equals("status") && !value.isNull()) {
                object.set(field, withoutNulls(value));
            }
        });
        if (shipped.gvk().group().isEmpty()) {
            object.put("apiVersion", kind.type().gvk().apiVersion());
        }
        if (kind == BundleKind.CLUSTER_ROLE && object.has("aggregationRule")) {
            // Kubernetes fills these in.
            object.remove("rules");
        }
        if (kind == BundleKind.CRD
                && (ConversionWebhookRenderer.crds(csv).contains(shipped.name())
                        || shipped.text("/spec/conversion/strategy").equals("None"))) {
            // The CRD's conversion is decided when it is written. None is the default.
            object.withObject("/spec").remove("conversion");
        }
        if (kind == BundleKind.SERVICE) {
            WebhookServer.of(csv).stream()
                    .filter(server -> server.service().name().equals(shipped.name()))
                    .forEach(server -> WebhookServerObjects.alignService(server, object));
        }
        return new BundleObject(
                object, kind, false, shipped.annotation(RemovedApi.FILE).orElse(""));
    }

    /** Values become text, as an unquoted {@code certified: false} is meant to be. Keys that jolm reads are its own to set. */
    private static ObjectNode withAuthoredMetadata(ObjectNode object, Resource shipped) {
        for (String field : AUTHORED_METADATA) {
            shipped.metadata().path(field).forEachEntry((key, value) -> {
                if (!key.startsWith(Labels.JOLM_PREFIX) && !key.startsWith(Labels.INSTALLED_ALONGSIDE_PREFIX)) {
                    object.withObject("/metadata/" + field)
                            .put(key, value.isContainerNode() ? value.toString() : Json.text(value));
                }
            });
        }
        return object;
    }

    /** A null means nothing when an object is created, but removes a field when it is applied. */
    private static JsonNode withoutNulls(JsonNode value) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(ShippedManifests::withoutNulls)
                            .toList());
        }
        if (!value.isObject()) {
            return value;
        }
        ObjectNode kept = Json.object();
        value.forEachEntry((field, child) -> {
            if (!child.isNull()) {
                kept.set(field, withoutNulls(child));
            }
        });
        return kept;
    }

    /** Whether a manifest is an instance of an API that the CSV provides. */
    public static boolean isSample(Resource shipped, ClusterServiceVersion csv) {
        return csv.providedApis().stream()
                .anyMatch(api ->
                        api.group().equals(shipped.gvk().group()) && api.kind().equals(shipped.kind()));
    }
}
