package dev.jolm.engine.check.rules;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs every rule on one bundle. Thread-safe. */
public final class BundleChecker {
    /** The annotation, of a CSV or in a bundle's metadata, that lists the ids to silence. */
    public static final String IGNORE = Labels.JOLM_PREFIX + "check-ignore";

    /**
     * The findings for one bundle.
     *
     * @param csv the CSV's location; empty unless there is exactly one
     * @param silenced the rules that the bundle turns off; their findings are still included
     * @param crds the location of each CRD, by name
     */
    public record Result(
            Optional<SourceLocation> csv,
            List<CheckFinding> findings,
            Set<CheckRule> silenced,
            Map<String, SourceLocation> crds) {}

    private final Optional<Version> kubeVersion;

    /**
     * Creates the rules for one target.
     *
     * @param kubeVersion the target cluster's version, if known
     */
    public BundleChecker(Optional<Version> kubeVersion) {
        this.kubeVersion = kubeVersion;
    }

    public Result run(
            String packageName,
            List<DocumentField> documents,
            Optional<BundleReadListener.BundleDirectory> bundleDirectory) {
        List<CheckFinding> findings = new ArrayList<>();
        var bundleFindings = new BundleFindingReporter(packageName, findings::add);
        Set<CheckRule> silenced = EnumSet.noneOf(CheckRule.class);
        bundleDirectory.ifPresent(found -> {
            BundleLayoutRules.check(found, documents, bundleFindings);
            DependencyRules.check(found.metadata(), bundleFindings);
            silenced.addAll(silenced(
                    ManifestField.of(found.metadata().annotationsField()).get(IGNORE), bundleFindings));
        });
        List<DocumentField> csvs =
                documents.stream().filter(BundleManifestReader::isCsv).toList();
        if (csvs.size() != 1) {
            return new Result(Optional.empty(), findings, silenced, Map.of());
        }
        DocumentField csv = csvs.get(0);
        silenced.addAll(
                silenced(ManifestField.of(csv).at("/metadata/annotations").get(IGNORE), bundleFindings));
        Map<String, SourceLocation> crds = new HashMap<>();
        subject(csv, documents, bundleFindings).ifPresent(bundle -> {
            check(bundle, bundleFindings);
            bundle.all(BundleObjectKind.CRD)
                    .forEach(crd -> crds.put(
                            crd.name(), crd.source().at("/spec/versions").location()));
        });
        return new Result(Optional.of(csv.location()), findings, silenced, crds);
    }

    /** Checks only a bundle's requirements, which may be all that a catalog has for it. */
    public static List<CheckFinding> requirements(Bundle bundle, SourceLocation location) {
        List<CheckFinding> findings = new ArrayList<>();
        bundle.properties()
                .forEach(property -> DependencyRules.check(
                        property, location, new BundleFindingReporter(bundle.packageName(), findings::add)));
        return findings;
    }

    private static Optional<BundleUnderCheck> subject(
            DocumentField csv, List<DocumentField> documents, BundleFindingReporter bundleFindings) {
        BundleManifests manifests;
        try {
            manifests = BundleManifestReader.manifests(documents, "the bundle");
        } catch (InputException misshapen) {
            CsvSchemaRules.explain(ManifestField.of(csv), misshapen, bundleFindings);
            return Optional.empty();
        }
        BundlePropertyExtractor.missingCrds(manifests, csv)
                .forEach(absent -> bundleFindings.add(CheckRule.OWNED_CRD_MISSING, csv.location(), absent));
        return Optional.of(BundleUnderCheck.of(csv, documents, manifests));
    }

    private void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        CsvSchemaRules.check(bundle, bundleFindings);
        CsvRules.check(bundle, bundleFindings);
        KubeVersionRules.check(bundle, kubeVersion, bundleFindings);
        DeploymentRules.check(bundle, bundleFindings);
        WebhookRules.check(bundle, bundleFindings);
        PermissionRules.check(bundle, bundleFindings);
        NonCsvManifestRules.check(bundle, bundleFindings);
        CrdRules.check(bundle, bundleFindings);
        AlmExamplesRules.check(bundle, bundleFindings);
        OperatorHubRules.check(bundle, bundleFindings);
    }

    private static Set<CheckRule> silenced(ManifestField annotation, BundleFindingReporter bundleFindings) {
        Set<CheckRule> rules = EnumSet.noneOf(CheckRule.class);
        Pattern.compile("[,\\s]+")
                .splitAsStream(annotation.text())
                .filter(id -> !id.isEmpty())
                .forEach(id -> {
                    try {
                        rules.add(CheckRule.of(id));
                    } catch (InputException unknown) {
                        bundleFindings.add(CheckRule.UNKNOWN_ID, annotation.location(), unknown);
                    }
                });
        return rules;
    }
}
