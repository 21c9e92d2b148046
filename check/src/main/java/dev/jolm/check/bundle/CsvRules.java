package dev.jolm.check.bundle;

import dev.jolm.catalog.fbc.ImageNames;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.Labels;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.InstallMode;
import dev.jolm.planner.csv.Defects;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A CSV's name, annotations, install modes and related images. */
final class CsvRules {
    private static final String SKIP_RANGE = "olm.skipRange";
    private static final List<String> CASED_ANNOTATIONS = List.of(
            SKIP_RANGE,
            Labels.OPERATOR_GROUP,
            Labels.OPERATOR_NAMESPACE,
            Labels.TARGET_NAMESPACES,
            Labels.PROVIDED_APIS);

    private CsvRules() {}

    static void check(Subject bundle, Notes notes) {
        Spot csv = bundle.source();
        Defects.ofStrategy(bundle.csv())
                .forEach(defect ->
                        notes.quote(Rule.INSTALL_STRATEGY, csv.namedBy(defect).location(), defect));
        names(bundle, notes);
        essentials(bundle, notes);
        annotations(bundle, notes);
        installModes(bundle, notes);
        for (Spot related : csv.at("/spec/relatedImages").items()) {
            if (!ImageNames.isWellFormed(related.text("/image"))) {
                notes.quote(
                        Rule.RELATED_IMAGE,
                        related.get("image").location(),
                        ImageNames.errorMessage(related.text("/image")));
            }
        }
    }

    private static void names(Subject bundle, Notes notes) {
        Spot name = bundle.source().at("/metadata/name");
        Spot replaces = bundle.source().at("/spec/replaces");
        Metadata.check(bundle.source(), Names.SUBDOMAIN, Rule.CSV_SCHEMA, notes);
        if (Names.SUBDOMAIN.allows(name.text()) && !Names.LABEL_VALUE.allows(name.text())) {
            notes.add(
                    Rule.UPSTREAM_FIELD,
                    name,
                    "the CSV's name is too long for the labels that upstream OLM puts it in",
                    "shorten it to 63 characters");
        }
        if (!replaces.text().isEmpty()
                && !(Names.SUBDOMAIN.allows(replaces.text()) && Names.LABEL_VALUE.allows(replaces.text()))) {
            notes.add(
                    Rule.UPSTREAM_VALIDATION,
                    replaces,
                    "spec.replaces \"" + replaces.text() + "\" is not the name of a CSV",
                    "use the metadata.name of the previous release");
        }
        int version = name.text().indexOf(".v");
        if (bundle.spec().release().isEmpty()
                && (version < 0
                        || Version.strict(name.text().substring(version + 2)).isEmpty())) {
            notes.add(
                    Rule.NAMING,
                    name,
                    "the CSV's name does not end in .v and its version",
                    "name it as in " + notes.packageName() + ".v1.2.3");
        }
    }

    private static void essentials(Subject bundle, Notes notes) {
        for (String field : List.of("/apiVersion", "/spec/displayName")) {
            Spot spot = bundle.source().at(field);
            if (spot.text().isEmpty()) {
                notes.add(Rule.UPSTREAM_VALIDATION, spot, spot + " is missing or empty", "set it");
            }
        }
        if (bundle.spec().deployments().isEmpty()) {
            notes.add(
                    Rule.GOOD_PRACTICE,
                    bundle.deployment(0),
                    "the CSV has no Deployment, so nothing runs",
                    "add one to spec.install.spec.deployments");
        }
    }

    private static void annotations(Subject bundle, Notes notes) {
        for (String key : bundle.source().at("/metadata/annotations").keys()) {
            CASED_ANNOTATIONS.stream()
                    .filter(known -> known.equalsIgnoreCase(key) && !known.equals(key))
                    .forEach(known -> notes.add(
                            Rule.ANNOTATION_CASE,
                            bundle.annotation(key),
                            "upstream OLM ignores the annotation " + key,
                            "use " + known));
        }
        Spot properties = bundle.annotation("olm.properties");
        if (properties.isPresent()) {
            notes.add(
                    Rule.GOOD_PRACTICE,
                    properties,
                    "properties are declared in the annotation olm.properties",
                    "move them to metadata/properties.yaml");
        }
        Spot substitutes = bundle.annotation("olm.substitutesFor");
        if (substitutes.isPresent() && !bundle.spec().release().isEmpty()) {
            notes.add(
                    Rule.UPSTREAM_VALIDATION,
                    substitutes,
                    "the CSV has both spec.release and olm.substitutesFor",
                    "remove the annotation");
        }
    }

    private static void installModes(Subject bundle, Notes notes) {
        Spot modes = bundle.source().at("/spec/installModes");
        if (bundle.spec().installModes().isEmpty()) {
            notes.add(
                    Rule.INSTALL_MODES,
                    modes,
                    "the CSV has no spec.installModes, so it supports no OperatorGroup",
                    "list the modes that it supports; 'jolm bundle convert' assumes OwnNamespace");
        } else if (InstallMode.supported(bundle.spec().installModes()).isEmpty()) {
            notes.add(
                    Rule.INSTALL_MODES,
                    modes,
                    "spec.installModes enables no mode, so the CSV supports no OperatorGroup",
                    "set supported: true for one of " + Text.list(List.of(InstallMode.values()), 4));
        }
        Set<String> seen = new HashSet<>();
        for (Spot mode : modes.items()) {
            if (!seen.add(mode.text("/type"))) {
                notes.add(
                        Rule.UPSTREAM_FIELD,
                        mode,
                        "the install mode " + mode.text("/type")
                                + " is listed twice, which makes upstream OLM fail the CSV",
                        "keep one entry");
            }
        }
    }
}
