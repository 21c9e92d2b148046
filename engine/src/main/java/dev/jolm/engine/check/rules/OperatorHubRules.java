package dev.jolm.engine.check.rules;

import dev.jolm.engine.check.finding.CheckRule;
import java.util.List;
import java.util.stream.Stream;

/** OperatorHub's requirements for the user-facing fields. */
final class OperatorHubRules {
    private static final List<String> CAPABILITIES =
            List.of("Basic Install", "Seamless Upgrades", "Full Lifecycle", "Deep Insights", "Auto Pilot");
    private static final List<String> CATEGORIES = List.of(
            "AI/Machine Learning",
            "Application Runtime",
            "Big Data",
            "Cloud Provider",
            "Database",
            "Developer Tools",
            "Integration & Delivery",
            "Logging & Tracing",
            "Modernization & Migration",
            "Monitoring",
            "Networking",
            "Observability",
            "OpenShift Optional",
            "Security",
            "Storage",
            "Streaming & Messaging");
    private static final List<String> ICON_TYPES = List.of("image/gif", "image/jpeg", "image/png", "image/svg+xml");

    private OperatorHubRules() {}

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField spec = bundle.source().get("spec");
        require(spec.at("/provider/name"), ".+", "the name of the operator's publisher", bundleFindings);
        for (ManifestField maintainer : spec.get("maintainers").items()) {
            require(maintainer.get("name"), ".+", "a name", bundleFindings);
            require(maintainer.get("email"), "[^@]+@[^@\\s]+", "an email address", bundleFindings);
        }
        for (ManifestField link : spec.get("links").items()) {
            require(link.get("name"), ".+", "a name", bundleFindings);
            require(link.get("url"), "[A-Za-z][A-Za-z0-9+.-]*:\\S+", "an absolute URL", bundleFindings);
        }
        icons(spec.get("icon"), bundleFindings);
        ManifestField capabilities = bundle.annotation("capabilities");
        if (capabilities.isPresent()) {
            choose(capabilities, capabilities.text(), CAPABILITIES, bundleFindings);
        }
        ManifestField categories = bundle.annotation("categories");
        Stream.of(categories.text().split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .forEach(name -> choose(categories, name, CATEGORIES, bundleFindings));
    }

    private static void icons(ManifestField icons, BundleFindingReporter bundleFindings) {
        if (icons.items().size() != 1) {
            bundleFindings.add(
                    CheckRule.LISTING,
                    icons,
                    icons.items().isEmpty() ? "the CSV has no icon" : "the CSV has several icons",
                    "set exactly one in spec.icon");
        }
        for (ManifestField icon : icons.items()) {
            require(icon.get("base64data"), "(?s).+", "the image in base64", bundleFindings);
            choose(icon.get("mediatype"), icon.text("/mediatype"), ICON_TYPES, bundleFindings);
        }
    }

    private static void require(
            ManifestField value, String form, String expected, BundleFindingReporter bundleFindings) {
        if (!value.text().strip().matches(form)) {
            bundleFindings.add(CheckRule.LISTING, value, value + " is missing or malformed", "provide " + expected);
        }
    }

    private static void choose(
            ManifestField field, String value, List<String> known, BundleFindingReporter bundleFindings) {
        if (!known.contains(value)) {
            bundleFindings.add(
                    CheckRule.LISTING,
                    field,
                    "OperatorHub does not recognize \"" + value + "\" in " + field,
                    "choose from " + String.join(", ", known));
        }
    }
}
