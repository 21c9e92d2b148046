package dev.jolm.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import java.util.List;
import java.util.Map;

/** An object as a user would commit it: without its status, and without the metadata that tools and jolm add. */
public final class DeclaredManifest {
    private static final List<String> ADDED_PREFIXES =
            List.of(Labels.COMPONENT_PREFIX, "olm.operatorgroup.uid/", "kubectl.kubernetes.io/");
    private static final List<String> ADDED_KEYS =
            List.of(Labels.MANAGED, "kubernetes.io/metadata.name", ReviewedPlanFingerprints.ANNOTATION);

    private DeclaredManifest() {}

    public static ObjectNode of(Resource object) {
        ObjectNode manifest =
                Json.object().put("apiVersion", object.gvk().apiVersion()).put("kind", object.kind());
        ObjectNode metadata = manifest.putObject("metadata").put("name", object.name());
        if (!object.namespace().isEmpty()) {
            metadata.put("namespace", object.namespace());
        }
        copy(object.labels(), metadata, "labels");
        copy(object.annotations(), metadata, "annotations");
        return object.json().has("spec")
                ? manifest.set("spec", object.json().get("spec").deepCopy())
                : manifest;
    }

    private static void copy(Map<String, String> entries, ObjectNode metadata, String field) {
        entries.forEach((key, value) -> {
            if (!ADDED_KEYS.contains(key) && ADDED_PREFIXES.stream().noneMatch(key::startsWith)) {
                metadata.withObjectProperty(field).put(key, value);
            }
        });
    }
}
