package dev.jolm.engine.resolve.constraint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.Property;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the requirement of one property. */
final class RequirementReader {
    private static final int MAX_BYTES = 131_072;
    private static final int MAX_DEPTH = 32;
    private static final String FAILURE_MESSAGE = "failureMessage";
    private static final List<String> KINDS = List.of("gvk", "package", "all", "any", "not", "cel");

    private final Set<String> failureMessages = new LinkedHashSet<>();

    private RequirementReader() {}

    static Optional<DependencyRequirement> read(Property property) {
        return switch (property.type()) {
            case Property.GVK_REQUIRED -> plain(new Constraint.Api(property.gvk()));
            case Property.PACKAGE_REQUIRED -> plain(inPackage(property.value()));
            case Property.LABEL_REQUIRED -> plain(new Constraint.Label(property.text("label")));
            case Property.CONSTRAINT -> Optional.of(new RequirementReader().expression(property.value()));
            default -> Optional.empty();
        };
    }

    private static Optional<DependencyRequirement> plain(Constraint constraint) {
        return Optional.of(new DependencyRequirement(constraint, List.of()));
    }

    private DependencyRequirement expression(JsonNode value) {
        int size = value.toString().getBytes(UTF_8).length;
        if (size > MAX_BYTES) {
            throw new InputException("its value has " + size + " bytes, and the limit is " + MAX_BYTES);
        }
        Constraint constraint = constraint(value, 1);
        return new DependencyRequirement(constraint, List.copyOf(failureMessages));
    }

    private Constraint constraint(JsonNode node, int depth) {
        if (depth > MAX_DEPTH) {
            throw new InputException("constraints are nested more than " + MAX_DEPTH + " deep");
        }
        refuseOtherFields(
                node, Stream.concat(KINDS.stream(), Stream.of(FAILURE_MESSAGE)).toList());
        String kind = KINDS.stream()
                .filter(node::hasNonNull)
                .findFirst()
                .orElseThrow(() -> new InputException("a constraint needs one of " + String.join(", ", KINDS)));
        String failureMessage = Json.text(node.path(FAILURE_MESSAGE));
        if (!failureMessage.isBlank()) {
            failureMessages.add(failureMessage.strip());
        }
        JsonNode body = node.path(kind);
        return switch (kind) {
            case "gvk" ->
                new Constraint.Api(
                        new Property(Property.GVK, refuseOtherFields(body, List.of("group", "version", "kind"))).gvk());
            case "package" -> inPackage(refuseOtherFields(body, List.of("packageName", "versionRange")));
            case "all" -> new Constraint.All(parts(body, depth));
            case "any" -> new Constraint.Any(parts(body, depth));
            case "not" -> new Constraint.Not(parts(body, depth));
            default -> cel(Json.text(refuseOtherFields(body, List.of("rule")).path("rule")));
        };
    }

    private List<Constraint> parts(JsonNode body, int depth) {
        JsonNode parts = refuseOtherFields(body, List.of("constraints")).path("constraints");
        if (body.hasNonNull("constraints") && !parts.isArray()) {
            throw new InputException("\"constraints\" must be a list");
        }
        return Json.items(parts).map(part -> constraint(part, depth + 1)).toList();
    }

    private static Constraint inPackage(JsonNode value) {
        String name = Json.text(value.path("packageName"));
        if (name.isEmpty()) {
            throw new InputException("packageName is missing");
        }
        return new Constraint.InPackage(name, VersionRange.parse(Json.text(value.path("versionRange"))));
    }

    private static Constraint cel(String rule) {
        CelEvaluator.check(rule);
        return new Constraint.Cel(rule);
    }

    private static JsonNode refuseOtherFields(JsonNode node, List<String> known) {
        String expected = String.join(", ", known);
        if (!node.isObject()) {
            throw new InputException("expected an object with the fields " + expected);
        }
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            if (!known.contains(field.getKey())) {
                throw new InputException(
                        "field \"" + field.getKey() + "\" is unknown", "the valid fields are " + expected);
            }
        }
        return node;
    }
}
