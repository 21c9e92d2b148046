package dev.jolm.engine.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Kubernetes' strategic merge patch, for a Deployment. Merged list items keep their place, and new ones go last. */
final class StrategicMergePatch {
    static final List<String> CONTAINER_LISTS = List.of("containers", "initContainers");

    private static final String DIRECTIVE = "$patch";
    private static final String RETAIN_KEYS = "$retainKeys";
    private static final String ELEMENT_ORDER = "$setElementOrder/";
    private static final String DELETE_FROM_LIST = "$deleteFromPrimitiveList/";

    /** The lists that are merged item by item, with the field that identifies an item. All others are replaced. */
    private static final Map<String, String> MERGE_KEYS = Map.ofEntries(
            Map.entry("containers", "name"),
            Map.entry("initContainers", "name"),
            Map.entry("volumes", "name"),
            Map.entry("imagePullSecrets", "name"),
            Map.entry("schedulingGates", "name"),
            Map.entry("resourceClaims", "name"),
            Map.entry("hostAliases", "ip"),
            Map.entry("topologySpreadConstraints", "topologyKey"),
            Map.entry("env", "name"),
            Map.entry("ports", "containerPort"),
            Map.entry("volumeMounts", "mountPath"),
            Map.entry("volumeDevices", "devicePath"));

    private StrategicMergePatch() {}

    /**
     * Changes neither argument.
     *
     * @throws InputException if the patch is malformed, or deletes a list item that does not exist
     */
    static ObjectNode apply(JsonNode original, JsonNode patch) {
        ObjectNode result = Json.shallowCopy(directive(patch).equals("replace") ? Json.object() : original);
        if (patch.has(RETAIN_KEYS)) {
            result.retain(Json.texts(patch.path(RETAIN_KEYS)));
        }
        patch.forEachEntry((field, value) -> {
            if (field.startsWith("$")) {
                return;
            }
            if (value.isNull() || directive(value).equals("delete")) {
                result.remove(field);
            } else if (value.isObject()) {
                result.set(field, apply(result.path(field), value));
            } else {
                result.set(field, value.isArray() ? mergeList(field, result.path(field), value) : value);
            }
        });
        patch.forEachEntry((field, value) -> applyListDirective(result, field, value));
        return result;
    }

    private static ArrayNode mergeList(String field, JsonNode original, JsonNode patch) {
        String key = MERGE_KEYS.get(field);
        Predicate<JsonNode> replacesList =
                item -> item.size() == 1 && directive(item).equals("replace");
        List<JsonNode> changes = Json.items(patch).filter(replacesList.negate()).toList();
        if (key == null) {
            return Json.array().addAll(changes);
        }
        List<JsonNode> items = new ArrayList<>(
                changes.size() < patch.size() ? List.of() : Json.items(original).toList());
        for (JsonNode change : changes) {
            if (!change.hasNonNull(key)) {
                throw new InputException(
                        "an item of " + field + " has no " + key, "add it, because it identifies the item");
            }
            int at = items.stream().map(item -> item.path(key)).toList().indexOf(change.path(key));
            if (directive(change).equals("delete")) {
                if (at < 0) {
                    throw new InputException(
                            field + " has no item with the " + key + " "
                                    + change.path(key).asText() + " to delete",
                            "change or remove the patch");
                }
                items.remove(at);
            } else if (at < 0) {
                items.add(apply(Json.object(), change));
            } else {
                items.set(at, apply(items.get(at), change));
            }
        }
        return Json.array().addAll(items);
    }

    private static void applyListDirective(ObjectNode object, String directive, JsonNode value) {
        if (!directive.startsWith("$") || directive.equals(DIRECTIVE) || directive.equals(RETAIN_KEYS)) {
            return;
        }
        if (!directive.startsWith(ELEMENT_ORDER) && !directive.startsWith(DELETE_FROM_LIST)) {
            throw new InputException(directive + " is not a directive", "use " + DIRECTIVE + " or " + RETAIN_KEYS);
        }
        String field = directive.substring(directive.indexOf('/') + 1);
        UnaryOperator<JsonNode> identity =
                item -> MERGE_KEYS.containsKey(field) ? item.path(MERGE_KEYS.get(field)) : item;
        List<JsonNode> listed = Json.items(value).map(identity).toList();
        Stream<JsonNode> items = Json.items(object.path(field));
        if (object.has(field)) {
            object.putArray(field)
                    .addAll((directive.startsWith(ELEMENT_ORDER)
                                    ? items.sorted(
                                            Comparator.comparingInt(item -> listed.indexOf(identity.apply(item))))
                                    : items.filter(item -> !listed.contains(identity.apply(item))))
                            .toList());
        }
    }

    static String directive(JsonNode patch) {
        String directive = patch.path(DIRECTIVE).asText("merge");
        if (!List.of("merge", "replace", "delete").contains(directive)) {
            throw new InputException(DIRECTIVE + " is \"" + directive + "\"", "use merge, replace or delete");
        }
        return directive;
    }
}
