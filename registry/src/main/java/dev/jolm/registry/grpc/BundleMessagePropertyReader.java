package dev.jolm.registry.grpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.registry.grpc.wire.Wire;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects a listed bundle's properties from the fields that different server versions put them in. */
final class BundleMessagePropertyReader {
    private BundleMessagePropertyReader() {}

    /** @throws InputException if a value is malformed */
    static List<BundleProperty> of(Wire.Bundle bundle, Version version) {
        var budget = new ParseMemoryLimiter("a bundle");
        List<BundleProperty> properties = new ArrayList<>();
        for (Wire.Property listed : bundle.getPropertiesList()) {
            if (!Set.of(BundleProperty.BUNDLE_OBJECT, BundleProperty.CSV_METADATA)
                    .contains(listed.getType())) {
                properties.add(new BundleProperty(
                        listed.getType(), value("property", listed.getType(), listed.getValue(), budget)));
            }
        }
        if (bundle.getPropertiesCount() == 0) {
            bundle.getProvidedApisList().forEach(api -> properties.add(BundleProperty.provides(gvk(api))));
        }
        // Newer servers give each requirement both as a property and as a dependency.
        Set<BundleProperty> known = new HashSet<>(
                properties.stream().map(BundleMessagePropertyReader::normalize).toList());
        requirements(bundle, budget).filter(known::add).forEach(properties::add);
        if (properties.stream().noneMatch(property -> property.type().equals(BundleProperty.PACKAGE))) {
            properties.add(BundleProperty.ofPackage(bundle.getPackageName(), version.toString()));
        }
        return List.copyOf(properties);
    }

    private static Stream<BundleProperty> requirements(Wire.Bundle bundle, ParseMemoryLimiter budget) {
        return bundle.getDependenciesCount() == 0
                ? bundle.getRequiredApisList().stream().map(api -> BundleProperty.requires(gvk(api)))
                : bundle.getDependenciesList().stream().flatMap(dependency -> requirement(dependency, budget).stream());
    }

    private static Optional<BundleProperty> requirement(Wire.Dependency dependency, ParseMemoryLimiter budget) {
        String type = dependency.getType();
        if (!Set.of(BundleProperty.GVK, BundleProperty.PACKAGE, BundleProperty.LABEL, BundleProperty.CONSTRAINT)
                .contains(type)) {
            return Optional.empty();
        }
        var given = new BundleProperty(type, value("dependency", type, dependency.getValue(), budget));
        if (!given.value().isObject()) {
            throw new InputException("the value of its dependency " + type + " must be a JSON object");
        }
        return Optional.of(
                switch (type) {
                    case BundleProperty.GVK -> BundleProperty.requires(given.gvk());
                    case BundleProperty.PACKAGE ->
                        BundleProperty.requiresPackage(given.text("packageName"), given.text("version"));
                    case BundleProperty.LABEL -> new BundleProperty(BundleProperty.LABEL_REQUIRED, given.value());
                    default -> given;
                });
    }

    /** Removes the insignificant fields of a requirement, so that equivalent requirements are equal. */
    private static BundleProperty normalize(BundleProperty property) {
        return switch (property.type()) {
            case BundleProperty.GVK_REQUIRED -> BundleProperty.requires(property.gvk());
            case BundleProperty.PACKAGE_REQUIRED ->
                BundleProperty.requiresPackage(property.text("packageName"), property.text("versionRange"));
            default -> property;
        };
    }

    private static JsonNode value(String what, String type, String json, ParseMemoryLimiter budget) {
        return json.isBlank()
                ? NullNode.getInstance()
                : BundleProperty.keepingDigits(
                        type, Yaml.json(json, "the value of its " + what + " " + type, budget), json.strip());
    }

    private static Gvk gvk(Wire.GroupVersionKind api) {
        return new Gvk(api.getGroup(), api.getVersion(), api.getKind());
    }
}
