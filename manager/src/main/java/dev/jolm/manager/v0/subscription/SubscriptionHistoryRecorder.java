package dev.jolm.manager.v0.subscription;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.subscription.HistoryEntryConverter;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.registry.oci.ImageReference;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Updates a Subscription's history from its CSVs, and marks an upgrade that missed its deadline as abandoned. The
 * resolver acts on that entry only after it is stored, so a restart cannot lose the decision.
 *
 * @param since when this manager started reconciling
 */
record SubscriptionHistoryRecorder(ResolvedSubscription resolved, Instant since) {
    /** How long a restarted manager has to find out how an upgrade went before it can abandon it. */
    private static final Duration RESTART_GRACE = Duration.ofSeconds(30);

    private static final int MAX_CAUSE_LENGTH = 500;

    /** A release that has run for this long is one to return to, even if its successor was waiting all along. */
    private static final Duration SETTLED = Duration.ofMinutes(10);

    /** @param upgradeDue whether a further release is waiting to replace the installed one */
    ReleaseHistory after(ReleaseHistory known, boolean upgradeDue, Instant now) {
        List<ReleaseHistoryEntry> entries = new ArrayList<>(known.releases());
        ClusterServiceVersion csv = resolved.installed();
        if (csv == null) {
            return new ReleaseHistory(entries);
        }
        if (entries.isEmpty()) {
            predecessor().ifPresent(earlier -> addEntry(earlier, entries, now));
        }
        addEntry(csv, entries, now);
        boolean arriving = known.current()
                .filter(entry -> entry.name().equals(csv.name()) && entry.hasSucceeded())
                .isEmpty();
        if (upgradeDue
                && arriving
                && entries.size() > 1
                && entries.get(0).parsedVersion().compareTo(entries.get(1).parsedVersion()) > 0) {
            entries.set(0, entries.get(0).asIntermediate(true));
        }
        if (deadline().filter(due -> !now.isBefore(due)).isPresent()) {
            String state = csv.status().phase() + " (" + csv.status().reason() + "): "
                    + csv.status().message();
            entries.set(
                    0,
                    entries.get(0)
                            .abandonedAt(
                                    KubeTimeFormat.format(now),
                                    UpgradeAnnotations.retry(resolved.subscription()),
                                    UntrustedTextFormatter.shorten(
                                            UntrustedTextFormatter.oneLine(state), MAX_CAUSE_LENGTH)));
        }
        return new ReleaseHistory(entries).bounded();
    }

    /** When the current upgrade will be abandoned. Empty if there is no upgrade or it is already abandoned. */
    Optional<Instant> deadline() {
        Subscription subscription = resolved.subscription();
        ClusterServiceVersion csv = resolved.installed();
        if (csv == null
                || csv.hasBeen(CsvPhase.Succeeded)
                || RollbackAnnotations.isRollback(csv)
                || predecessor().isEmpty()
                || ReleaseHistory.abandoned(subscription).stream()
                        .anyMatch(historyEntry -> historyEntry.name().equals(csv.name()))) {
            return Optional.empty();
        }
        return UpgradeAnnotations.deadline(subscription)
                .flatMap(allowed -> unblockedSince(csv)
                        .map(start -> Collections.max(List.of(
                                start.plus(allowed), since.plus(Collections.min(List.of(allowed, RESTART_GRACE)))))));
    }

    private Optional<ClusterServiceVersion> predecessor() {
        return resolved.replaced().stream()
                .filter(earlier -> earlier.hasBeen(CsvPhase.Succeeded))
                .findFirst();
    }

    /**
     * When the deadline started to run. Time during which the running operator reported itself not upgradeable, or was
     * scaled to zero, does not count.
     */
    private static Optional<Instant> unblockedSince(ClusterServiceVersion csv) {
        List<CsvStatus.Transition> steps = csv.status().conditions();
        List<String> reasons = steps.stream().map(CsvStatus.Transition::reason).toList();
        int held = Math.max(
                reasons.lastIndexOf(CsvReason.OperatorConditionNotUpgradeable.name()),
                reasons.lastIndexOf(CsvReason.ScaledToZero.name()));
        if (held < 0) {
            return KubeTimeFormat.parse(csv.text("/metadata/creationTimestamp"));
        }
        return steps.stream().skip(held + 1L).findFirst().flatMap(step -> KubeTimeFormat.parse(step.lastUpdateTime()));
    }

    private static void addEntry(ClusterServiceVersion csv, List<ReleaseHistoryEntry> entries, Instant now) {
        if (entries.isEmpty() || !entries.get(0).name().equals(csv.name())) {
            ReleaseHistoryEntry next = HistoryEntryConverter.newEntry(csv, imageOf(csv));
            if (!entries.isEmpty()) {
                ReleaseHistoryEntry last = entries.get(0);
                // A CSV that was rolled back to is older than its new history entry.
                next = csv.hasBeen(CsvPhase.Replacing) ? next.startedAt(KubeTimeFormat.format(now)) : next;
                boolean settled = KubeTimeFormat.parse(last.succeeded())
                        .filter(time -> time.plus(SETTLED).isBefore(now))
                        .isPresent();
                entries.set(0, ended(settled ? last.asIntermediate(false) : last, next));
            }
            entries.add(0, next);
        }
        ReleaseHistoryEntry current = entries.get(0);
        if (!current.hasSucceeded() && csv.hasBeen(CsvPhase.Succeeded)) {
            entries.set(
                    0,
                    current.succeededAt(csv.status().conditions().stream()
                            .filter(step -> step.phase().equals(CsvPhase.Succeeded.name()))
                            .map(CsvStatus.Transition::lastTransitionTime)
                            .filter(time -> time.compareTo(current.started()) >= 0)
                            .findFirst()
                            .orElse(KubeTimeFormat.format(now))));
        }
    }

    private static ReleaseHistoryEntry ended(ReleaseHistoryEntry last, ReleaseHistoryEntry next) {
        if (last.outcome() == ReleaseHistoryEntry.Outcome.Abandoned) {
            return last;
        }
        ReleaseHistoryEntry.Outcome forward =
                last.hasSucceeded() ? ReleaseHistoryEntry.Outcome.Upgraded : ReleaseHistoryEntry.Outcome.Failed;
        return last.endedAs(
                next.parsedVersion().compareTo(last.parsedVersion()) < 0
                        ? ReleaseHistoryEntry.Outcome.RolledBack
                        : forward,
                next.started());
    }

    private static String imageOf(ClusterServiceVersion csv) {
        try {
            return BundleRef.of(csv)
                    // Omit the image. A rollback would attribute it to whichever catalog the Subscription refers to by
                    // then.
                    .filter(bundle -> !TrustedInstallerAdmissionPolicies.hasScopedName(bundle.catalogKey()))
                    .map(bundle -> bundle.image().isEmpty()
                            ? BundleRef.INLINE + bundle.digest()
                            : UpstreamBundleConfigMap.isPinnedBy(bundle)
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
