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

/** Prepares a bundle's manifests for a namespace. They remain JSON trees, because a bundle can contain anything. */
public final class BundleManifestPreparer {
    private static final List<String> AUTHORED_METADATA = List.of("labels", "annotations");

    private BundleManifestPreparer() {}

    /**
     * The spec is round-tripped through its record, which adds the empty required fields that published bundles omit.
     */
    public static ObjectNode placeCsv(ClusterServiceVersion shipped, String namespace) {
        ObjectNode object =
                withAuthoredMetadata(ClusterServiceVersion.TYPE.newObject(namespace, shipped.name()), shipped);
        if (object.at("/metadata/labels") instanceof ObjectNode labels) {
            labels.remove(Labels.COPIED_FROM);
        }
        ObjectNode spec = Json.tree(shipped.spec(), ObjectNode.class);
        if (spec.has("install")) {
            spec.set("install", withDeploymentList(spec.path("install")));
        }
        // One number in a string field would keep Go clients from reading any list that includes this CSV.
        Json.items(spec.at("/install/spec/deployments"))
                .forEach(deployment -> DeploymentShapeValidator.quoteScalars(deployment.path("spec")));
        return object.set("spec", spec);
    }

    /** A Go client writes a missing list of Deployments back as null, which the API server rejects. */
    public static ObjectNode withDeploymentList(JsonNode install) {
        ObjectNode details = Json.shallowCopy(install.path("spec"));
        details.putIfAbsent("deployments", Json.array());
        return Json.shallowCopy(install).set("spec", details);
    }

    static BundleObject place(KubeObject shipped, BundleObjectKind kind, ClusterServiceVersion csv) {
        ObjectNode object = withAuthoredMetadata(kind.type().newObject(csv.namespace(), shipped.name()), shipped);
        shipped.json().forEachEntry((field, value) -> {
            if (!field.equals("metadata") && !field.equals("status") && !value.isNull()) {
                object.set(field, withoutNulls(value));
            }
        });
        if (shipped.gvk().group().isEmpty()) {
            object.put("apiVersion", kind.type().gvk().apiVersion());
        }
        if (kind == BundleObjectKind.CLUSTER_ROLE && object.has("aggregationRule")) {
            // Kubernetes fills in the rules of an aggregated ClusterRole.
            object.remove("rules");
        }
        if (kind == BundleObjectKind.CRD
                && (ConversionWebhookRenderer.crds(csv).contains(shipped.name())
                        || shipped.text("/spec/conversion/strategy").equals("None"))) {
            // Conversion is decided when the CRD is written. The default strategy is None.
            object.withObject("/spec").remove("conversion");
        }
        if (kind == BundleObjectKind.SERVICE) {
            WebhookDeployment.of(csv).stream()
                    .filter(server -> server.service().name().equals(shipped.name()))
                    .forEach(server -> WebhookDeploymentObjectRenderer.alignService(server, object));
        }
        return new BundleObject(
                object, kind, false, shipped.annotation(RemovedApi.FILE).orElse(""));
    }

    /**
     * Converts values to strings, as intended by an unquoted {@code certified: false}. Drops the keys that are reserved
     * for jolm.
     */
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

    /** A null has no effect on create, but removes the field in server-side apply. */
    private static JsonNode withoutNulls(JsonNode value) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(BundleManifestPreparer::withoutNulls)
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
