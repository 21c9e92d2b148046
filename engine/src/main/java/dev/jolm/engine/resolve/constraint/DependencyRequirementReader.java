package dev.jolm.engine.resolve.constraint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.BundleProperty;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the requirement of one property. */
final class DependencyRequirementReader {
    private static final int MAX_BYTES = 131_072;
    private static final int MAX_DEPTH = 32;
    private static final String FAILURE_MESSAGE = "failureMessage";
    private static final List<String> KINDS = List.of("gvk", "package", "all", "any", "not", "cel");

    private final Set<String> failureMessages = new LinkedHashSet<>();

    private DependencyRequirementReader() {}

    static Optional<DependencyRequirement> read(BundleProperty property) {
        return switch (property.type()) {
            case BundleProperty.GVK_REQUIRED -> plain(new BundleConstraint.Api(property.gvk()));
            case BundleProperty.PACKAGE_REQUIRED -> plain(inPackage(property.value()));
            case BundleProperty.LABEL_REQUIRED -> plain(new BundleConstraint.Label(property.text("label")));
            case BundleProperty.CONSTRAINT ->
                Optional.of(new DependencyRequirementReader().expression(property.value()));
            default -> Optional.empty();
        };
    }

    private static Optional<DependencyRequirement> plain(BundleConstraint constraint) {
        return Optional.of(new DependencyRequirement(constraint, List.of()));
    }

    private DependencyRequirement expression(JsonNode value) {
        int size = value.toString().getBytes(UTF_8).length;
        if (size > MAX_BYTES) {
            throw new InputException("its value has " + size + " bytes, and the limit is " + MAX_BYTES);
        }
        BundleConstraint constraint = constraint(value, 1);
        return new DependencyRequirement(constraint, List.copyOf(failureMessages));
    }

    private BundleConstraint constraint(JsonNode node, int depth) {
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
                new BundleConstraint.Api(new BundleProperty(
                                BundleProperty.GVK, refuseOtherFields(body, List.of("group", "version", "kind")))
                        .gvk());
            case "package" -> inPackage(refuseOtherFields(body, List.of("packageName", "versionRange")));
            case "all" -> new BundleConstraint.All(parts(body, depth));
            case "any" -> new BundleConstraint.Any(parts(body, depth));
            case "not" -> new BundleConstraint.Not(parts(body, depth));
            default -> cel(Json.text(refuseOtherFields(body, List.of("rule")).path("rule")));
        };
    }

    private List<BundleConstraint> parts(JsonNode body, int depth) {
        JsonNode parts = refuseOtherFields(body, List.of("constraints")).path("constraints");
        if (body.hasNonNull("constraints") && !parts.isArray()) {
            throw new InputException("\"constraints\" must be a list");
        }
        return Json.items(parts).map(part -> constraint(part, depth + 1)).toList();
    }

    private static BundleConstraint inPackage(JsonNode value) {
        String name = Json.text(value.path("packageName"));
        if (name.isEmpty()) {
            throw new InputException("packageName is missing");
        }
        return new BundleConstraint.InPackage(name, VersionRange.parse(Json.text(value.path("versionRange"))));
    }

    private static BundleConstraint cel(String rule) {
        CelEvaluator.check(rule);
        return new BundleConstraint.Cel(rule);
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
