package dev.jolm.engine.check;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.bundle.BundleReadListener;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.ParallelParser;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.check.rules.BundleChecker;
import dev.jolm.engine.check.rules.UpgradeRules;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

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
    private record BundleSummary(Set<CheckRule> silenced, Map<String, SourceLocation> crds) {
        static final BundleSummary NOTHING = new BundleSummary(Set.of(), Map.of());
    }

    private record Listed(SourceLocation location, Bundle bundle) {}

    private final BundleChecker rules;
    private final FindingCollector collector;
    private final Map<SourceLocation, BundleSummary> byCsv = new ConcurrentHashMap<>();
    private final Map<String, Set<CheckRule>> silencedByFile = new ConcurrentHashMap<>();
    private final Set<SourceLocation> malformed = ConcurrentHashMap.newKeySet();
    private final Map<List<String>, Listed> listed = new ConcurrentHashMap<>();
    private final Map<String, Integer> bundlesByPackage = new ConcurrentHashMap<>();
    private final AtomicInteger unopened = new AtomicInteger();

    public CatalogChecker(Settings settings) {
        this.rules = new BundleChecker(settings.kubeVersion());
        this.collector = new FindingCollector(settings);
    }

    @Override
    public void parsed(String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
        BundleChecker.Result result = inspect(packageName, manifests, bundleDirectory);
        result.csv().ifPresent(csv -> {
            byCsv.put(csv, new BundleSummary(result.silenced(), result.crds()));
            silencedByFile.put(csv.file(), result.silenced());
            if (result.findings().stream().anyMatch(finding -> finding.rule() == CheckRule.CSV_SCHEMA)) {
                malformed.add(
                        bundleDirectory.map(found -> found.root().location()).orElse(csv));
            }
        });
        bundleDirectory.ifPresent(found -> found.root()
                .resolve("metadata")
                .visibleFiles()
                .forEach(file -> silencedByFile.put(file.name(), result.silenced())));
    }

    @Override
    public void listed(SourceLocation location, Bundle bundle) {
        listed.put(key(bundle), new Listed(location, bundle));
    }

    /**
     * Checks the packages, after all sources are read.
     *
     * @param progress receives progress messages, from any thread
     */
    public CheckReport finish(CatalogLoadResult loaded, Consumer<String> progress) {
        ParallelParser.map(
                        listed.values().stream()
                                .filter(entry -> !byCsv.containsKey(entry.location))
                                .toList(),
                        entry -> {
                            progress.accept("Checking " + entry.bundle.name());
                            return inspect(entry);
                        })
                .forEach(seen -> byCsv.put(seen.getKey(), seen.getValue()));
        Set<SourceLocation> explained = new HashSet<>(collector.errorLocations());
        explained.addAll(malformed);
        for (CatalogProblem problem : loaded.problems()) {
            toFinding(problem, bundlesByPackage.getOrDefault(problem.packageName(), 0) == 1)
                    .filter(finding -> finding.rule() != CheckRule.UNUSABLE || !explained.contains(finding.location()))
                    .ifPresent(finding -> collector.add(
                            finding,
                            silencedByFile.getOrDefault(finding.location().file(), Set.of())));
        }
        var upgrades =
                new UpgradeRules(new Locations(), (bundle, finding) -> collector.add(finding, seen(bundle).silenced));
        ParallelParser.map(List.copyOf(loaded.catalog().packages().values()), found -> {
            progress.accept("Comparing the releases of " + found.name());
            upgrades.run(found);
            return found;
        });
        return collector.report(
                bundlesByPackage.values().stream().mapToInt(Integer::intValue).sum(), unopened.get());
    }

    private BundleChecker.Result inspect(
            String packageName, List<DocumentField> manifests, Optional<BundleDirectory> bundleDirectory) {
        bundlesByPackage.merge(packageName, 1, Integer::sum);
        BundleChecker.Result result = rules.run(packageName, manifests, bundleDirectory);
        result.findings().forEach(finding -> collector.add(finding, result.silenced()));
        return result;
    }

    /** Checks a file-based catalog entry. Its inline manifests, if any, have no line numbers. */
    private Map.Entry<SourceLocation, BundleSummary> inspect(Listed entry) {
        List<DocumentField> manifests = entry.bundle.details().get().objects().stream()
                .map(object -> DocumentField.of(YamlDocument.at(entry.location, object)))
                .toList();
        // If the bundle has an image, the catalog may inline only some of the manifests.
        boolean whole = entry.bundle.image().isEmpty();
        if (!whole) {
            unopened.incrementAndGet();
        }
        Set<CheckRule> silenced = inspect(entry.bundle.packageName(), whole ? manifests : List.of(), Optional.empty())
                .silenced();
        BundleChecker.requirements(entry.bundle, entry.location).forEach(finding -> collector.add(finding, silenced));
        return Map.entry(entry.location, new BundleSummary(silenced, Map.of()));
    }

    /** @param alone whether only one bundle of the package was given, so the others are unknown */
    private static Optional<CheckFinding> toFinding(CatalogProblem problem, boolean alone) {
        Optional<CheckRule> rule = switch (problem.topic()) {
            case VERSION_RANGE -> Optional.of(CheckRule.VERSION_RANGE);
            case BAD_EDGE -> Optional.of(CheckRule.UPGRADE_EDGE);
            case UNREACHABLE -> Optional.of(CheckRule.BUNDLE_UNREACHABLE);
            case IDENTITY -> Optional.of(CheckRule.BUNDLE_IDENTITY);
            case ABSENT_PREDECESSOR -> alone ? Optional.empty() : Optional.of(CheckRule.REPLACES_ABSENT);
            case CHANNELS -> alone ? Optional.empty() : Optional.of(CheckRule.CHANNELS);
            // The bundle rules already report this, with the exact line.
            case IMAGE -> Optional.empty();
            case NOT_ADDED, OTHER -> Optional.of(problem.isError() ? CheckRule.UNUSABLE : CheckRule.CATALOG_QUIRK);
        };

        return rule.map(found -> CheckFinding.of(found, problem.location(), problem.packageName(), problem.message()));
    }

    private BundleSummary seen(Bundle bundle) {
        return byCsv.getOrDefault(location(bundle), BundleSummary.NOTHING);
    }

    private SourceLocation location(Bundle bundle) {
        return requireNonNull(listed.get(key(bundle))).location;
    }

    private static List<String> key(Bundle bundle) {
        return List.of(bundle.packageName(), bundle.name());
    }

    private final class Locations implements UpgradeRules.Locations {
        @Override
        public SourceLocation of(Bundle bundle) {
            return location(bundle);
        }

        @Override
        public SourceLocation ofCrd(Bundle bundle, String name) {
            return seen(bundle).crds.getOrDefault(name, location(bundle));
        }
    }
}
