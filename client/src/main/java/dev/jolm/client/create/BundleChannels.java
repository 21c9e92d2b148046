package dev.jolm.client.create;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The channels that the user names for a bundle.
 *
 * @param names empty to keep those of an earlier bundle, or else use {@code stable}
 * @param preferred the default channel; empty to keep an earlier bundle's, or else use the first
 */
public record BundleChannels(List<String> names, String preferred) {
    private static final String PREFIX = "operators.operatorframework.io.bundle.";

    /** The content of {@code metadata/annotations.yaml}, given the annotations of earlier bundles. */
    ObjectNode annotationsFile(String packageName, Map<String, String> earlier) {
        Map<String, String> all = new TreeMap<>(earlier);
        all.put(PREFIX + "mediatype.v1", "registry+v1");
        all.put(PREFIX + "manifests.v1", "manifests/");
        all.put(PREFIX + "metadata.v1", "metadata/");
        all.put(PREFIX + "package.v1", packageName);
        String channels =
                names.isEmpty() ? earlier.getOrDefault(PREFIX + "channels.v1", "stable") : String.join(",", names);
        all.put(PREFIX + "channels.v1", channels);
        if (!preferred.isEmpty()) {
            all.put(PREFIX + "channel.default.v1", preferred);
        } else if (earlier.isEmpty()) {
            all.put(PREFIX + "channel.default.v1", channels.split(",", 2)[0]);
        }
        return Json.object().set("annotations", Json.tree(all));
    }
}
