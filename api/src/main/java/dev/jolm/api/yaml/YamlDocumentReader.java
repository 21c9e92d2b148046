package dev.jolm.api.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;

/** Builds the tree of one document from a YAML parser's events. */
final class YamlDocumentReader {
    private static final int MAX_ALIASED_VALUES = 250_000;
    private static final Set<String> TYPED_TAGS =
            Set.of(Tag.INT.getValue(), Tag.FLOAT.getValue(), Tag.BOOL.getValue(), Tag.NULL.getValue());

    private final Parser parser;
    private final String file;
    private final ParseMemoryLimiter budget;
    private final NodeSourcePositions positions = new NodeSourcePositions();
    private final Map<String, JsonNode> anchors = new HashMap<>();
    private int aliasedValues;

    YamlDocumentReader(Parser parser, String file, ParseMemoryLimiter budget) {
        this.budget = budget;
        this.parser = parser;
        this.file = file;
    }

    YamlDocument read() {
        Event first = parser.getEvent();
        return new YamlDocument(counted(first, 0), at(first), positions);
    }

    /** Reads a value and charges it to the budget. Keys are read the same way but are not charged. */
    private JsonNode counted(Event event, int depth) {
        budget.chargeValue(event.getStartMark().getLine() + 1);
        return value(event, depth);
    }

    private JsonNode value(Event event, int depth) {
        Yaml.checkDepth(depth, () -> at(event));
        if (event instanceof AliasEvent alias) {
            JsonNode anchored = anchors.get(alias.getAnchor());
            if (anchored == null) {
                throw new InputException(
                        at(event),
                        "alias *" + alias.getAnchor() + " has no anchor",
                        "define &" + alias.getAnchor() + " before it");
            }
            return copy(anchored, alias, depth);
        }
        JsonNode value = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event instanceof SequenceStartEvent ? list(depth) : mapping(depth);
        if (event instanceof NodeEvent node && node.getAnchor() != null) {
            anchors.put(node.getAnchor(), value);
        }
        return value;
    }

    private JsonNode scalar(ScalarEvent scalar) {
        String tag = scalar.getTag();
        if (Tag.BINARY.getValue().equals(tag)) {
            try {
                return TextNode.valueOf(new String(Base64.getMimeDecoder().decode(scalar.getValue()), UTF_8));
            } catch (IllegalArgumentException e) {
                throw new InputException(at(scalar), "a !!binary value must be base64");
            }
        }
        boolean typed = tag == null ? scalar.isPlain() : TYPED_TAGS.contains(tag);
        return typed ? YamlScalarResolver.resolve(scalar.getValue()) : TextNode.valueOf(scalar.getValue());
    }

    private JsonNode list(int depth) {
        budget.chargeContainer();
        ArrayNode list = Json.array();
        for (Event item = parser.getEvent(); !item.is(Event.ID.SequenceEnd); item = parser.getEvent()) {
            JsonNode value = counted(item, depth + 1);
            positions.record(list, Integer.toString(list.size()), position(item, item, value));
            list.add(value);
        }
        return list;
    }

    private JsonNode mapping(int depth) {
        budget.chargeContainer();
        ObjectNode mapping = Json.object();
        for (Event keyEvent = parser.getEvent(); !keyEvent.is(Event.ID.MappingEnd); keyEvent = parser.getEvent()) {
            JsonNode key = value(keyEvent, depth + 1);
            if (key.isContainerNode()) {
                throw new InputException(
                        at(keyEvent),
                        "a key must be a string",
                        "if this is a template placeholder, fill it in or quote it");
            }
            Event valueEvent = parser.getEvent();
            JsonNode value = counted(valueEvent, depth + 1);
            if (keyEvent instanceof ScalarEvent scalar
                    && scalar.isPlain()
                    && scalar.getValue().equals("<<")) {
                merge(mapping, value, keyEvent);
            } else {
                mapping.set(key.asText(), value);
                positions.record(mapping, key.asText(), position(keyEvent, valueEvent, value));
            }
        }
        return mapping;
    }

    /** In a list of merged mappings, the first takes precedence. Merged keys override keys written before the merge. */
    private void merge(ObjectNode mapping, JsonNode merged, Event key) {
        List<JsonNode> sources = merged.isArray() ? merged.valueStream().toList() : List.of(merged);
        for (int i = sources.size() - 1; i >= 0; i--) {
            if (!(sources.get(i) instanceof ObjectNode source)) {
                throw new InputException(at(key), "the value of << must be an object or a list of objects");
            }
            mapping.setAll(source);
            source.fieldNames()
                    .forEachRemaining(name -> positions
                            .of(source, name)
                            .ifPresent(position -> positions.record(mapping, name, position)));
        }
    }

    /** Aliases get copies, so that changing one part of a tree never changes another. */
    private JsonNode copy(JsonNode original, AliasEvent alias, int depth) {
        Yaml.checkDepth(depth, () -> at(alias));
        budget.chargeValue(alias.getStartMark().getLine() + 1);
        aliasedValues += 1 + (original.isTextual() ? original.textValue().length() / 64 : 0);
        if (aliasedValues > MAX_ALIASED_VALUES) {
            throw new InputException(
                    at(alias),
                    "aliases expand to more than " + MAX_ALIASED_VALUES + " values",
                    "use fewer or smaller ones");
        }
        if (original.isArray()) {
            budget.chargeContainer();
            ArrayNode list = Json.array();
            original.forEach(item -> list.add(copy(item, alias, depth + 1)));
            positions.share(original, list);
            return list;
        }
        if (original.isObject()) {
            budget.chargeContainer();
            ObjectNode mapping = Json.object();
            original.forEachEntry((key, value) -> mapping.set(key, copy(value, alias, depth + 1)));
            positions.share(original, mapping);
            return mapping;
        }
        return original;
    }

    private static NodeSourcePositions.Position position(Event start, Event valueEvent, JsonNode value) {
        String literal = valueEvent instanceof ScalarEvent scalar && (value.isNumber() || value.isBoolean())
                ? scalar.getValue()
                : "";
        return new NodeSourcePositions.Position(start.getStartMark().getLine() + 1, literal);
    }

    private SourceLocation at(Event event) {
        return new SourceLocation(file, event.getStartMark().getLine() + 1);
    }
}
