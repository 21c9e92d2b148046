package dev.jolm.client.takeover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps a CSV's {@code jolm.dev/} annotations in a ConfigMap while upstream OLM runs. Upstream copies every annotation
 * of a CSV to its pods, so leaving them would restart the operator. They direct the manager, so the ConfigMap is in
 * OLM's namespace, where tenants cannot edit it.
 */
final class SavedCsvAnnotations {
    private static final String LABEL = Labels.JOLM_PREFIX + "saved-annotations";
    private static final String NAME_PREFIX = "jolm-csv-";

    private SavedCsvAnnotations() {}

    /** Saves them before it removes them, so that an interruption loses none. */
    static void planSaving(Resource csv, String namespace, UpstreamChangePlan plan) {
        Map<String, String> ours = new TreeMap<>(csv.annotations());
        ours.keySet().removeIf(key -> !key.startsWith(Labels.JOLM_PREFIX));
        if (ours.isEmpty()) {
            return;
        }
        ObjectNode saved = BuiltInTypes.CONFIG_MAP.newObject(namespace, NAME_PREFIX + csv.uid());
        saved.withObject("/metadata/labels").put(LABEL, "true");
        saved.putObject("data")
                .put("csv", csv.key().toString())
                .put("annotations", Json.tree(ours).toString());
        ObjectNode removals = Json.object();
        ours.keySet().forEach(removals::putNull);
        plan.changes()
                .add(UpstreamChangePlan.Change.of(
                        "patch", csv, "move its jolm.dev/ annotations to a ConfigMap in " + namespace, kube -> {
                            kube.apply(BuiltInTypes.CONFIG_MAP, saved);
                            annotate(kube, csv, removals);
                        }));
    }

    /** Puts them back on the CSVs that still exist. Upstream must have stopped. */
    static void restore(KubeClient kube, String namespace) {
        for (KubeObject saved :
                kube.list(BuiltInTypes.CONFIG_MAP, ListOptions.in(namespace).labelled(LABEL))) {
            kube.get(ClusterServiceVersion.TYPE, ObjectKey.parse(saved.text("/data/csv")))
                    .filter(csv -> saved.name().equals(NAME_PREFIX + csv.uid()))
                    .ifPresent(csv -> annotate(kube, csv, Json.parse(saved.text("/data/annotations"))));
            kube.delete(BuiltInTypes.CONFIG_MAP, saved);
        }
    }

    private static void annotate(KubeClient kube, Resource csv, JsonNode annotations) {
        kube.patch(
                ClusterServiceVersion.TYPE,
                csv.key(),
                Json.object().set("metadata", Json.object().set("annotations", annotations)));
    }
}
