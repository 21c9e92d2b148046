package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.files.DocumentField;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A manifest value, which may be missing or of any type, and its location. */
record ManifestField(DocumentField document, String pointer) {
    static ManifestField of(DocumentField document) {
        return new ManifestField(document, "");
    }

    /** @param below a JSON pointer from here */
    ManifestField at(String below) {
        return new ManifestField(document, pointer + below);
    }

    ManifestField get(String key) {
        return at(JsonPointer.empty().appendProperty(key).toString());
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

    List<ManifestField> items() {
        JsonNode list = json();
        return IntStream.range(0, list.isArray() ? list.size() : 0)
                .mapToObj(index -> at("/" + index))
                .toList();
    }

    List<String> keys() {
        return json().propertyStream().map(Map.Entry::getKey).toList();
    }

    SourceLocation location() {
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
