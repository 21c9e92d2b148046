package dev.jolm.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Merges the keys of a ConfigMap or Secret that a bundle ships. Keys that a user has changed, added or removed are left
 * as they are, and the others follow the bundle. Edits are detected with an annotation that has a hash of each shipped
 * value.
 */
public final class ConfigMapSecretMerger {
    private static final String RECORD = Labels.JOLM_PREFIX + "shipped-keys";
    private static final List<String> FIELDS = List.of("data", "binaryData");
    private static final String OUR_APPLY = Labels.MANAGER_NAME + "/Apply";
    private static final Set<String> LIFECYCLE_MANAGERS =
            Set.of(OUR_APPLY, SharedOwnershipMetadata.UPSTREAM_FIELD_MANAGER + "/Update");
    private static final int HASH_LENGTH = 12;

    private record Value(String field, String text) {
        String hash() {
            return Hashes.sha256(text).substring(0, HASH_LENGTH);
        }
    }

    private final Resource live;
    private final Map<String, Value> values;
    private final Optional<Map<String, String>> recorded;

    /** @param live the full object, including managed fields */
    public ConfigMapSecretMerger(Resource live) {
        this.live = live;
        this.values = values(live.json());
        this.recorded = live.annotation(RECORD)
                .map(text -> Stream.of(text.split(","))
                        .map(entry -> entry.split("=", 2))
                        .filter(entry -> entry.length == 2)
                        .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1], (one, other) -> one)));
    }

    public static boolean isOfKind(BundleObjectKind kind) {
        return kind == BundleObjectKind.CONFIG_MAP || kind == BundleObjectKind.SECRET;
    }

    /** Whether any key was changed since a bundle last set it. */
    public boolean isEdited() {
        return Stream.concat(values.keySet().stream(), recorded.orElse(Map.of()).keySet().stream())
                .anyMatch(this::isEdited);
    }

    /**
     * Updates a bundle's object, in place, to the one to apply.
     *
     * @param live null if the object does not exist
     * @param shared whether another package also ships it, in which case that package's keys must be kept
     */
    public static void merge(ObjectNode desired, @Nullable ConfigMapSecretMerger live, boolean shared) {
        Map<String, Value> wanted = values(desired);
        Map<String, String> record = new TreeMap<>();
        if (live != null && shared) {
            live.values.forEach((key, value) -> {
                if (!live.isEdited(key)) {
                    wanted.putIfAbsent(key, value);
                }
            });
        }
        wanted.forEach((key, value) -> record.put(key, value.hash()));
        if (live != null) {
            wanted.keySet().removeIf(live::isEdited);
            // Server-side apply deletes an omitted key only if this field manager owns it.
            live.values.forEach((key, value) -> {
                if (live.isEdited(key) && live.owners(value.field, key).contains(OUR_APPLY)) {
                    wanted.put(key, value);
                }
            });
        }
        desired.remove(FIELDS).remove("stringData");
        wanted.forEach((key, value) -> desired.withObjectProperty(value.field).put(key, value.text));
        desired.withObject("/metadata/annotations")
                .put(RECORD, record.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
    }

    private boolean isEdited(String key) {
        Value value = values.get(key);
        if (recorded.isPresent()) {
            return !Optional.ofNullable(value)
                    .map(Value::hash)
                    .equals(Optional.ofNullable(recorded.get().get(key)));
        }
        if (value == null) {
            return false;
        }
        // Upstream OLM and earlier jolm releases recorded no hashes, but a client that changes a key becomes its field
        // manager.
        Set<String> owners = owners(value.field, key);
        return (owners.isEmpty() ? owners("stringData", key) : owners).stream().noneMatch(LIFECYCLE_MANAGERS::contains);
    }

    private Set<String> owners(String field, String key) {
        return Json.items(live.metadata().path("managedFields"))
                .filter(entry -> entry.path("fieldsV1").path("f:" + field).has("f:" + key))
                .map(entry -> entry.path("manager").asText() + "/"
                        + entry.path("operation").asText())
                .collect(Collectors.toSet());
    }

    /** The values, in the form that the API server returns them. */
    private static Map<String, Value> values(JsonNode object) {
        Map<String, Value> values = new TreeMap<>();
        boolean secret = object.path("kind")
                .asText()
                .equals(BundleObjectKind.SECRET.type().kind());
        for (String field : FIELDS) {
            boolean encoded = secret || field.equals("binaryData");
            Json.textMap(object.path(field))
                    .forEach((key, text) ->
                            values.put(key, new Value(field, encoded ? text.replaceAll("[\\r\\n]", "") : text)));
        }
        Json.textMap(object.path("stringData"))
                .forEach((key, text) ->
                        values.put(key, new Value("data", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))));
        return values;
    }
}
