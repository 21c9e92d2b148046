package dev.jolm.api.yaml;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import java.util.Optional;

/** One document of a YAML or JSON file, and where each of its values was written. */
public final class YamlDocument {
    private final JsonNode json;
    private final SourceLocation location;
    private final NodeSourcePositions positions;

    YamlDocument(JsonNode json, SourceLocation location, NodeSourcePositions positions) {
        this.json = json;
        this.location = location;
        this.positions = positions;
    }

    /** Wraps a tree that has no source text. All its values report the same location. */
    public static YamlDocument at(SourceLocation location, JsonNode json) {
        return new YamlDocument(json, location, new NodeSourcePositions());
    }

    public JsonNode json() {
        return json;
    }

    public SourceLocation location() {
        return location;
    }

    /** The location of the value at a JSON pointer or, if it is absent, of its nearest ancestor. */
    public SourceLocation locate(String pointer) {
        for (JsonPointer step = JsonPointer.compile(pointer); !step.matches(); step = step.head()) {
            Optional<NodeSourcePositions.Position> found = position(step);
            if (found.isPresent()) {
                return new SourceLocation(location.file(), found.get().line());
            }
        }
        return location;
    }

    /** The source text of the scalar at a JSON pointer: an unquoted {@code 4.10} is "4.10" here and 4.1 in the tree. */
    public String literal(String pointer) {
        JsonPointer step = JsonPointer.compile(pointer);
        Optional<NodeSourcePositions.Position> found = step.matches() ? Optional.empty() : position(step);
        return found.map(NodeSourcePositions.Position::literal)
                .filter(text -> !text.isEmpty())
                .orElseGet(() -> Json.text(json.at(step)));
    }

    /** An error about the value at a JSON pointer. */
    public InputException error(String pointer, String problem) {
        return new InputException(locate(pointer), problem);
    }

    private Optional<NodeSourcePositions.Position> position(JsonPointer pointer) {
        return positions.of(json.at(pointer.head()), pointer.last().getMatchingProperty());
    }
}
