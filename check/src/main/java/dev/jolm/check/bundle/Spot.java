package dev.jolm.check.bundle;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.Json;
import dev.jolm.model.Location;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A manifest value, which may be missing or of any type, and its location. */
record Spot(Field document, String pointer) {
    static Spot of(Field document) {
        return new Spot(document, "");
    }

    /** @param below a JSON pointer from here */
    Spot at(String below) {
        return new Spot(document, pointer + below);
    }

    Spot get(String key) {
        return at(JsonPointer.empty().appendProperty(key).toString());
    }

    /** The field whose path, such as {@code spec.rules[0]}, a message starts with. */
    Spot namedBy(String message) {
        return at("/" + message.split(" ", 2)[0].replace("]", "").replaceAll("[.\\[]", "/"));
    }

    JsonNode json() {
        return document.json().at(pointer);
    }

    String text() {
        return Json.text(json());
    }

    String text(String below) {
        return at(below).text();
    }

    boolean isPresent() {
        return !json().isMissingNode() && !json().isNull();
    }

    List<Spot> items() {
        JsonNode list = json();
        return IntStream.range(0, list.isArray() ? list.size() : 0)
                .mapToObj(index -> at("/" + index))
                .toList();
    }

    List<String> keys() {
        return json().propertyStream().map(Map.Entry::getKey).toList();
    }

    Location location() {
        return document.locate(pointer);
    }

    /** Its path, as in {@code spec.rules[0].verbs}. */
    @Override
    public String toString() {
        var path = new StringBuilder();
        JsonNode parent = document.json();
        for (JsonPointer step = JsonPointer.compile(pointer); !step.matches(); step = step.tail()) {
            String key = step.getMatchingProperty();
            path.append(parent.isArray() ? "[" + key + "]" : path.isEmpty() ? key : "." + key);
            parent = parent.isArray() ? parent.path(step.getMatchingIndex()) : parent.path(key);
        }
        return path.isEmpty() ? "the object" : path.toString();
    }
}
