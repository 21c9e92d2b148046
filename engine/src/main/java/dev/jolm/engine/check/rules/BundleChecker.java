package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.fbc.CsvMetadata;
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
import java.util.stream.Stream;

/** Runs every rule on one bundle. Thread-safe. */
public final class BundleChecker {
    /** The annotation, of a CSV or in a bundle's metadata, that lists the ids to silence. */
    public static final String IGNORE = Labels.JOLM_PREFIX + "check-ignore";

    /**
     * The findings for one bundle.
     *
     * @param csv empty unless there is exactly one
     * @param silenced the rules that the bundle turns off; their findings are still included
     * @param crds the location of each CRD, by name
     */
    public record Result(
            Optional<DocumentField> csv,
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
            new PropertyRules(kubeVersion, bundleFindings).check(found.metadata());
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
        Optional<ManifestField> bundleAnnotations =
                bundleDirectory.map(found -> ManifestField.of(found.metadata().annotationsField()));
        UnquotedVersionRules.check(ManifestField.of(csv), bundleAnnotations, bundleFindings);
        MisplacedEdgeRules.check(ManifestField.of(csv), bundleAnnotations, bundleFindings);
        Map<String, SourceLocation> crds = new HashMap<>();
        subject(csv, documents, bundleFindings).ifPresent(bundle -> {
            check(bundle, bundleFindings);
            bundle.all(BundleObjectKind.CRD)
                    .forEach(crd -> crds.put(
                            crd.name(), crd.source().at("/spec/versions").location()));
        });
        return new Result(Optional.of(csv), findings, silenced, crds);
    }

    /** Checks a bundle's entry in a catalog, which may be all that is at hand. */
    public Result run(Bundle bundle, Bundle.Details details, SourceLocation location) {
        List<CheckFinding> findings = new ArrayList<>();
        var bundleFindings = new BundleFindingReporter(bundle.packageName(), findings::add);
        bundle.properties()
                .forEach(property -> new PropertyRules(kubeVersion, bundleFindings).check(property, location));
        Set<CheckRule> silenced = Set.of();
        if (!bundle.image().isEmpty()) {
            CatalogEntryValidator.nameProblem(bundle)
                    .ifPresent(problem -> bundleFindings.add(CheckRule.CSV_SCHEMA, location, problem));
            JsonNode csvMetadata = CsvMetadata.csvAmong(details.objects())
                    .map(CsvMetadata::of)
                    .or(() -> Optional.ofNullable(details.csvMetadata()))
                    .orElseGet(Json::object);
            KubeVersionRules.check(csvMetadata, kubeVersion, location, bundleFindings);
            silenced = silenced(
                    ManifestField.of(DocumentField.of(YamlDocument.at(location, csvMetadata)))
                            .get("annotations")
                            .get(IGNORE),
                    bundleFindings);
        }
        return new Result(Optional.empty(), findings, silenced, Map.of());
    }

    /** Whether a CSV turns a rule off. */
    public static boolean silences(Resource csv, CheckRule rule) {
        return ids(csv.annotation(IGNORE).orElse("")).anyMatch(rule.id()::equals);
    }

    private static Stream<String> ids(String annotation) {
        return Pattern.compile("[,\\s]+").splitAsStream(annotation).filter(id -> !id.isEmpty());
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
        new PropertyRules(kubeVersion, bundleFindings).checkAnnotation(bundle);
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
        ids(annotation.text()).forEach(id -> {
            try {
                rules.add(CheckRule.of(id));
            } catch (InputException unknown) {
                bundleFindings.add(CheckRule.UNKNOWN_ID, annotation.location(), unknown);
            }
        });
        return rules;
    }
}
