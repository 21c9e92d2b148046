package dev.jolm.planner.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.model.ServedVersions;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks that going back to an earlier release's CRD loses nothing. Unlike an upgrade, no author has vouched for it. */
public final class CrdRollback {
    private static final int MOST_NAMED = 3;

    private CrdRollback() {}

    /** @param live the whole CRD, with its schemas */
    public static List<Finding> of(Resource live, Resource earlier, String release, CrdSafety.Instances instances) {
        List<String> dropped = CrdSafety.lostVersions(Json.texts(live.json().at("/status/storedVersions")), earlier);
        if (!dropped.isEmpty()) {
            return List.of(unsafe(release + " lacks version " + String.join(", ", dropped) + " of CRD " + live.name()
                    + ", in which objects may be stored (status.storedVersions); stay on the newer release, or make a version that "
                    + release + " has the storage version, rewrite every object, and remove the other from that list"));
        }
        CrdSafety.Instances readable = withoutConversion(live, instances);
        List<Finding> findings = new ArrayList<>(CrdSafety.liveObjects(live, earlier, release, readable));
        // A version that is not served still prunes what is stored in it.
        Map<String, JsonNode> earlierSchemas = new HashMap<>();
        earlier.json()
                .at("/spec/versions")
                .forEach(version ->
                        earlierSchemas.put(version.path("name").asText(), version.at("/schema/openAPIV3Schema")));
        ServedVersions.schemas(live).forEach((version, schema) -> {
            JsonNode earlierSchema = earlierSchemas.getOrDefault(version, schema);
            List<String> losers = new ArrayList<>();
            if (!earlierSchema.equals(schema)) {
                readable.forEach(CrdSafety.typeOf(live, version), object -> {
                    List<String> lost = Pruning.lostFields(object.json(), schema, earlierSchema);
                    if (!lost.isEmpty()) {
                        losers.add(object.describe() + " (" + Text.shorten(Text.list(lost, MOST_NAMED), 200) + ")");
                    }
                });
            }
            if (!losers.isEmpty()) {
                findings.add(unsafe("the schema of CRD " + live.name() + " " + version + " in " + release
                        + " does not know fields that are in use, and would drop them: " + Text.list(losers, MOST_NAMED)
                        + "; remove those fields first, or stay on the newer release"));
            }
        });
        return findings;
    }

    /** The webhook that converts to the other versions may be the very thing that is broken. */
    private static CrdSafety.Instances withoutConversion(Resource live, CrdSafety.Instances instances) {
        List<String> stored = Json.texts(live.json().at("/status/storedVersions"));
        boolean converts = live.text("/spec/conversion/strategy").equals("Webhook");
        return (type, action) -> {
            if (!converts || stored.contains(type.gvk().version())) {
                instances.forEach(type, action);
            }
        };
    }

    private static Finding unsafe(String message) {
        return new Finding(Finding.Reason.UnsafeCrdChange, "risk of data loss: " + message);
    }
}
