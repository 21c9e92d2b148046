package dev.jolm.api.yaml;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import java.io.IOException;

/** Builds the tree of one document from a JSON parser that is positioned on its first token. */
final class JsonDocumentReader {
    private final JsonParser parser;
    private final String file;
    private final ParseMemoryLimiter budget;
    private final NodeSourcePositions positions = new NodeSourcePositions();

    JsonDocumentReader(JsonParser parser, String file, ParseMemoryLimiter budget) {
        this.budget = budget;
        this.parser = parser;
        this.file = file;
    }

    YamlDocument read() throws IOException {
        SourceLocation start = here();
        return new YamlDocument(value(0), start, positions);
    }

    private JsonNode value(int depth) throws IOException {
        Yaml.checkDepth(depth, this::here);
        budget.chargeValue(parser.currentTokenLocation().getLineNr());
        return switch (parser.currentToken()) {
            case START_OBJECT -> mapping(depth);
            case START_ARRAY -> list(depth);
            case VALUE_STRING -> TextNode.valueOf(parser.getText());
            default -> YamlScalarResolver.resolve(parser.getText());
        };
    }

    private JsonNode mapping(int depth) throws IOException {
        budget.chargeContainer();
        ObjectNode mapping = Json.object();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            positions.record(mapping, key, position());
            mapping.set(key, value(depth + 1));
        }
        return mapping;
    }

    private JsonNode list(int depth) throws IOException {
        budget.chargeContainer();
        ArrayNode list = Json.array();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            positions.record(list, Integer.toString(list.size()), position());
            list.add(value(depth + 1));
        }
        return list;
    }

    private NodeSourcePositions.Position position() throws IOException {
        return new NodeSourcePositions.Position(
                parser.currentTokenLocation().getLineNr(), parser.currentToken().isNumeric() ? parser.getText() : "");
    }

    private SourceLocation here() {
        return new SourceLocation(file, parser.currentTokenLocation().getLineNr());
    }
}
