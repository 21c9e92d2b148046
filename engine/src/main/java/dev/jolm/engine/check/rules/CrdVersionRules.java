package dev.jolm.engine.check.rules;

import dev.jolm.engine.check.finding.CheckRule;
import java.util.List;
import java.util.function.Predicate;

/** One entry of a v1 CRD's {@code spec.versions}. */
final class CrdVersionRules {
    private static final List<String> COLUMN_TYPES = List.of("integer", "number", "string", "boolean", "date");
    private static final List<String> COLUMN_FORMATS =
            List.of("int32", "int64", "float", "double", "byte", "date", "date-time", "password");

    private CrdVersionRules() {}

    static void check(ManifestField version, BundleFindingReporter bundleFindings) {
        StructuralSchemaRules.check(version.at("/schema/openAPIV3Schema"), bundleFindings);
        for (ManifestField column : version.get("additionalPrinterColumns").items()) {
            require(column.get("name"), name -> !name.isEmpty(), "name the column", bundleFindings);
            require(
                    column.get("type"),
                    COLUMN_TYPES::contains,
                    "use one of " + String.join(", ", COLUMN_TYPES),
                    bundleFindings);
            require(
                    column.get("format"),
                    format -> format.isEmpty() || COLUMN_FORMATS.contains(format),
                    "use one of " + String.join(", ", COLUMN_FORMATS),
                    bundleFindings);
            require(
                    column.get("jsonPath"),
                    path -> path.startsWith("."),
                    "use a path such as .spec.size",
                    bundleFindings);
        }
        ManifestField scale = version.at("/subresources/scale");
        if (scale.isPresent()) {
            require(
                    scale.get("specReplicasPath"),
                    path -> path.startsWith(".spec."),
                    "use a path under .spec",
                    bundleFindings);
            require(
                    scale.get("statusReplicasPath"),
                    path -> path.startsWith(".status."),
                    "use a path under .status",
                    bundleFindings);
            require(
                    scale.get("labelSelectorPath"),
                    path -> path.matches("|\\.(spec|status)\\..*"),
                    "use a path under .spec or .status",
                    bundleFindings);
        }
        require(
                version.get("deprecationWarning"),
                warning -> warning.isEmpty() || version.get("deprecated").json().asBoolean(),
                "set deprecated: true, or remove it",
                bundleFindings);
    }

    private static void require(
            ManifestField field, Predicate<String> valid, String fix, BundleFindingReporter bundleFindings) {
        if (!valid.test(field.text())) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    field,
                    field + (field.text().isEmpty() ? " is missing" : " \"" + field.text() + "\" is not allowed"),
                    fix);
        }
    }
}
