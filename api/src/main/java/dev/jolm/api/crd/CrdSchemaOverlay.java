package dev.jolm.api.crd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;

/** What {@code overlay.yaml} adds to the schemas that are generated from the records. */
final class CrdSchemaOverlay {
    private final JsonNode content;
    private final Set<String> timestamps;

    private CrdSchemaOverlay(JsonNode content) {
        this.content = content;
        this.timestamps = Set.copyOf(Json.texts(content.path("timestamps")));
    }

    static CrdSchemaOverlay load() {
        try (InputStream file = requireNonNull(CrdSchemaOverlay.class.getResourceAsStream("overlay.yaml"))) {
            return new CrdSchemaOverlay(Yaml.object(new String(file.readAllBytes(), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    JsonNode kind(String kind) {
        return content.path("kinds").required(kind);
    }

    boolean isTimestamp(String field) {
        return timestamps.contains(field);
    }

    /** The patch for a record's properties. */
    JsonNode fields(Class<?> record) {
        String name = record.getName().substring(record.getPackageName().length() + 1);
        return content.path("fields").path(name.replace('$', '.'));
    }

    /** Applies a JSON merge patch in place. */
    static ObjectNode merge(ObjectNode target, JsonNode patch) {
        for (var change : patch.properties()) {
            JsonNode value = change.getValue();
            if (value.isNull()) {
                target.remove(change.getKey());
            } else if (value.isObject()) {
                merge(target.withObjectProperty(change.getKey()), value);
            } else {
                target.set(change.getKey(), value.deepCopy());
            }
        }
        return target;
    }
}
