package dev.jolm.kube.cache;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.kube.ListOptions;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Which objects of a kind a cache holds, and which parts of them.
 *
 * @param includes the selection as a predicate
 * @param trim removes unused fields from a shallow copy; it may modify only the top level
 */
public record CacheScope(ListOptions selection, Predicate<Resource> includes, Consumer<ObjectNode> trim) {
    public static final CacheScope ALL = new CacheScope(ListOptions.ALL, object -> true, object -> {});

    public static CacheScope withLabel(String key) {
        return labelled(key, object -> object.label(key).isPresent());
    }

    public static CacheScope withLabel(String key, String value) {
        return labelled(
                key + "=" + value,
                object -> object.label(key).filter(value::equals).isPresent());
    }

    public static CacheScope withoutLabel(String key) {
        return labelled("!" + key, object -> object.label(key).isEmpty());
    }

    private static CacheScope labelled(String selector, Predicate<Resource> includes) {
        return new CacheScope(ListOptions.ALL.labelled(selector), includes, object -> {});
    }

    public CacheScope metadataOnly() {
        return new CacheScope(
                selection.onlyMetadata(), includes, object -> object.retain("apiVersion", "kind", "metadata"));
    }

    /** For CRDs, whose schemas are nearly all of their size. */
    public CacheScope withoutSchemas() {
        return new CacheScope(selection, includes, crd -> {
            ArrayNode versions = Json.array();
            crd.path("spec")
                    .path("versions")
                    .forEach(version -> versions.add(Json.shallowCopy(version).retain("name", "served", "storage")));
            crd.set("spec", Json.shallowCopy(crd.path("spec")).set("versions", versions));
        });
    }

    /** Of {@code managedFields}, only some field managers' server-side applies are kept, and who set the replicas. */
    ObjectNode prune(ObjectNode object, Predicate<String> keptFieldManagers) {
        ObjectNode metadata = Json.shallowCopy(object.path("metadata"));
        ArrayNode ours = Json.array();
        for (JsonNode entry : metadata.path("managedFields")) {
            if (entry.path("operation").asText().equals("Apply")
                    && keptFieldManagers.test(entry.path("manager").asText())) {
                ours.add(entry);
            } else if (entry.at("/fieldsV1/f:spec").has("f:replicas")) {
                ObjectNode replicasOnly = Json.shallowCopy(entry);
                replicasOnly.putObject("fieldsV1").putObject("f:spec").putObject("f:replicas");
                ours.add(replicasOnly);
            }
        }
        ObjectNode pruned = Json.shallowCopy(object)
                .set(
                        "metadata",
                        ours.isEmpty() ? metadata.without("managedFields") : metadata.set("managedFields", ours));
        trim.accept(pruned);
        return pruned;
    }
}
