package dev.jolm.check.bundle;

import dev.jolm.catalog.bundle.BundleProperties;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.Crd;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.render.BundleKind;
import dev.jolm.planner.render.ConversionWebhookRenderer;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The CRDs of a bundle, and how its CSV owns them. */
final class CrdRules {
    private static final Pattern PROTECTED_GROUP = Pattern.compile("(.*\\.)?(k8s|kubernetes)\\.io");
    private static final String APPROVAL = "api-approved.kubernetes.io";

    private CrdRules() {}

    static void check(Subject bundle, Notes notes) {
        for (Subject.Manifest crd : bundle.all(BundleKind.CRD)) {
            names(crd, notes);
            ownership(bundle, crd, notes);
            if (crd.isCurrent(BundleKind.CRD)) {
                versions(crd, notes);
                settings(bundle, crd, notes);
            }
        }
    }

    private static void names(Subject.Manifest crd, Notes notes) {
        Spot spec = crd.source().get("spec");
        String expected = spec.text("/names/plural") + "." + spec.text("/group");
        if (!crd.name().equals(expected)) {
            notes.add(
                    Rule.CRD_INVALID,
                    crd.source().at("/metadata/name"),
                    crd.describe() + " is not named after its plural and group",
                    "name it " + expected + ", or fix those fields");
        }
        if (!spec.text("/group").contains(".")) {
            notes.add(
                    Rule.CRD_INVALID,
                    spec.get("group"),
                    "the group \"" + spec.text("/group") + "\" is not a domain",
                    "use a name with a dot, such as example.com");
        }
        Names.LETTER_LABEL.check(spec.at("/names/plural"), Rule.CRD_INVALID, notes);
        Stream.concat(Stream.of(spec.at("/names/singular")), spec.at("/names/shortNames").items().stream())
                .filter(name -> !name.text().isEmpty())
                .forEach(name -> Names.LETTER_LABEL.check(name, Rule.CRD_INVALID, notes));
        if (!Names.LETTER_LABEL.allows(spec.text("/names/kind").toLowerCase(Locale.ROOT))) {
            notes.add(
                    Rule.CRD_INVALID,
                    spec.at("/names/kind"),
                    crd.describe() + " has no valid kind",
                    "set spec.names.kind to a word such as Widget");
        }
    }

    private static void versions(Subject.Manifest crd, Notes notes) {
        Spot versions = crd.source().at("/spec/versions");
        long stored = versions.items().stream()
                .filter(version -> version.get("storage").json().asBoolean())
                .count();
        if (stored != 1) {
            notes.add(
                    Rule.CRD_INVALID,
                    versions,
                    crd.describe() + " has " + stored + " storage versions",
                    "set storage: true for exactly one");
        }
        Set<String> seen = new HashSet<>();
        for (Spot version : versions.items()) {
            Names.LETTER_LABEL.check(version.get("name"), Rule.CRD_INVALID, notes);
            if (!seen.add(version.text("/name"))) {
                notes.add(
                        Rule.CRD_INVALID,
                        version,
                        crd.describe() + " lists the version " + version.text("/name") + " twice",
                        "keep one");
            }
            StructuralSchemas.check(version.at("/schema/openAPIV3Schema"), notes);
        }
    }

    private static void settings(Subject bundle, Subject.Manifest crd, Notes notes) {
        Spot spec = crd.source().get("spec");
        if (!List.of("Namespaced", "Cluster").contains(spec.text("/scope"))) {
            notes.add(
                    Rule.CRD_INVALID,
                    spec.get("scope"),
                    crd.describe() + " has the scope \"" + spec.text("/scope") + "\"",
                    "use Namespaced or Cluster");
        }
        if (spec.get("preserveUnknownFields").json().asBoolean()) {
            notes.add(
                    Rule.CRD_INVALID,
                    spec.get("preserveUnknownFields"),
                    "a new CRD may not set spec.preserveUnknownFields",
                    "set x-kubernetes-preserve-unknown-fields in its schema instead");
        }
        if (PROTECTED_GROUP.matcher(spec.text("/group")).matches()
                && crd.annotation(APPROVAL).isEmpty()) {
            notes.add(
                    Rule.CRD_INVALID,
                    spec.get("group"),
                    "the group " + spec.text("/group") + " is reserved for Kubernetes",
                    "choose another, or set the annotation " + APPROVAL);
        }
        if (spec.text("/conversion/strategy").equals("Webhook")
                && !ConversionWebhookRenderer.crds(bundle.csv()).contains(crd.name())) {
            notes.add(
                    Rule.CONVERSION_UNWIRED,
                    spec.get("conversion"),
                    "this CRD uses a conversion webhook, but nothing sets its address and certificate",
                    "list it in the conversionCRDs of a ConversionWebhook in the CSV, or remove spec.conversion");
        }
    }

    private static void ownership(Subject bundle, Subject.Manifest crd, Notes notes) {
        List<CsvSpec.CrdDescription> owned = bundle.spec().ownedCrds();
        // If several entries name the same CRD, an install waits for the last one.
        int last = owned.stream().map(CsvSpec.CrdDescription::name).toList().lastIndexOf(crd.name());
        if (last < 0) {
            notes.add(
                    Rule.UPSTREAM_VALIDATION,
                    crd.source(),
                    "the CSV does not own " + crd.describe(),
                    "list it in spec.customresourcedefinitions.owned, or remove it");
            return;
        }
        CsvSpec.CrdDescription entry = owned.get(last);
        Spot field = bundle.source().at("/spec/customresourcedefinitions/owned/" + last);
        if (crd.isCurrent(BundleKind.CRD)
                && BundleProperties.crdApis(crd.json()).contains(entry.gvk())
                && !Crd.of(crd).serves(entry.version())) {
            notes.add(
                    Rule.OWNED_CRD_MISSING,
                    field,
                    "the CSV waits for version " + entry.version() + " of " + crd.name() + ", which is not served",
                    "serve it, or remove this entry");
        }
        if (entry.description().isBlank()) {
            notes.add(
                    Rule.GOOD_PRACTICE,
                    field,
                    "the owned CRD " + crd.name() + " has no description",
                    "add one to this entry");
        }
    }
}
