package dev.jolm.engine.check.rules;

import dev.jolm.api.Labels;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.csv.CsvValidator;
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

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField csv = bundle.source();
        CsvValidator.ofStrategy(bundle.csv())
                .forEach(defect -> bundleFindings.add(
                        CheckRule.INSTALL_STRATEGY, csv.at(defect.pointer()).location(), defect.message()));
        names(bundle, bundleFindings);
        essentials(bundle, bundleFindings);
        annotations(bundle, bundleFindings);
        installModes(bundle, bundleFindings);
        for (ManifestField related : csv.at("/spec/relatedImages").items()) {
            if (!ImageReferenceValidator.isWellFormed(related.text("/image"))) {
                bundleFindings.add(
                        CheckRule.RELATED_IMAGE,
                        related.get("image").location(),
                        ImageReferenceValidator.errorMessage(related.text("/image")));
            }
        }
    }

    private static void names(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField name = bundle.source().at("/metadata/name");
        ManifestField replaces = bundle.source().at("/spec/replaces");
        ObjectMetaRules.check(bundle.source(), KubernetesNameFormat.SUBDOMAIN, CheckRule.CSV_SCHEMA, bundleFindings);
        if (KubernetesNameFormat.SUBDOMAIN.allows(name.text())
                && !KubernetesNameFormat.LABEL_VALUE.allows(name.text())) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_FIELD,
                    name,
                    "the CSV's name is too long for the labels that upstream OLM puts it in",
                    "shorten it to 63 characters");
        }
        if (!replaces.text().isEmpty()
                && !(KubernetesNameFormat.SUBDOMAIN.allows(replaces.text())
                        && KubernetesNameFormat.LABEL_VALUE.allows(replaces.text()))) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    replaces,
                    "spec.replaces \"" + replaces.text() + "\" is not the name of a CSV",
                    "use the metadata.name of the previous release");
        }
        int version = name.text().indexOf(".v");
        if (bundle.spec().release().isEmpty()
                && (version < 0
                        || Version.strict(name.text().substring(version + 2)).isEmpty())) {
            bundleFindings.add(
                    CheckRule.NAMING,
                    name,
                    "the CSV's name does not end in .v and its version",
                    "name it as in " + bundleFindings.packageName() + ".v1.2.3");
        }
    }

    private static void essentials(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        for (String field : List.of("/apiVersion", "/spec/displayName")) {
            ManifestField manifestField = bundle.source().at(field);
            if (manifestField.text().isEmpty()) {
                bundleFindings.add(
                        CheckRule.UPSTREAM_VALIDATION, manifestField, manifestField + " is missing or empty", "set it");
            }
        }
        if (bundle.spec().deployments().isEmpty()) {
            bundleFindings.add(
                    CheckRule.GOOD_PRACTICE,
                    bundle.deployment(0),
                    "the CSV has no Deployment, so nothing runs",
                    "add one to spec.install.spec.deployments");
        }
    }

    private static void annotations(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        for (String key : bundle.source().at("/metadata/annotations").keys()) {
            CASED_ANNOTATIONS.stream()
                    .filter(known -> known.equalsIgnoreCase(key) && !known.equals(key))
                    .forEach(known -> bundleFindings.add(
                            CheckRule.ANNOTATION_CASE,
                            bundle.annotation(key),
                            "upstream OLM ignores the annotation " + key,
                            "use " + known));
        }
        ManifestField properties = bundle.annotation("olm.properties");
        if (properties.isPresent()) {
            bundleFindings.add(
                    CheckRule.GOOD_PRACTICE,
                    properties,
                    "properties are declared in the annotation olm.properties",
                    "move them to metadata/properties.yaml");
        }
        ManifestField substitutes = bundle.annotation("olm.substitutesFor");
        if (substitutes.isPresent() && !bundle.spec().release().isEmpty()) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    substitutes,
                    "the CSV has both spec.release and olm.substitutesFor",
                    "remove the annotation");
        }
    }

    private static void installModes(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField modes = bundle.source().at("/spec/installModes");
        if (bundle.spec().installModes().isEmpty()) {
            bundleFindings.add(
                    CheckRule.INSTALL_MODES,
                    modes,
                    "the CSV has no spec.installModes, so it supports no OperatorGroup",
                    "list the modes that it supports; 'jolm bundle convert' assumes OwnNamespace");
        } else if (InstallMode.supported(bundle.spec().installModes()).isEmpty()) {
            bundleFindings.add(
                    CheckRule.INSTALL_MODES,
                    modes,
                    "spec.installModes enables no mode, so the CSV supports no OperatorGroup",
                    "set supported: true for one of " + UntrustedTextFormatter.list(List.of(InstallMode.values()), 4));
        }
        Set<String> seen = new HashSet<>();
        for (ManifestField mode : modes.items()) {
            if (!seen.add(mode.text("/type"))) {
                bundleFindings.add(
                        CheckRule.UPSTREAM_FIELD,
                        mode,
                        "the install mode " + mode.text("/type")
                                + " is listed twice, which makes upstream OLM fail the CSV",
                        "keep one entry");
            }
        }
    }
}
