package dev.jolm.check.bundle;

import dev.jolm.check.finding.Rule;
import java.util.List;
import java.util.stream.Stream;

/** OperatorHub's requirements for the user-facing fields. */
final class ListingRules {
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

    private ListingRules() {}

    static void check(Subject bundle, Notes notes) {
        Spot spec = bundle.source().get("spec");
        require(spec.at("/provider/name"), ".+", "the name of the operator's publisher", notes);
        for (Spot maintainer : spec.get("maintainers").items()) {
            require(maintainer.get("name"), ".+", "a name", notes);
            require(maintainer.get("email"), "[^@]+@[^@\\s]+", "an email address", notes);
        }
        for (Spot link : spec.get("links").items()) {
            require(link.get("name"), ".+", "a name", notes);
            require(link.get("url"), "[A-Za-z][A-Za-z0-9+.-]*:\\S+", "an absolute URL", notes);
        }
        icons(spec.get("icon"), notes);
        Spot capabilities = bundle.annotation("capabilities");
        if (capabilities.isPresent()) {
            choose(capabilities, capabilities.text(), CAPABILITIES, notes);
        }
        Spot categories = bundle.annotation("categories");
        Stream.of(categories.text().split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .forEach(name -> choose(categories, name, CATEGORIES, notes));
    }

    private static void icons(Spot icons, Notes notes) {
        if (icons.items().size() != 1) {
            notes.add(
                    Rule.LISTING,
                    icons,
                    icons.items().isEmpty() ? "the CSV has no icon" : "the CSV has several icons",
                    "set exactly one in spec.icon");
        }
        for (Spot icon : icons.items()) {
            require(icon.get("base64data"), "(?s).+", "the image in base64", notes);
            choose(icon.get("mediatype"), icon.text("/mediatype"), ICON_TYPES, notes);
        }
    }

    private static void require(Spot value, String form, String expected, Notes notes) {
        if (!value.text().strip().matches(form)) {
            notes.add(Rule.LISTING, value, value + " is missing or malformed", "provide " + expected);
        }
    }

    private static void choose(Spot field, String value, List<String> known, Notes notes) {
        if (!known.contains(value)) {
            notes.add(
                    Rule.LISTING,
                    field,
                    "OperatorHub does not recognize \"" + value + "\" in " + field,
                    "choose from " + String.join(", ", known));
        }
    }
}
