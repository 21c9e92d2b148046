package dev.jolm.api.memory;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** Estimates heap use from content, so that every machine gets the same result. */
public final class HeapSizeEstimator {
    static final int BYTES_PER_VALUE = 100;
    private static final int BYTES_PER_TEXT = 40;

    private HeapSizeEstimator() {}

    public static long of(JsonNode value) {
        long bytes = BYTES_PER_VALUE + characters(value.asText());
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            bytes += characters(field.getKey());
        }
        for (JsonNode child : value) {
            bytes += of(child);
        }
        return bytes;
    }

    public static long of(String text) {
        return BYTES_PER_TEXT + characters(text);
    }

    /** Java stores a string in one byte per character only if all of it is Latin-1. */
    private static long characters(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) > 0xFF) {
                return 2L * text.length();
            }
        }
        return text.length();
    }
}
