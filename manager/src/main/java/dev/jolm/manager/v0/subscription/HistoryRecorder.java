package dev.jolm.manager.v0.subscription;

import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeTime;
import dev.jolm.api.upgrade.HistoryEntry;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.upgrade.UpgradePolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.TrustPolicy;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.subscription.HistoryEntries;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.upstream.UnpackedBundle;
import dev.jolm.registry.oci.ImageReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a Subscription's history in step with its CSVs, and enters an upgrade that has missed its deadline as abandoned.
 * The resolver acts on that entry only once it is stored, so no restart can lose the decision.
 *
 * @param since when this manager began to work
 */
record HistoryRecorder(ResolvedSubscription standing, Instant since) {
    /** What became of an upgrade while no manager ran is not known at once. */
    private static final Duration CATCHING_UP = Duration.ofSeconds(30);

    private static final int MAX_CAUSE_LENGTH = 500;

    ReleaseHistory after(ReleaseHistory known, Instant now) {
        List<HistoryEntry> tenures = new ArrayList<>(known.releases());
        ClusterServiceVersion csv = standing.installed();
        if (csv == null) {
            return new ReleaseHistory(tenures);
        }
        if (tenures.isEmpty()) {
            predecessor().ifPresent(earlier -> enter(earlier, tenures, now));
        }
        enter(csv, tenures, now);
        if (deadline().filter(due -> !now.isBefore(due)).isPresent()) {
            String state = csv.status().phase() + " (" + csv.status().reason() + "): "
                    + csv.status().message();
            tenures.set(
                    0,
                    tenures.get(0)
                            .abandonedAt(
                                    KubeTime.format(now),
                                    UpgradePolicy.retry(standing.subscription()),
                                    DisplayText.shorten(DisplayText.oneLine(state), MAX_CAUSE_LENGTH)));
        }
        return new ReleaseHistory(tenures).bounded();
    }

    /** When the upgrade that is under way will be abandoned; none if there is none, or it has been. */
    Optional<Instant> deadline() {
        Subscription subscription = standing.subscription();
        ClusterServiceVersion csv = standing.installed();
        if (csv == null
                || csv.hasBeen(CsvPhase.Succeeded)
                || RollbackAnnotations.isRollback(csv)
                || predecessor().isEmpty()
                || ReleaseHistory.abandoned(subscription).stream()
                        .anyMatch(historyEntry -> historyEntry.name().equals(csv.name()))) {
            return Optional.empty();
        }
        return UpgradePolicy.deadline(subscription)
                .flatMap(allowed -> freeSince(csv)
                        .map(start -> Collections.max(List.of(
                                start.plus(allowed), since.plus(Collections.min(List.of(allowed, CATCHING_UP)))))));
    }

    private Optional<ClusterServiceVersion> predecessor() {
        return standing.replaced().stream()
                .filter(earlier -> earlier.hasBeen(CsvPhase.Succeeded))
                .findFirst();
    }

    /** The time for which the running operator holds its own upgrade back does not count. */
    private static Optional<Instant> freeSince(ClusterServiceVersion csv) {
        List<CsvStatus.Transition> steps = csv.status().conditions();
        int held = steps.stream()
                .map(CsvStatus.Transition::reason)
                .toList()
                .lastIndexOf(CsvReason.OperatorConditionNotUpgradeable.name());
        if (held < 0) {
            return KubeTime.parse(csv.text("/metadata/creationTimestamp"));
        }
        return steps.stream().skip(held + 1L).findFirst().flatMap(step -> KubeTime.parse(step.lastUpdateTime()));
    }

    private static void enter(ClusterServiceVersion csv, List<HistoryEntry> tenures, Instant now) {
        if (tenures.isEmpty() || !tenures.get(0).name().equals(csv.name())) {
            HistoryEntry next = HistoryEntries.begun(csv, imageOf(csv));
            if (!tenures.isEmpty()) {
                HistoryEntry last = tenures.get(0);
                // A CSV that takes over again is older than its tenure.
                next = csv.hasBeen(CsvPhase.Replacing) ? next.startedAt(KubeTime.format(now)) : next;
                tenures.set(0, ended(last, next));
            }
            tenures.add(0, next);
        }
        HistoryEntry current = tenures.get(0);
        if (!current.hasSucceeded() && csv.hasBeen(CsvPhase.Succeeded)) {
            tenures.set(
                    0,
                    current.succeededAt(csv.status().conditions().stream()
                            .filter(step -> step.phase().equals(CsvPhase.Succeeded.name()))
                            .map(CsvStatus.Transition::lastTransitionTime)
                            .filter(time -> time.compareTo(current.started()) >= 0)
                            .findFirst()
                            .orElse(KubeTime.format(now))));
        }
    }

    private static HistoryEntry ended(HistoryEntry last, HistoryEntry next) {
        if (last.outcome() == HistoryEntry.Outcome.Abandoned) {
            return last;
        }
        HistoryEntry.Outcome forward =
                last.hasSucceeded() ? HistoryEntry.Outcome.Upgraded : HistoryEntry.Outcome.Failed;
        return last.endedAs(
                next.parsedVersion().compareTo(last.parsedVersion()) < 0 ? HistoryEntry.Outcome.RolledBack : forward,
                next.started());
    }

    private static String imageOf(ClusterServiceVersion csv) {
        try {
            return BundleRef.of(csv)
                    .filter(bundle -> !bundle.image().isEmpty())
                    // A rollback would take the image for one of whichever catalog the Subscription names by then.
                    .filter(bundle -> !TrustPolicy.hasScopedName(bundle.catalogKey()))
                    .map(bundle -> UnpackedBundle.isPinnedBy(bundle)
                            ? bundle.image()
                            : ImageReference.parse(bundle.image())
                                    .pinned(bundle.digest())
                                    .toString())
                    .orElse("");
        } catch (InputException editedByHand) {
            return "";
        }
    }
}
