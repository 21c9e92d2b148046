package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Edits the lists in a pod template. */
final class PodSpecListEditor {
    private PodSpecListEditor() {}

    /** Replaces the item of the same name in place, or appends. */
    static void putByName(ObjectNode parent, String field, JsonNode item) {
        ArrayNode list = parent.withArrayProperty(field);
        int at = indexOf(list, other -> other.path("name").equals(item.path("name")));
        if (at < 0) {
            list.add(item.<JsonNode>deepCopy());
        } else {
            list.set(at, item.<JsonNode>deepCopy());
        }
    }

    static void addIfAbsent(ObjectNode parent, String field, JsonNode item) {
        if (indexOf(parent.path(field), item::equals) < 0) {
            parent.withArrayProperty(field).add(item.<JsonNode>deepCopy());
        }
    }

    /**
     * Keeps one item per key: the first if they are identical, and otherwise the last, which is the one that takes
     * effect.
     */
    static void deduplicate(JsonNode list, Function<JsonNode, String> key) {
        if (list instanceof ArrayNode items) {
            Map<String, JsonNode> kept = new LinkedHashMap<>();
            for (JsonNode item : items) {
                if (!item.equals(kept.get(key.apply(item)))) {
                    kept.remove(key.apply(item));
                    kept.put(key.apply(item), item);
                }
            }
            items.removeAll().addAll(kept.values());
        }
    }

    static int indexOf(JsonNode list, Predicate<JsonNode> wanted) {
        return IntStream.range(0, list.size())
                .filter(i -> wanted.test(list.path(i)))
                .findFirst()
                .orElse(-1);
    }

    static List<ObjectNode> objects(JsonNode list) {
        return Json.items(list)
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .toList();
    }

    static String name(JsonNode item) {
        return item.path("name").asText();
    }
}
