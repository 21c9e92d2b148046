package dev.jolm.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A Kubernetes object, read through its JSON tree. Trees are shared between readers: copy one before changing it. */
public interface Resource {
    ObjectNode json();

    default Gvk gvk() {
        return Gvk.of(text("/apiVersion"), kind());
    }

    default String kind() {
        return Json.text(json().path("kind"));
    }

    default JsonNode metadata() {
        return json().path("metadata");
    }

    default String name() {
        return Json.text(metadata().path("name"));
    }

    default String namespace() {
        return Json.text(metadata().path("namespace"));
    }

    default ObjectKey key() {
        return new ObjectKey(namespace(), name());
    }

    default String uid() {
        return Json.text(metadata().path("uid"));
    }

    default String resourceVersion() {
        return Json.text(metadata().path("resourceVersion"));
    }

    default long generation() {
        return metadata().path("generation").asLong();
    }

    default boolean isDeleting() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    default Map<String, String> labels() {
        return Json.textMap(metadata().path("labels"));
    }

    default Map<String, String> annotations() {
        return Json.textMap(metadata().path("annotations"));
    }

    /** The object must have been read with its managed fields, most of which the caches drop. */
    default Set<String> fieldManagers() {
        return Json.items(metadata().path("managedFields"))
                .map(entry -> entry.path("manager").asText())
                .collect(Collectors.toSet());
    }

    default Optional<String> label(String key) {
        return Optional.ofNullable(metadata().path("labels").get(key)).map(Json::text);
    }

    default Optional<String> annotation(String key) {
        return Optional.ofNullable(metadata().path("annotations").get(key)).map(Json::text);
    }

    default List<String> finalizers() {
        return Json.texts(metadata().path("finalizers"));
    }

    default List<OwnerReference> owners() {
        return Json.items(metadata().path("ownerReferences"))
                .map(OwnerReference::from)
                .toList();
    }

    /** The scalar at a JSON pointer, such as {@code /status/phase}; empty if there is none. */
    default String text(String pointer) {
        return Json.text(json().at(pointer));
    }

    /** The entry of {@code status.conditions} with this type; a missing node if there is none. */
    default JsonNode rawCondition(String type) {
        return Json.items(json().path("status").path("conditions"))
                .filter(condition -> type.equals(condition.path("type").asText()))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }

    default boolean isTrue(String conditionType) {
        return rawCondition(conditionType).path("status").asText().equals("True");
    }

    /** Kind and key, for messages: {@code Deployment team-a/web}. */
    default String describe() {
        return kind() + " " + key();
    }
}
