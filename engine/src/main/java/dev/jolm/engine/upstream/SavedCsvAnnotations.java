package dev.jolm.engine.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import java.util.Map;
import java.util.TreeMap;

/**
 * A CSV's {@code jolm.dev/} annotations, which a ConfigMap keeps while upstream OLM runs. Upstream copies every
 * annotation of a CSV to its pods, so leaving them would restart the operator. They direct the manager, so the ConfigMap
 * is in OLM's namespace, where tenants cannot edit it.
 */
public record SavedCsvAnnotations(ObjectKey csv, String csvUid, Map<String, String> annotations) {
    public static final String LABEL = Labels.JOLM_PREFIX + "saved-annotations";

    private static final String NAME_PREFIX = "jolm-csv-";

    public static SavedCsvAnnotations of(Resource csv) {
        Map<String, String> ours = new TreeMap<>(csv.annotations());
        ours.keySet().removeIf(key -> !key.startsWith(Labels.JOLM_PREFIX));
        return new SavedCsvAnnotations(csv.key(), csv.uid(), ours);
    }

    /** Throws {@link InputException} if the annotations are not JSON. */
    public static SavedCsvAnnotations read(Resource configMap) {
        return new SavedCsvAnnotations(
                ObjectKey.parse(configMap.text("/data/csv")),
                configMap.name().replaceFirst("^" + NAME_PREFIX, ""),
                Json.textMap(Json.parse(configMap.text("/data/annotations"))));
    }

    /** Adds what an interrupted hand-back saved. That wins, since a manager may have put back only guesses. */
    public SavedCsvAnnotations including(SavedCsvAnnotations earlier) {
        Map<String, String> all = new TreeMap<>(annotations);
        all.putAll(earlier.annotations);
        return new SavedCsvAnnotations(csv, csvUid, all);
    }

    public ObjectNode configMap(String namespace) {
        ObjectNode saved = BuiltInTypes.CONFIG_MAP.newObject(namespace, NAME_PREFIX + csvUid);
        saved.withObject("/metadata/labels").put(LABEL, "true");
        saved.putObject("data")
                .put("csv", csv.toString())
                .put("annotations", Json.tree(annotations).toString());
        return saved;
    }

    public ObjectNode removalPatch() {
        ObjectNode patch = Json.object();
        annotations.keySet().forEach(patch.withObject("/metadata/annotations")::putNull);
        return patch;
    }
}
