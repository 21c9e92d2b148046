package dev.jolm.check.bundle;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Manifests;
import dev.jolm.catalog.bundle.BundleManifests;
import dev.jolm.catalog.bundle.BundleObserver;
import dev.jolm.catalog.bundle.BundleProperties;
import dev.jolm.catalog.files.Field;
import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.InputException;
import dev.jolm.model.Labels;
import dev.jolm.model.Location;
import dev.jolm.model.Version;
import dev.jolm.planner.render.BundleKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Runs every rule on one bundle. Thread-safe. */
public final class BundleCheck {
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
            Optional<Location> csv, List<Finding> findings, Set<Rule> silenced, Map<String, Location> crds) {}

    private final Optional<Version> kubeVersion;

    /**
     * Creates the rules for one target.
     *
     * @param kubeVersion the target cluster's version, if known
     */
    public BundleCheck(Optional<Version> kubeVersion) {
        this.kubeVersion = kubeVersion;
    }

    public Result run(
            String packageName, List<Field> documents, Optional<BundleObserver.BundleDirectory> bundleDirectory) {
        List<Finding> findings = new ArrayList<>();
        var notes = new Notes(packageName, findings::add);
        Set<Rule> silenced = EnumSet.noneOf(Rule.class);
        bundleDirectory.ifPresent(found -> {
            FolderRules.check(found, documents, notes);
            DependencyRules.check(found.metadata(), notes);
            silenced.addAll(
                    silenced(Spot.of(found.metadata().annotationsField()).get(IGNORE), notes));
        });
        List<Field> csvs = documents.stream().filter(BundleManifests::isCsv).toList();
        if (csvs.size() != 1) {
            return new Result(Optional.empty(), findings, silenced, Map.of());
        }
        Field csv = csvs.get(0);
        silenced.addAll(silenced(Spot.of(csv).at("/metadata/annotations").get(IGNORE), notes));
        Map<String, Location> crds = new HashMap<>();
        subject(csv, documents, notes).ifPresent(bundle -> {
            check(bundle, notes);
            bundle.all(BundleKind.CRD)
                    .forEach(crd -> crds.put(
                            crd.name(), crd.source().at("/spec/versions").location()));
        });
        return new Result(Optional.of(csv.location()), findings, silenced, crds);
    }

    /** Checks only a bundle's requirements, which may be all that a catalog has for it. */
    public static List<Finding> requirements(Bundle bundle, Location location) {
        List<Finding> findings = new ArrayList<>();
        bundle.properties()
                .forEach(property ->
                        DependencyRules.check(property, location, new Notes(bundle.packageName(), findings::add)));
        return findings;
    }

    private static Optional<Subject> subject(Field csv, List<Field> documents, Notes notes) {
        Manifests manifests;
        try {
            manifests = BundleManifests.manifests(documents, "the bundle");
        } catch (InputException misshapen) {
            CsvSchemaRules.explain(Spot.of(csv), misshapen, notes);
            return Optional.empty();
        }
        BundleProperties.missingCrds(manifests, csv)
                .forEach(absent -> notes.quote(Rule.OWNED_CRD_MISSING, csv.location(), absent));
        return Optional.of(Subject.of(csv, documents, manifests));
    }

    private void check(Subject bundle, Notes notes) {
        CsvSchemaRules.check(bundle, notes);
        CsvRules.check(bundle, notes);
        KubeVersionRules.check(bundle, kubeVersion, notes);
        DeploymentRules.check(bundle, notes);
        WebhookRules.check(bundle, notes);
        PermissionRules.check(bundle, notes);
        ObjectRules.check(bundle, notes);
        CrdRules.check(bundle, notes);
        ExampleRules.check(bundle, notes);
        ListingRules.check(bundle, notes);
    }

    private static Set<Rule> silenced(Spot annotation, Notes notes) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        Pattern.compile("[,\\s]+")
                .splitAsStream(annotation.text())
                .filter(id -> !id.isEmpty())
                .forEach(id -> {
                    try {
                        rules.add(Rule.of(id));
                    } catch (InputException unknown) {
                        notes.quote(Rule.UNKNOWN_ID, annotation.location(), unknown);
                    }
                });
        return rules;
    }
}
