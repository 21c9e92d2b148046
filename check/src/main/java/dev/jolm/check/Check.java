package dev.jolm.check;

import static java.util.Objects.requireNonNull;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Problem;
import dev.jolm.catalog.bundle.BundleObserver;
import dev.jolm.catalog.files.Field;
import dev.jolm.catalog.files.Parallel;
import dev.jolm.check.bundle.BundleCheck;
import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Report;
import dev.jolm.check.finding.Rule;
import dev.jolm.check.upgrade.UpgradeCheck;
import dev.jolm.model.Location;
import dev.jolm.model.Version;
import dev.jolm.model.yaml.Document;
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
public final class Check implements BundleObserver {
    /**
     * What to check and report.
     *
     * @param kubeVersion the target cluster's version, if known
     * @param level the lowest severity to report
     */
    public record Settings(Optional<Version> kubeVersion, Set<Rule> ignored, Level level) {}

    /** What is kept of a bundle after its manifests are released. */
    private record BundleSummary(Set<Rule> silenced, Map<String, Location> crds) {
        static final BundleSummary NOTHING = new BundleSummary(Set.of(), Map.of());
    }

    private record Listed(Location location, Bundle bundle) {}

    private final BundleCheck rules;
    private final Collector collector;
    private final Map<Location, BundleSummary> byCsv = new ConcurrentHashMap<>();
    private final Map<String, Set<Rule>> silencedByFile = new ConcurrentHashMap<>();
    private final Set<Location> malformed = ConcurrentHashMap.newKeySet();
    private final Map<List<String>, Listed> listed = new ConcurrentHashMap<>();
    private final Map<String, Integer> bundlesByPackage = new ConcurrentHashMap<>();
    private final AtomicInteger unopened = new AtomicInteger();

    public Check(Settings settings) {
        this.rules = new BundleCheck(settings.kubeVersion());
        this.collector = new Collector(settings);
    }

    @Override
    public void parsed(String packageName, List<Field> manifests, Optional<BundleDirectory> bundleDirectory) {
        BundleCheck.Result result = inspect(packageName, manifests, bundleDirectory);
        result.csv().ifPresent(csv -> {
            byCsv.put(csv, new BundleSummary(result.silenced(), result.crds()));
            silencedByFile.put(csv.file(), result.silenced());
            if (result.findings().stream().anyMatch(finding -> finding.rule() == Rule.CSV_SCHEMA)) {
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
    public void listed(Location location, Bundle bundle) {
        listed.put(key(bundle), new Listed(location, bundle));
    }

    /**
     * Checks the packages, after all sources are read.
     *
     * @param progress receives progress messages, from any thread
     */
    public Report finish(LoadedCatalog loaded, Consumer<String> progress) {
        Parallel.map(
                        listed.values().stream()
                                .filter(entry -> !byCsv.containsKey(entry.location))
                                .toList(),
                        entry -> {
                            progress.accept("Checking " + entry.bundle.name());
                            return inspect(entry);
                        })
                .forEach(seen -> byCsv.put(seen.getKey(), seen.getValue()));
        Set<Location> explained = new HashSet<>(collector.errorLocations());
        explained.addAll(malformed);
        for (Problem problem : loaded.problems()) {
            toFinding(problem, bundlesByPackage.getOrDefault(problem.packageName(), 0) == 1)
                    .filter(finding -> finding.rule() != Rule.UNUSABLE || !explained.contains(finding.location()))
                    .ifPresent(finding -> collector.add(
                            finding,
                            silencedByFile.getOrDefault(finding.location().file(), Set.of())));
        }
        var upgrades =
                new UpgradeCheck(new Locations(), (bundle, finding) -> collector.add(finding, seen(bundle).silenced));
        Parallel.map(List.copyOf(loaded.catalog().packages().values()), found -> {
            progress.accept("Comparing the releases of " + found.name());
            upgrades.run(found);
            return found;
        });
        return collector.report(
                bundlesByPackage.values().stream().mapToInt(Integer::intValue).sum(), unopened.get());
    }

    private BundleCheck.Result inspect(
            String packageName, List<Field> manifests, Optional<BundleDirectory> bundleDirectory) {
        bundlesByPackage.merge(packageName, 1, Integer::sum);
        BundleCheck.Result result = rules.run(packageName, manifests, bundleDirectory);
        result.findings().forEach(finding -> collector.add(finding, result.silenced()));
        return result;
    }

    /** Checks a file-based catalog entry. Its inline manifests, if any, have no line numbers. */
    private Map.Entry<Location, BundleSummary> inspect(Listed entry) {
        List<Field> manifests = entry.bundle.details().get().objects().stream()
                .map(object -> Field.of(Document.at(entry.location, object)))
                .toList();
        // If the bundle has an image, the catalog may inline only some of the manifests.
        boolean whole = entry.bundle.image().isEmpty();
        if (!whole) {
            unopened.incrementAndGet();
        }
        Set<Rule> silenced = inspect(entry.bundle.packageName(), whole ? manifests : List.of(), Optional.empty())
                .silenced();
        BundleCheck.requirements(entry.bundle, entry.location).forEach(finding -> collector.add(finding, silenced));
        return Map.entry(entry.location, new BundleSummary(silenced, Map.of()));
    }

    /** @param alone whether only one bundle of the package was given, so the others are unknown */
    private static Optional<Finding> toFinding(Problem problem, boolean alone) {
        Optional<Rule> rule = switch (problem.topic()) {
            case VERSION_RANGE -> Optional.of(Rule.VERSION_RANGE);
            case BAD_EDGE -> Optional.of(Rule.UPGRADE_EDGE);
            case UNREACHABLE -> Optional.of(Rule.BUNDLE_UNREACHABLE);
            case IDENTITY -> Optional.of(Rule.BUNDLE_IDENTITY);
            case ABSENT_PREDECESSOR -> alone ? Optional.empty() : Optional.of(Rule.REPLACES_ABSENT);
            case CHANNELS -> alone ? Optional.empty() : Optional.of(Rule.CHANNELS);
            // The bundle rules already report this, with the exact line.
            case IMAGE -> Optional.empty();
            case OTHER -> Optional.of(problem.isError() ? Rule.UNUSABLE : Rule.CATALOG_QUIRK);
        };
        String message = problem.message().replaceFirst("^its ", "the package's ");
        return rule.map(found -> Finding.of(found, problem.location(), problem.packageName(), message));
    }

    private BundleSummary seen(Bundle bundle) {
        return byCsv.getOrDefault(location(bundle), BundleSummary.NOTHING);
    }

    private Location location(Bundle bundle) {
        return requireNonNull(listed.get(key(bundle))).location;
    }

    private static List<String> key(Bundle bundle) {
        return List.of(bundle.packageName(), bundle.name());
    }

    private final class Locations implements UpgradeCheck.Locations {
        @Override
        public Location of(Bundle bundle) {
            return location(bundle);
        }

        @Override
        public Location ofCrd(Bundle bundle, String name) {
            return seen(bundle).crds.getOrDefault(name, location(bundle));
        }
    }
}
