package dev.jolm.catalog.source;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a set of bundles may require from other packages.
 *
 * @param opaque whether a requirement can only be evaluated against properties: a label or a CEL rule
 */
public record PackageDependencies(Set<String> packages, Set<Gvk> apis, boolean opaque) {
    public static PackageDependencies of(List<Bundle> bundles) {
        List<BundleProperty> required =
                bundles.stream().flatMap(PackageDependencies::flattened).toList();
        return new PackageDependencies(
                ofType(required, BundleProperty.PACKAGE_REQUIRED)
                        .map(property -> property.text("packageName"))
                        .collect(toSet()),
                ofType(required, BundleProperty.GVK_REQUIRED)
                        .map(BundleProperty::gvk)
                        .collect(toSet()),
                required.stream()
                        .anyMatch(property -> List.of(BundleProperty.LABEL_REQUIRED, BundleProperty.CONSTRAINT)
                                .contains(property.type())));
    }

    private static Stream<BundleProperty> flattened(Bundle bundle) {
        return bundle.properties().stream()
                .flatMap(property -> property.type().equals(BundleProperty.CONSTRAINT)
                        ? leaves(property.value())
                        : Stream.of(property));
    }

    /** For each package or API that a bundle requires and none of {@code kept} provides, the newest of {@code removed} that does. */
    static Stream<Bundle> onlyProviders(Bundle bundle, List<Bundle> removed, List<Bundle> kept) {
        return flattened(bundle)
                .flatMap(property -> providerTest(property).stream())
                .map(test -> test.and(
                        other -> other.equals(bundle) || !other.packageName().equals(bundle.packageName())))
                .filter(test -> kept.stream().noneMatch(test))
                .flatMap(test -> removed.stream().filter(test).max(Bundle.ORDER).stream());
    }

    private static Optional<Predicate<Bundle>> providerTest(BundleProperty requirement) {
        if (requirement.type().equals(BundleProperty.GVK_REQUIRED)) {
            return Optional.of(other -> providedBy(List.of(other)).contains(requirement.gvk()));
        }
        if (!requirement.type().equals(BundleProperty.PACKAGE_REQUIRED)) {
            return Optional.empty();
        }
        try {
            VersionRange range = VersionRange.parse(requirement.text("versionRange"));
            return Optional.of(other ->
                    other.packageName().equals(requirement.text("packageName")) && range.contains(other.version()));
        } catch (InputException reportedByTheReader) {
            return Optional.empty();
        }
    }

    /** The plain requirements within a constraint; a CEL rule stays a constraint. */
    private static Stream<BundleProperty> leaves(JsonNode constraint) {
        if (constraint.has("gvk")) {
            return Stream.of(new BundleProperty(BundleProperty.GVK_REQUIRED, constraint.path("gvk")));
        }
        if (constraint.has("package")) {
            return Stream.of(new BundleProperty(BundleProperty.PACKAGE_REQUIRED, constraint.path("package")));
        }
        return constraint.has("cel")
                ? Stream.of(new BundleProperty(BundleProperty.CONSTRAINT, constraint))
                : Stream.of("all", "any")
                        .flatMap(kind -> Json.items(constraint.path(kind).path("constraints")))
                        .flatMap(PackageDependencies::leaves);
    }

    /**
     * The required APIs that are not provided. Another release of the same package does not count, because only one can
     * be installed.
     */
    static Set<Gvk> unmetAmong(List<Bundle> bundles) {
        Set<Gvk> unmet = new HashSet<>();
        for (Bundle bundle : bundles) {
            Set<Gvk> needed = new HashSet<>(of(List.of(bundle)).apis());
            if (!needed.isEmpty()) {
                needed.removeAll(providedBy(List.of(bundle)));
                needed.removeAll(providedBy(bundles.stream()
                        .filter(other -> !other.packageName().equals(bundle.packageName()))
                        .toList()));
                unmet.addAll(needed);
            }
        }
        return unmet;
    }

    public static Set<Gvk> providedBy(List<Bundle> bundles) {
        return bundles.stream()
                .flatMap(bundle -> bundle.properties(BundleProperty.GVK).stream())
                .map(BundleProperty::gvk)
                .collect(toSet());
    }

    private static Stream<BundleProperty> ofType(List<BundleProperty> properties, String type) {
        return properties.stream().filter(property -> property.type().equals(type));
    }
}
