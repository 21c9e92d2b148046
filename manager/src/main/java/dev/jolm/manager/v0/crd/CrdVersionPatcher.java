package dev.jolm.manager.v0.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.kube.write.ObjectWriter;
import java.util.stream.Stream;

/** Changes a CRD's versions, conversion and related annotations in one write, so that they stay consistent. */
final class CrdVersionPatcher {
    private CrdVersionPatcher() {}

    /**
     * Throws a conflict if the CRD has changed since it was read.
     *
     * @param annotations additional annotations to copy from {@code next}
     */
    static Crd send(ObjectWriter writer, Crd live, Crd next, String... annotations) {
        ObjectNode patch = Json.object();
        Stream.concat(Crd.STATE.stream(), Stream.of(annotations))
                .filter(key -> !live.annotation(key).equals(next.annotation(key)))
                .forEach(key -> patch.withObject("/metadata/annotations")
                        .put(key, next.annotation(key).orElse(null)));
        JsonNode versions = next.json().at("/spec/versions");
        if (!versions.equals(live.json().at("/spec/versions"))) {
            patch.withObject("/spec").set("versions", versions);
        }
        JsonNode conversion =
                next.conversion().isObject() ? next.conversion() : Json.object().put("strategy", "None");
        if (!conversion.equals(live.conversion())) {
            patch.withObject("/spec").set("conversion", Json.mergePatch(live.conversion(), conversion));
        }
        if (patch.isEmpty()) {
            return live;
        }
        patch.withObject("/metadata").put("resourceVersion", live.resourceVersion());
        return Crd.of(writer.patch(live, patch));
    }
}
