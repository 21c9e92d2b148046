package dev.jolm.api.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;

/** The source positions of the children of each object and list in one document. */
final class NodeSourcePositions {
    /** A line and, for a number or boolean, its source text. */
    record Position(int line, String literal) {}

    private final IdentityHashMap<JsonNode, Map<String, Position>> children = new IdentityHashMap<>();

    void record(JsonNode parent, String key, Position position) {
        children.computeIfAbsent(parent, unused -> new HashMap<>(4)).put(key, position);
    }

    Optional<Position> of(JsonNode parent, String key) {
        return Optional.ofNullable(children.getOrDefault(parent, Map.of()).get(key));
    }

    /** Gives a copy the positions of its original. */
    void share(JsonNode original, JsonNode copy) {
        children.put(copy, children.getOrDefault(original, Map.of()));
    }
}
