package dev.jolm.engine.render;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.CsvSpec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Validates the parts of a Deployment spec that rendering reads. A CSV can contain arbitrary JSON there. */
public final class DeploymentShapeValidator {
    private static final String POD = "/template/spec";

    private DeploymentShapeValidator() {}

    /** The first invalid field. Its pointer is relative to the spec. */
    public static Optional<FieldError> problem(CsvSpec.Deployment deployment) {
        JsonNode spec = spec(deployment);
        List<Stream<FieldError>> problems = new ArrayList<>();
        Stream.of("/selector", "/strategy", "/template", "/template/metadata", POD, POD + "/affinity")
                .forEach(path -> problems.add(expect(spec, path, JsonNode::isObject, "an object")));
        Stream.of("/selector/matchLabels", "/template/metadata/labels", "/template/metadata/annotations")
                .forEach(path -> problems.add(stringMap(spec, path)));
        Stream.of("containers", "initContainers", "volumes", "tolerations")
                .forEach(field -> problems.add(objectList(spec, POD + "/" + field)));
        for (int i = 0; i < spec.at(POD + "/containers").size(); i++) {
            String container = POD + "/containers/" + i + "/";
            Stream.of("env", "envFrom", "volumeMounts")
                    .forEach(field -> problems.add(objectList(spec, container + field)));
        }
        if (spec.at(POD + "/containers").isEmpty()) {
            problems.add(Stream.of(new FieldError(POD + "/containers", "must list at least one container", "")));
        }
        return problems.stream().flatMap(Function.identity()).findFirst();
    }

    /** A copy of the spec without nulls. They have no effect in a CSV, but would in server-side apply. */
    static ObjectNode spec(CsvSpec.Deployment deployment) {
        ObjectNode spec =
                deployment.spec() == null ? Json.object() : deployment.spec().deepCopy();
        quoteScalars(spec);
        dropNulls(spec);
        return spec;
    }

    /** Turns labels, annotations and variables that YAML read as numbers or booleans into strings. */
    static void quoteScalars(JsonNode spec) {
        // A null label or annotation value means the empty string.
        Stream.of("/selector/matchLabels", "/template/metadata/labels", "/template/metadata/annotations")
                .forEach(path -> convertToStrings(spec.at(path)));
        DeploymentRenderer.allContainers(spec.at(POD)).forEach(DeploymentShapeValidator::quoteVariables);
    }

    static void quoteVariables(JsonNode container) {
        PodSpecListEditor.objects(container.path("env")).stream()
                .filter(variable ->
                        variable.hasNonNull("value") && variable.path("value").isValueNode())
                .forEach(
                        variable -> variable.put("value", variable.path("value").asText()));
    }

    private static void convertToStrings(JsonNode node) {
        if (node instanceof ObjectNode map) {
            map.properties().stream()
                    .filter(entry -> entry.getValue().isValueNode())
                    .forEach(entry -> entry.setValue(TextNode.valueOf(Json.text(entry.getValue()))));
        }
    }

    private static void dropNulls(JsonNode node) {
        for (Iterator<JsonNode> children = node.elements(); children.hasNext(); ) {
            JsonNode child = children.next();
            if (child.isNull()) {
                children.remove();
            }
            dropNulls(child);
        }
    }

    private static Stream<FieldError> stringMap(JsonNode spec, String path) {
        return Stream.concat(
                expect(spec, path, JsonNode::isObject, "an object"),
                spec.at(path)
                        .propertyStream()
                        .filter(entry -> !entry.getValue().isTextual())
                        .map(entry -> new FieldError(
                                JsonPointer.compile(path)
                                        .appendProperty(entry.getKey())
                                        .toString(),
                                "must be a string",
                                "")));
    }

    private static Stream<FieldError> objectList(JsonNode spec, String path) {
        return expect(
                spec,
                path,
                list -> list.isArray() && list.valueStream().allMatch(JsonNode::isObject),
                "a list of objects");
    }

    private static Stream<FieldError> expect(JsonNode spec, String path, Predicate<JsonNode> fits, String shape) {
        JsonNode value = spec.at(path);
        return value.isMissingNode() || fits.test(value)
                ? Stream.empty()
                : Stream.of(new FieldError(path, "must be " + shape, ""));
    }
}
