package dev.jolm.engine.subscription;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.csv.CsvReplacementGraph;
import dev.jolm.engine.resolve.InstalledRelease;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The CSVs of one installed operator: one, or several during an upgrade or a rollback. */
public final class CsvReplacementChain {
    private final List<ClusterServiceVersion> csvs;
    private final InstalledRelease release;

    private CsvReplacementChain(List<ClusterServiceVersion> csvs) {
        this.csvs = List.copyOf(csvs);
        this.release = releaseOf(csvs.get(0));
    }

    /** Groups the CSVs of one namespace into operators. */
    public static List<CsvReplacementChain> among(List<ClusterServiceVersion> csvs) {
        return new CsvReplacementGraph(csvs)
                .chains().stream().map(CsvReplacementChain::new).toList();
    }

    /**
     * The operators that belong to a Subscription, best match first: those that its status names, then those of its
     * package.
     *
     * @param inPackage tests by name whether a CSV that declares no package belongs to the Subscription's package
     */
    public static Stream<CsvReplacementChain> of(
            Subscription subscription, List<CsvReplacementChain> chains, Predicate<String> inPackage) {
        return Stream.<Predicate<CsvReplacementChain>>of(
                        chain -> chain.includes(subscription.status().currentCSV()),
                        chain -> chain.includes(subscription.status().installedCSV()),
                        chain -> chain.declaredPackage()
                                .map(subscription.spec().name()::equals)
                                .orElseGet(() -> inPackage.test(chain.newest().name())))
                .flatMap(rule -> chains.stream().filter(rule))
                .distinct();
    }

    /** Newest first. Those that a rollback has withdrawn come last. */
    public List<ClusterServiceVersion> csvs() {
        return csvs;
    }

    public ClusterServiceVersion newest() {
        return csvs.get(0);
    }

    /** The newest CSV as its Subscription reports it: Failed if it has lacked its requirements for too long. */
    ClusterServiceVersion reported(Instant stuckBefore) {
        if (!isStuck(newest(), stuckBefore)) {
            return newest();
        }
        ObjectNode failed = newest().json().deepCopy();
        failed.withObject("/status").put("phase", CsvPhase.Failed.name());
        return ClusterServiceVersion.of(failed);
    }

    public Optional<String> declaredPackage() {
        return release.declaredPackage();
    }

    List<ClusterServiceVersion> replaced() {
        return csvs.subList(1, csvs.size());
    }

    /** The release of a single CSV. If it has no readable properties, they are inferred from its spec. */
    public static InstalledRelease releaseOf(ClusterServiceVersion csv) {
        List<BundleProperty> properties;
        String defect = "";
        try {
            properties = csv.annotation(Labels.PROPERTIES)
                    .map(CsvPropertiesAnnotation::read)
                    .orElseGet(() -> inferredProperties(csv));
        } catch (InputException e) {
            properties = inferredProperties(csv);
            defect = String.valueOf(e.getMessage());
        }
        return new InstalledRelease(
                csv.key(), "", csv.version().orElse(null), properties, defect, InstalledRelease.Progress.DONE);
    }

    /**
     * @param assumedPackage its package if it declares none; may be empty
     * @param failForward whether a failed CSV may be replaced
     * @param stuckBefore a CSV whose requirements have been unmet since before this time counts as failed
     */
    InstalledRelease toRelease(String assumedPackage, boolean failForward, Instant stuckBefore) {
        var progress = new InstalledRelease.Progress(
                state(failForward, stuckBefore),
                replaced().stream().map(Resource::name).toList(),
                csvs.stream().filter(this::isTerminating).map(Resource::name).collect(toSet()),
                fallback());
        return new InstalledRelease(
                release.key(), assumedPackage, release.ownVersion(), release.properties(), release.defect(), progress);
    }

    private InstalledRelease.State state(boolean failForward, Instant stuckBefore) {
        ClusterServiceVersion csv = newest();
        boolean settled = !csv.isDeleting() && replaced().stream().noneMatch(this::isWithdrawn);
        if (csv.isIn(CsvPhase.Failed) || isStuck(csv, stuckBefore)) {
            // A first install that never succeeded has nothing to lose, so a fixed release may replace it.
            boolean expendable = failForward || csvs.stream().noneMatch(one -> one.hasBeen(CsvPhase.Succeeded));
            return settled && expendable ? InstalledRelease.State.REPLACEABLE : InstalledRelease.State.FAILED;
        }
        // The newest CSV is in Replacing only if its successor was deleted, and then it needs that successor again.
        boolean running = csv.isIn(CsvPhase.Replacing)
                || (csv.isIn(CsvPhase.Succeeded) && replaced().isEmpty());
        return settled && running ? InstalledRelease.State.REPLACEABLE : InstalledRelease.State.IN_PROGRESS;
    }

    private static boolean isStuck(ClusterServiceVersion csv, Instant stuckBefore) {
        return csv.isIn(CsvPhase.Pending)
                && csv.hasReason(CsvReason.RequirementsNotMet)
                && KubeTimeFormat.parse(csv.status().lastTransitionTime())
                        .filter(stuckBefore::isAfter)
                        .isPresent();
    }

    private boolean isTerminating(ClusterServiceVersion csv) {
        boolean replaced = !csv.name().equals(newest().name());
        return csv.isDeleting()
                || (replaced
                        && (newest().hasBeen(CsvPhase.Succeeded) || csv.isIn(CsvPhase.Deleting) || isWithdrawn(csv)));
    }

    private Optional<InstalledRelease.Fallback> fallback() {
        return replaced().stream()
                .filter(earlier -> earlier.hasBeen(CsvPhase.Succeeded) && !newest().hasBeen(CsvPhase.Succeeded))
                .findFirst()
                .map(earlier -> new InstalledRelease.Fallback(
                        earlier.name(), releaseOf(earlier).version(), RollbackAnnotations.isRollback(newest())));
    }

    private boolean isWithdrawn(ClusterServiceVersion csv) {
        return RollbackAnnotations.withdrawnFor(csv, csvs).isPresent();
    }

    private boolean includes(String csvName) {
        return csvs.stream().anyMatch(csv -> csv.name().equals(csvName));
    }

    private static List<BundleProperty> inferredProperties(ClusterServiceVersion csv) {
        return Stream.concat(
                        csv.providedApis().stream().map(BundleProperty::provides),
                        csv.requiredApis().stream().map(BundleProperty::requires))
                .toList();
    }
}
