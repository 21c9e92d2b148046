package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** An object converted to its current API version, with a note of the changes. */
public record ConvertedObject(ObjectNode json, ConversionNote change) {

    /** Returns empty if there is nothing to convert. Does not modify the given object. */
    public static Optional<ConvertedObject> of(Resource object) {
        Optional<RemovedApi> removed = RemovedApi.of(object.gvk());
        boolean isCsv = object.kind().equals(ClusterServiceVersion.TYPE.kind());
        if (removed.isEmpty() && !isCsv) {
            return Optional.empty();
        }
        ObjectNode json = object.json().deepCopy();
        Set<String> details = new LinkedHashSet<>();
        if (isCsv) {
            new CsvDefaulter(json, details::add).run();
        } else {
            move(json, removed.orElseThrow().successor(), details::add);
        }
        var conversionNote = new ConversionNote(object.kind() + " " + object.name(), List.copyOf(details));
        return details.isEmpty() ? Optional.empty() : Optional.of(new ConvertedObject(json, conversionNote));
    }

    private static void move(ObjectNode json, String successor, Consumer<String> details) {
        details.accept(json.path("apiVersion").asText() + " became " + successor);
        json.put("apiVersion", successor).remove("status");
        switch (json.path("kind").asText()) {
            case "CustomResourceDefinition" -> new V1beta1CrdConverter(json, details).run();
            case "RoleBinding", "ClusterRoleBinding" ->
                Json.items(json.path("subjects")).forEach(ConvertedObject::subject);
            case "PodDisruptionBudget" -> disruptionBudget(json.path("spec"), details);
            default -> {}
        }
    }

    /** In v1alpha1 a subject had an apiVersion. In v1 it has an apiGroup, which is derived from its kind. */
    private static void subject(JsonNode node) {
        if (node instanceof ObjectNode subject) {
            subject.remove("apiVersion");
        }
    }

    private static void disruptionBudget(JsonNode node, Consumer<String> details) {
        if (node instanceof ObjectNode spec
                && spec.get("selector") instanceof ObjectNode selector
                && selector.valueStream().allMatch(JsonNode::isEmpty)) {
            spec.remove("selector");
            details.accept("its empty selector was removed: it matched no pods, and would now match all pods");
        }
    }
}
