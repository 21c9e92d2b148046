package dev.jolm.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import java.util.function.Function;
import java.util.function.Predicate;

/** Replaces a status under optimistic locking. */
final class StatusPatcher {
    private static final int MAX_ATTEMPTS = 5;

    private StatusPatcher() {}

    /** @param mayRebase whether to retry on this newer version of the object after a conflict */
    static KubeObject send(
            RestClient rest,
            ApiType type,
            Resource read,
            Predicate<Resource> mayRebase,
            Function<Resource, JsonNode> status) {
        String path = ApiPaths.of(type, read.key());
        Resource base = read;
        for (int attempt = 1; ; attempt++) {
            // Setting the resource version in a patch makes it a precondition.
            ArrayNode patch = Json.array();
            patch.addObject()
                    .put("op", "replace")
                    .put("path", "/metadata/resourceVersion")
                    .put("value", base.resourceVersion());
            patch.addObject().put("op", "add").put("path", "/status").set("value", status.apply(base));
            try {
                return rest.write(
                        type,
                        "PATCH",
                        path + "/status",
                        KubeClient.FIELD_MANAGER,
                        "",
                        "application/json-patch+json",
                        patch);
            } catch (ApiException e) {
                if (!e.isConflict() || attempt == MAX_ATTEMPTS) {
                    throw e;
                }
                var live = new KubeObject(rest.read(path));
                if (live.resourceVersion().equals(base.resourceVersion()) || !mayRebase.test(live)) {
                    throw e;
                }
                base = live;
            }
        }
    }
}
