package dev.jolm.engine.check.rules;

import dev.jolm.api.Crd;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.ConversionWebhookRenderer;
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

    private static final Pattern APPROVED = Pattern.compile("(?s)unapproved.*|\\w+://.+");

    private CrdRules() {}

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        for (BundleUnderCheck.Manifest crd : bundle.all(BundleObjectKind.CRD)) {
            names(crd, bundleFindings);
            ownership(bundle, crd, bundleFindings);
            boolean current = crd.isCurrent(BundleObjectKind.CRD);
            // A v1beta1 CRD may have spec.version instead of a list, and its scope has a default.
            if (current || !crd.source().at("/spec/versions").items().isEmpty()) {
                versions(crd, bundleFindings);
            } else {
                KubernetesNameFormat.LETTER_LABEL.check(
                        crd.source().at("/spec/version"), CheckRule.CRD_INVALID, bundleFindings);
            }
            if (current || !crd.source().text("/spec/scope").isEmpty()) {
                scope(crd, bundleFindings);
            }
            if (current) {
                crd.source()
                        .at("/spec/versions")
                        .items()
                        .forEach(version -> CrdVersionRules.check(version, bundleFindings));
                settings(crd, bundleFindings);
            }
            // The CSV's webhook replaces whatever the CRD says.
            if (!ConversionWebhookRenderer.crds(bundle.csv()).contains(crd.name())) {
                CrdConversionRules.check(crd.source().at("/spec/conversion"), current, bundleFindings);
            }
        }
    }

    private static void names(BundleUnderCheck.Manifest crd, BundleFindingReporter bundleFindings) {
        ManifestField spec = crd.source().get("spec");
        String expected = spec.text("/names/plural") + "." + spec.text("/group");
        if (!crd.name().equals(expected)) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    crd.source().at("/metadata/name"),
                    crd.describe() + " is not named after its plural and group",
                    "name it " + expected + ", or fix those fields");
        }
        if (!spec.text("/group").contains(".")) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.get("group"),
                    "the group \"" + spec.text("/group") + "\" is not a domain",
                    "use a name with a dot, such as example.com");
        }
        KubernetesNameFormat.LETTER_LABEL.check(spec.at("/names/plural"), CheckRule.CRD_INVALID, bundleFindings);
        Stream.of(
                        List.of(spec.at("/names/singular")),
                        spec.at("/names/shortNames").items(),
                        spec.at("/names/categories").items())
                .flatMap(List::stream)
                .filter(name -> !name.text().isEmpty())
                .forEach(name -> KubernetesNameFormat.LETTER_LABEL.check(name, CheckRule.CRD_INVALID, bundleFindings));
        if (!KubernetesNameFormat.LETTER_LABEL.allows(spec.text("/names/kind").toLowerCase(Locale.ROOT))) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.at("/names/kind"),
                    crd.describe() + " has no valid kind",
                    "set spec.names.kind to a word such as Widget");
        } else if (spec.text("/names/kind").equals(spec.text("/names/listKind"))) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.at("/names/listKind"),
                    crd.describe() + " has a listKind that equals its kind",
                    "remove it, or add List to it");
        }
    }

    private static void versions(BundleUnderCheck.Manifest crd, BundleFindingReporter bundleFindings) {
        ManifestField versions = crd.source().at("/spec/versions");
        long stored = versions.items().stream()
                .filter(version -> version.get("storage").json().asBoolean())
                .count();
        if (stored != 1) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    versions,
                    crd.describe() + " has " + stored + " storage versions",
                    "set storage: true for exactly one");
        }
        Set<String> seen = new HashSet<>();
        for (ManifestField version : versions.items()) {
            KubernetesNameFormat.LETTER_LABEL.check(version.get("name"), CheckRule.CRD_INVALID, bundleFindings);
            if (!seen.add(version.text("/name"))) {
                bundleFindings.add(
                        CheckRule.CRD_INVALID,
                        version,
                        crd.describe() + " lists the version " + version.text("/name") + " twice",
                        "keep one");
            }
        }
    }

    private static void scope(BundleUnderCheck.Manifest crd, BundleFindingReporter bundleFindings) {
        ManifestField spec = crd.source().get("spec");
        if (!List.of("Namespaced", "Cluster").contains(spec.text("/scope"))) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.get("scope"),
                    crd.describe() + " has the scope \"" + spec.text("/scope") + "\"",
                    "use Namespaced or Cluster");
        }
    }

    private static void settings(BundleUnderCheck.Manifest crd, BundleFindingReporter bundleFindings) {
        ManifestField spec = crd.source().get("spec");
        if (spec.get("preserveUnknownFields").json().asBoolean()) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.get("preserveUnknownFields"),
                    "a new CRD may not set spec.preserveUnknownFields",
                    "set x-kubernetes-preserve-unknown-fields in its schema instead");
        }
        if (PROTECTED_GROUP.matcher(spec.text("/group")).matches()
                && crd.annotation(APPROVAL).filter(APPROVED.asMatchPredicate()).isEmpty()) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    spec.get("group"),
                    "the group " + spec.text("/group") + " is reserved for Kubernetes",
                    "choose another, or set the annotation " + APPROVAL + " to a URL or to unapproved");
        }
    }

    private static void ownership(
            BundleUnderCheck bundle, BundleUnderCheck.Manifest crd, BundleFindingReporter bundleFindings) {
        List<CsvSpec.CrdDescription> owned = bundle.spec().ownedCrds();
        // If several entries name the same CRD, an install waits for the last one.
        int last = owned.stream().map(CsvSpec.CrdDescription::name).toList().lastIndexOf(crd.name());
        if (last < 0) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_VALIDATION,
                    crd.source(),
                    "the CSV does not own " + crd.describe(),
                    "list it in spec.customresourcedefinitions.owned, or remove it");
            return;
        }
        CsvSpec.CrdDescription entry = owned.get(last);
        ManifestField field = bundle.source().at("/spec/customresourcedefinitions/owned/" + last);
        if (crd.isCurrent(BundleObjectKind.CRD)
                && BundlePropertyExtractor.crdApis(crd.json()).contains(entry.gvk())
                && !Crd.of(crd).serves(entry.version())) {
            bundleFindings.add(
                    CheckRule.OWNED_CRD_MISSING,
                    field,
                    "the CSV waits for version " + entry.version() + " of " + crd.name() + ", which is not served",
                    "serve it, or remove this entry");
        }
        if (entry.description().isBlank()) {
            bundleFindings.add(
                    CheckRule.GOOD_PRACTICE,
                    field,
                    "the owned CRD " + crd.name() + " has no description",
                    "add one to this entry");
        }
    }
}
