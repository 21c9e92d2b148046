package dev.jolm.engine.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.catalog.graph.UpgradeStep;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.check.rules.BundleChecker;
import dev.jolm.engine.check.rules.UpgradeRules;
import dev.jolm.engine.crd.ReleaseCrds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One run of the check. Each bundle is checked as it is parsed, so memory holds the manifests of at most one bundle per
 * thread. {@link #finish} then checks the packages.
 */
public final class CatalogChecker implements BundleReadListener {
    /**
     * What to check and report.
     *
     * @param kubeVersion the target cluster's version, if known
     * @param level the lowest severity to report
     */
    public record Settings(Optional<Version> kubeVersion, Set<CheckRule> ignored, FindingSeverity level) {}

    /** What is kept of a bundle after its manifests are released. */
    private record BundleSummary(SourceLocation location, Set<CheckRule> silenced, Map<String, SourceLocation> crds) {}

    private record Listed(SourceLocation location, Bundle bundle) {}

    private final BundleChecker rules;
    private final FindingCollector collector;
    private final Map<List<String>, BundleSummary> summaries = new ConcurrentHashMap<>();
    private final Map<SourceLocation, BundleSummary> byCsv = new ConcurrentHashMap<>();
    private final Map<String, Set<CheckRule>> silencedByFile = new ConcurrentHashMap<>();
    private final Set<SourceLocation> malformed = ConcurrentHashMap.newKeySet();
    private final Map<List<String>, Listed> listed = new ConcurrentHashMap<>();
    private final Map<List<String>, Bundle> pulled = new ConcurrentHashMap<>();
    private final Map<String, Integer> bundlesByPackage = new ConcurrentHashMap<>();
    private final AtomicInteger unopened = new AtomicInteger();

    public CatalogChecker(Settings settings) {
        this.rules = new BundleChecker(settings.kubeVersion());
        this.collector = new FindingCollector(settings);
    }

    @Override
    public void parsed(String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
        bundlesByPackage.merge(packageName, 1, Integer::sum);
        inspect(packageName, manifests, bundleDirectory);
    }

    @Override
    public void listed(SourceLocation location, Bundle bundle) {
        listed.put(key(bundle), new Listed(location, bundle));
        // Of two directories that hold the same name, this one was chosen.
        Optional.ofNullable(byCsv.get(location)).ifPresent(chosen -> summaries.put(key(bundle), chosen));
    }

    /** Like {@link #finish(CatalogLoadResult, BundleImageReader, boolean, Consumer)}, where no image can be pulled. */
    public CheckReport finish(CatalogLoadResult loaded, Consumer<String> progress) {
        return finish(loaded, BundleImageReader.NONE, false, progress);
    }

    /**
     * Checks the packages, after all sources are read.
     *
     * @param allImages whether to check every bundle image. Otherwise only the neighbours of a working bundle are read,
     *     to compare them with it
     * @param progress receives progress messages, from any thread
     */
    public CheckReport finish(
            CatalogLoadResult loaded, BundleImageReader images, boolean allImages, Consumer<String> progress) {
        Set<List<String>> working = Set.copyOf(summaries.keySet());
        List<List<UpgradeStep>> upgrades = loaded.catalog().packages().values().stream()
                .map(found -> upgradesToCheck(found, working))
                .filter(steps -> !steps.isEmpty())
                .toList();
        Set<List<String>> neighbours = upgrades.stream()
                .flatMap(List::stream)
                .filter(step -> involves(step, working))
                .flatMap(step -> Stream.of(key(step.from()), key(step.to())))
                .collect(toSet());
        ParallelParser.map(
                listed.values().stream()
                        .filter(entry -> !working.contains(key(entry.bundle)))
                        .toList(),
                entry -> {
                    progress.accept("Checking " + entry.bundle.name());
                    inspect(entry, !working.isEmpty() && !allImages);
                    if (!entry.bundle.image().isEmpty()) {
                        open(entry, images, allImages, neighbours.contains(key(entry.bundle)));
                    }
                    return entry;
                });
        report(loaded.problems());
        var comparison =
                new UpgradeRules(new Releases(), (bundle, finding) -> collector.add(finding, summary(bundle).silenced));
        ParallelParser.map(upgrades, steps -> {
            progress.accept("Comparing the releases of " + steps.get(0).to().packageName());
            comparison.run(steps);
            return steps;
        });
        return collector.report(
                bundlesByPackage.values().stream().mapToInt(Integer::intValue).sum(), unopened.get());
    }

    /** An author who adds a bundle to a published catalog can no longer change the upgrades between its releases. */
    private static List<UpgradeStep> upgradesToCheck(CatalogPackage found, Set<List<String>> working) {
        boolean added = found.bundles().values().stream().anyMatch(bundle -> working.contains(key(bundle)));
        return UpgradeStep.in(found).stream()
                .filter(step -> !added || involves(step, working))
                .toList();
    }

    private static boolean involves(UpgradeStep step, Set<List<String>> bundles) {
        return bundles.contains(key(step.from())) || bundles.contains(key(step.to()));
    }

    private void inspect(String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
        BundleChecker.Result result = rules.run(packageName, manifests, bundleDirectory);
        result.findings().forEach(finding -> collector.add(finding, result.silenced()));
        result.csv().ifPresent(csv -> {
            var summary = new BundleSummary(csv.location(), result.silenced(), result.crds());
            summaries.put(List.of(packageName, Json.text(csv.json().at("/metadata/name"))), summary);
            byCsv.put(csv.location(), summary);
            silencedByFile.put(csv.location().file(), result.silenced());
            if (result.findings().stream().anyMatch(finding -> finding.rule() == CheckRule.CSV_SCHEMA)) {
                malformed.add(
                        bundleDirectory.map(found -> found.root().location()).orElse(csv.location()));
            }
        });
        bundleDirectory.ifPresent(found -> found.root()
                .resolve("metadata")
                .visibleFiles()
                .forEach(file -> silencedByFile.put(file.name(), result.silenced())));
    }

    /**
     * Checks a file-based catalog entry. Its inline manifests, if any, have no line numbers.
     *
     * @param published whether a bundle is being added beside it, whose author can no longer change it
     */
    private void inspect(Listed entry, boolean published) {
        Bundle bundle = entry.bundle;
        bundlesByPackage.merge(bundle.packageName(), 1, Integer::sum);
        Bundle.Details details = bundle.details().get();
        // If the bundle has an image, the catalog may inline only some of the manifests.
        List<DocumentField> manifests = details.objects().stream()
                .filter(object -> bundle.image().isEmpty())
                .map(object -> DocumentField.of(YamlDocument.at(entry.location, object)))
                .toList();
        List<BundleChecker.Result> results = List.of(
                rules.run(bundle.packageName(), manifests, Optional.empty()),
                rules.run(bundle, details, entry.location));
        Set<CheckRule> silenced =
                results.stream().flatMap(result -> result.silenced().stream()).collect(toSet());
        results.stream()
                .flatMap(result -> result.findings().stream())
                .forEach(finding -> collector.add(published ? finding.as(FindingSeverity.NOTE) : finding, silenced));
        summaries.put(key(bundle), new BundleSummary(entry.location, silenced, Map.of()));
    }

    /**
     * @param checks whether to check the bundle in the image
     * @param compares whether a working bundle upgrades from it or to it
     */
    private void open(Listed entry, BundleImageReader images, boolean checks, boolean compares) {
        Bundle bundle = entry.bundle;
        if (!checks) {
            unopened.incrementAndGet();
        }
        if (!checks && !compares) {
            return;
        }
        var listener = new BundleReadListener() {
            @Override
            public void parsed(
                    String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
                if (checks) {
                    inspect(bundle.packageName(), manifests, bundleDirectory);
                }
            }
        };
        List<CatalogProblem> warnings = new ArrayList<>();
        try {
            Bundle content = images.read(bundle.image(), listener, warnings::add);
            pulled.put(key(bundle), content);
            if (checks) {
                report(warnings);
            }
            compareIdentity(entry, content);
        } catch (InputException e) {
            String subject = checks
                    ? "the image of " + bundle.name() + " cannot be read: "
                    : bundle.name() + " was not compared with the new bundle, because its image cannot be read: ";
            collector.add(
                    CheckFinding.of(
                                    CheckRule.BUNDLE_IMAGE_UNREADABLE,
                                    entry.location,
                                    bundle.packageName(),
                                    e.message().withPrefix(subject))
                            .as(checks ? FindingSeverity.ERROR : FindingSeverity.WARNING),
                    summary(bundle).silenced);
        }
    }

    private void compareIdentity(Listed entry, Bundle content) {
        if (!content.name().equals(entry.bundle.name())) {
            collector.add(
                    CheckFinding.of(
                            CheckRule.BUNDLE_IDENTITY,
                            entry.location,
                            entry.bundle.packageName(),
                            "the image of " + entry.bundle.name() + " holds " + content.name(),
                            "fix the image in this entry, or push the right bundle to it"),
                    summary(entry.bundle).silenced);
        }
    }

    private void report(List<CatalogProblem> problems) {
        Set<SourceLocation> explained =
                problems.stream().anyMatch(CatalogProblem::isError) ? collector.errorLocations() : Set.of();
        for (CatalogProblem problem : problems) {
            toFinding(problem, bundlesByPackage.getOrDefault(problem.packageName(), 0) == 1)
                    .filter(finding -> finding.rule() != CheckRule.UNUSABLE
                            || !(malformed.contains(finding.location()) || explained.contains(finding.location())))
                    .ifPresent(finding -> collector.add(
                            finding,
                            silencedByFile.getOrDefault(finding.location().file(), Set.of())));
        }
    }

    /** @param alone whether only one bundle of the package was given, so the others are unknown */
    private static Optional<CheckFinding> toFinding(CatalogProblem problem, boolean alone) {
        Optional<CheckRule> rule = switch (problem.topic()) {
            case VERSION_RANGE -> Optional.of(CheckRule.VERSION_RANGE);
            case BAD_EDGE -> Optional.of(CheckRule.UPGRADE_EDGE);
            case UNREACHABLE -> Optional.of(CheckRule.BUNDLE_UNREACHABLE);
            case MISPLACED_EDGE -> Optional.of(CheckRule.MISPLACED_EDGE);
            case UNQUOTED_VERSION -> Optional.of(CheckRule.UNQUOTED_VERSION);
            case IDENTITY -> Optional.of(CheckRule.BUNDLE_IDENTITY);
            case ABSENT_PREDECESSOR -> alone ? Optional.empty() : Optional.of(CheckRule.REPLACES_ABSENT);
            case CHANNELS -> alone ? Optional.empty() : Optional.of(CheckRule.CHANNELS);
            // The bundle rules already report this, with the exact line.
            case IMAGE -> Optional.empty();
            case NOT_ADDED, OTHER -> Optional.of(problem.isError() ? CheckRule.UNUSABLE : CheckRule.CATALOG_QUIRK);
        };

        return rule.map(found -> CheckFinding.of(found, problem.location(), problem.packageName(), problem.message()));
    }

    private BundleSummary summary(Bundle bundle) {
        return requireNonNull(summaries.get(key(bundle)));
    }

    private static List<String> key(Bundle bundle) {
        return List.of(bundle.packageName(), bundle.name());
    }

    private final class Releases implements UpgradeRules.Releases {
        @Override
        public SourceLocation location(Bundle bundle) {
            return summary(bundle).location;
        }

        @Override
        public SourceLocation locationOfCrd(Bundle bundle, String name) {
            return summary(bundle).crds.getOrDefault(name, location(bundle));
        }

        @Override
        public Optional<ReleaseCrds> crds(Bundle bundle) {
            return ReleaseCrds.of(pulled.getOrDefault(key(bundle), bundle));
        }
    }
}
