package dev.jolm.planner.plan;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.upgrade.RollbackMarks;
import dev.jolm.planner.webhook.Conversions;
import dev.jolm.planner.webhook.Server;
import dev.jolm.planner.webhook.ServerObjects;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a bundle becomes in a namespace.
 *
 * @param parts all but the CSV, in the order of writing: CRDs first, and last the RBAC that lets the operator start
 * @param ignored a sentence for each manifest that is deliberately left out
 * @param findings manifests that cannot be installed
 */
public record RenderedBundle(
        ClusterServiceVersion csv, List<Part> parts, List<String> ignored, List<Finding> findings) {
    private static final List<String> AUTHORED_METADATA = List.of("labels", "annotations");

    public static RenderedBundle of(Manifests manifests, String namespace) {
        ClusterServiceVersion csv = ClusterServiceVersion.of(placeCsv(manifests.csv(), namespace));
        Map<String, Part> parts = new LinkedHashMap<>();
        List<String> ignored = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        for (KubeObject shipped : manifests.others()) {
            Optional<BundleKind> kind = BundleKind.of(shipped.gvk());
            if (kind.isPresent()) {
                Part part = place(shipped, kind.get(), csv);
                parts.put(part.describe(), part);
            } else if (RemovedApi.of(shipped.gvk()).isPresent()) {
                findings.add(UnservedApis.of(
                        shipped, shipped.annotation(RemovedApi.FILE).orElse(""), csv.name()));
            } else if (isSample(shipped, csv)) {
                ignored.add(shipped.gvk() + " " + shipped.name()
                        + " is an instance of the operator's own API, and is not created");
            } else {
                findings.add(
                        new Finding(
                                Finding.Reason.UnsupportedResource,
                                csv.name() + " ships " + shipped.gvk() + " " + shipped.name()
                                        + ", and a bundle may not hold that kind; its author must remove it, or have the operator create it"));
            }
        }
        for (ObjectNode rbac : PermissionRbac.render(csv)) {
            var part = new Part(rbac, BundleKind.of(new KubeObject(rbac).gvk()).orElseThrow(), true);
            parts.putIfAbsent(part.describe(), part);
        }
        return new RenderedBundle(
                csv,
                parts.values().stream()
                        .sorted(comparing(RenderedBundle::stage).thenComparing(Part::bundleKind))
                        .toList(),
                ignored,
                findings);
    }

    /** The CSV to create. It is a member of its group from the start, which saves a write and a rollout. */
    public ObjectNode csvFor(Release release, Map<String, String> labels, Map<String, String> membership) {
        ObjectNode object = csv.json().deepCopy();
        labels.forEach(object.withObject("/metadata/labels")::put);
        ObjectNode annotations = object.withObject("/metadata/annotations");
        membership.forEach(annotations::put);
        annotations
                .put(Labels.PROPERTIES, release.properties())
                .put(BundleRef.ANNOTATION, Json.tree(release.bundle()).toString());
        if (release.rollback()) {
            annotations.put(RollbackMarks.RETURNED_FROM, release.replaces());
        }
        object.withArray("/metadata/finalizers").add(Labels.CSV_FINALIZER);
        ObjectNode spec = object.withObject("/spec");
        spec.remove("replaces");
        if (!release.replaces().isEmpty()) {
            spec.put("replaces", release.replaces());
        }
        return object;
    }

    private static int stage(Part part) {
        return part.generated() && part.bundleKind() != BundleKind.SERVICE_ACCOUNT ? 1 : 0;
    }

    /** The spec goes through its record, which supplies the empty required fields that published bundles leave out. */
    private static ObjectNode placeCsv(ClusterServiceVersion shipped, String namespace) {
        ObjectNode object =
                withAuthoredMetadata(ClusterServiceVersion.TYPE.newObject(namespace, shipped.name()), shipped);
        if (object.at("/metadata/labels") instanceof ObjectNode labels) {
            labels.remove(Labels.COPIED_FROM);
        }
        return object.set("spec", Json.tree(shipped.spec()));
    }

    private static Part place(KubeObject shipped, BundleKind kind, ClusterServiceVersion csv) {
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
                && (Conversions.crds(csv).contains(shipped.name())
                        || shipped.text("/spec/conversion/strategy").equals("None"))) {
            // The CRD's conversion is decided when it is written. None is the default.
            object.withObject("/spec").remove("conversion");
        }
        if (kind == BundleKind.SERVICE) {
            Server.of(csv).stream()
                    .filter(server -> server.service().name().equals(shipped.name()))
                    .forEach(server -> new ServerObjects(server).align(object));
        }
        return new Part(object, kind, false, shipped.annotation(RemovedApi.FILE).orElse(""));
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
                            .map(RenderedBundle::withoutNulls)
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
