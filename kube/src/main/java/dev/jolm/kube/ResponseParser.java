package dev.jolm.kube;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Parses whatever the API server can store, since one unreadable object would fail every list and watch of its kind. */
final class ResponseParser {
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .build())
                    .build())
            .setNodeFactory(new SharedTextNodeFactory());

    private ResponseParser() {}

    static JsonParser parser(InputStream stream) throws IOException {
        return MAPPER.createParser(stream);
    }

    /** Null if the body is not a JSON object, such as a gateway's error page. */
    static @Nullable ObjectNode object(byte[] body) {
        try {
            return MAPPER.readTree(body) instanceof ObjectNode object ? object : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    /** Cached objects repeat most of their short values, such as verbs and kinds, so recent ones share a node. */
    private static final class SharedTextNodeFactory extends JsonNodeFactory {
        private static final long serialVersionUID = 1;
        private static final int MAX_LENGTH = 64;

        // Not locked, as the nodes are immutable.
        private final @Nullable TextNode[] recent = new TextNode[4096];

        @Override
        public TextNode textNode(String text) {
            if (text.length() > MAX_LENGTH) {
                return super.textNode(text);
            }
            int slot = Math.floorMod(text.hashCode(), recent.length);
            TextNode node = recent[slot];
            if (node == null || !node.textValue().equals(text)) {
                node = super.textNode(text);
                recent[slot] = node;
            }
            return node;
        }
    }
}
