package dev.jolm.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * JSON trees and their binding to records. As in the Kubernetes API, empty and absent are the same: an absent string,
 * list or map binds as an empty one, and an empty one is not written.
 */
public final class Json {
    private static final int MAX_TEXT_CHARS = 40 << 20;

    public static final ObjectMapper MAPPER = mapper();
    private static final ObjectWriter SORTED = MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    private Json() {}

    private static ObjectMapper mapper() {
        var limits = StreamReadConstraints.builder()
                .maxStringLength(MAX_TEXT_CHARS)
                .maxNameLength(MAX_TEXT_CHARS)
                .build();
        JsonMapper.Builder builder = JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(limits).build())
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS));
        for (Class<?> type : List.of(String.class, List.class, Map.class)) {
            builder.withConfigOverride(
                    type, override -> override.setSetterInfo(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP)));
        }
        return builder.build();
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** A new object that shares the values of {@code node}; empty if {@code node} is not an object. */
    public static ObjectNode shallowCopy(JsonNode node) {
        return node instanceof ObjectNode fields ? object().setAll(fields) : object();
    }

    /** The JSON merge patch that turns {@code from} into exactly {@code to}. */
    public static JsonNode mergePatch(JsonNode from, JsonNode to) {
        if (!from.isObject() || !to.isObject()) {
            return to;
        }
        ObjectNode patch = object();
        from.fieldNames().forEachRemaining(patch::putNull);
        to.forEachEntry((name, value) -> patch.set(name, mergePatch(from.path(name), value)));
        return patch;
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    /** The tree of a record, list, map or scalar. */
    public static <T extends JsonNode> T tree(Object value, Class<T> type) {
        return type.cast(tree(value));
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** Parses one JSON value. */
    public static JsonNode parse(String text) {
        try {
            return MAPPER.reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(text);
        } catch (JsonProcessingException e) {
            throw new InputException("not valid JSON: " + e.getOriginalMessage(), e);
        }
    }

    /** Compact text with sorted keys, so that equal trees give equal text. */
    public static String canonical(JsonNode node) {
        try {
            return SORTED.writeValueAsString(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Binds a tree to a record; an absent tree binds as {@code {}}.
     *
     * @param path the name of the tree in messages, such as {@code spec}
     */
    public static <T> T bind(JsonNode node, Class<T> type, String path) {
        try {
            return MAPPER.treeToValue(node.isMissingNode() || node.isNull() ? object() : node, type);
        } catch (JsonMappingException e) {
            var field = new StringBuilder(path);
            for (JsonMappingException.Reference step : e.getPath()) {
                field.append(step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
            }
            throw new InputException(field + " must be " + expected(e), e);
        } catch (JsonProcessingException e) {
            throw new InputException(path + ": " + e.getOriginalMessage(), e);
        }
    }

    private static String expected(JsonMappingException failure) {
        Class<?> type = failure instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        if (type == null) {
            return "valid: " + failure.getOriginalMessage();
        }
        if (type == String.class) {
            return "a string";
        }
        if (type == boolean.class || type == Boolean.class) {
            return "true or false";
        }
        if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
            return "an integer";
        }
        return Collection.class.isAssignableFrom(type) ? "a list" : "an object";
    }

    /** A scalar as a string; empty for any other node. */
    public static String text(JsonNode node) {
        return node.isNull() ? "" : node.asText();
    }

    /** The items of a list as strings. */
    public static List<String> texts(JsonNode list) {
        return items(list).map(Json::text).toList();
    }

    /** The items of a list; empty for any other node. */
    public static Stream<JsonNode> items(JsonNode list) {
        return list.isArray() ? list.valueStream() : Stream.empty();
    }

    /** The fields of an object in order, with their values as strings. */
    public static Map<String, String> textMap(JsonNode mapping) {
        Map<String, String> entries = new LinkedHashMap<>();
        mapping.properties().forEach(entry -> entries.put(entry.getKey(), text(entry.getValue())));
        return entries;
    }
}
