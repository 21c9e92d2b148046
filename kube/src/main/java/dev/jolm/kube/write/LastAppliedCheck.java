package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Determines from metadata alone whether a live object still matches what a field manager last applied. A hash
 * annotation shows that the desired object has not changed. The managed fields show that nobody else has changed it,
 * because a manager loses a field when anyone else changes or removes it. Defaults, normalized values and fields added
 * by others therefore never count as drift.
 */
final class LastAppliedCheck {
    private static final String HASH = "jolm.dev/applied";
    private static final String DROPPED = "jolm.dev/dropped-fields";
    private static final int HASH_LENGTH = 24;
    private static final Set<String> UNOWNED = Set.of("/apiVersion", "/kind", "/metadata/name", "/metadata/namespace");

    private LastAppliedCheck() {}

    /** A copy of the desired object that carries its hash. */
    static ObjectNode stamp(ObjectNode desired, String manager) {
        ObjectNode stamped = desired.deepCopy();
        stamped.withObject("/metadata/annotations").put(hashKey(manager), hash(desired));
        return stamped;
    }

    /** Removes fields that the server does not know, and records them on the object. */
    static void drop(ObjectNode object, List<String> paths) {
        paths.forEach(path -> remove(object, path));
        object.withObject("/metadata/annotations").put(DROPPED, String.join(",", paths));
    }

    /** @param shared the paths of fields that others may have changed */
    static boolean isCurrent(ObjectNode desired, Resource live, String manager, List<String> shared) {
        if (!live.annotation(hashKey(manager)).orElse("").equals(hash(desired))) {
            return false;
        }
        ObjectNode known = desired.deepCopy();
        shared.forEach(path -> remove(known, path));
        live.annotation(DROPPED).stream()
                .flatMap(paths -> Stream.of(paths.split(",")))
                .forEach(path -> remove(known, path));
        return Json.items(live.metadata().path("managedFields"))
                .filter(entry -> entry.path("operation").asText().equals("Apply")
                        && entry.path("manager").asText().equals(manager))
                .anyMatch(entry -> owns(entry.path("fieldsV1"), known, ""));
    }

    private static boolean owns(JsonNode fields, JsonNode value, String path) {
        if (fields.isMissingNode()) {
            return value.isNull() || UNOWNED.contains(path) || holdsNothingOwned(value, path);
        }
        if (fields.isEmpty()) {
            return true;
        }
        if (value.isArray()) {
            return value.valueStream()
                    .allMatch(item -> fields.propertyStream()
                            .anyMatch(field ->
                                    identifies(field.getKey(), item) && owns(field.getValue(), item, path + "/-")));
        }
        return value.propertyStream()
                .allMatch(field ->
                        owns(fields.path("f:" + field.getKey()), field.getValue(), path + "/" + field.getKey()));
    }

    private static boolean holdsNothingOwned(JsonNode value, String path) {
        return value.isArray()
                ? value.isEmpty()
                : value.isObject()
                        && value.propertyStream()
                                .allMatch(field ->
                                        owns(Json.MAPPER.missingNode(), field.getValue(), path + "/" + field.getKey()));
    }

    /**
     * List items are identified by value or by key fields. Key fields that have defaults may be absent from the item.
     */
    static boolean identifies(String name, JsonNode item) {
        if (name.startsWith("v:")) {
            return Json.parse(name.substring(2)).equals(item);
        }
        return name.startsWith("k:")
                && Json.parse(name.substring(2))
                        .propertyStream()
                        .allMatch(key -> !item.hasNonNull(key.getKey())
                                || item.get(key.getKey())
                                        .asText()
                                        .equals(key.getValue().asText()));
    }

    /** Removes the field at a path such as {@code spec.ports[0].a.b}, in which a key may itself contain dots. */
    private static void remove(JsonNode node, String path) {
        if (node instanceof ObjectNode object && object.remove(path) == null) {
            object.forEachEntry((key, child) -> {
                if (path.startsWith(key + ".") || path.startsWith(key + "[")) {
                    remove(child, path.substring(key.length()).replaceFirst("^\\.", ""));
                }
            });
        }
        Matcher item = Pattern.compile("\\[([0-9]{1,6})]\\.?(.*)").matcher(path);
        if (node.isArray() && item.matches()) {
            remove(node.path(Integer.parseInt(item.group(1))), item.group(2));
        }
    }

    private static String hashKey(String manager) {
        return manager.equals(KubeClient.FIELD_MANAGER) ? HASH : HASH + "-by-" + manager;
    }

    private static String hash(ObjectNode desired) {
        return Hashes.sha256(Json.canonical(desired)).substring(0, HASH_LENGTH);
    }
}
