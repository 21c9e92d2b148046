package dev.jolm.client.installed;

import static java.util.Comparator.comparing;

import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvStatus;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** An operator's history, as far as the cluster records it. */
public final class OperatorTimeline {
    private static final int MAX_MOMENTS = 30;

    private OperatorTimeline() {}

    /**
     * One event.
     *
     * @param what a CSV's phase, {@code Subscribed}, {@code Approved}, or how an earlier release ended
     * @param subject the release or the package
     */
    public record Entry(String time, String what, String subject, String message) {}

    /** Newest first. */
    public static List<Entry> of(InstalledOperator operator) {
        List<Entry> moments = new ArrayList<>();
        operator.subscription().ifPresent(subscription -> {
            ReleaseHistory.of(subscription).releases().stream()
                    .filter(historyEntry -> !historyEntry.ended().isEmpty())
                    .filter(historyEntry -> historyEntry.outcome() != ReleaseHistoryEntry.Outcome.Upgraded
                            || !operator.has(historyEntry.name()))
                    .forEach(historyEntry -> moments.add(ending(historyEntry)));
            ReleaseHistory.of(subscription).releases().stream()
                    .filter(release -> !release.approvedAt().isEmpty())
                    .forEach(release -> moments.add(
                            new Entry(release.approvedAt(), "Approved", release.name(), "by " + release.approvedBy())));
            moments.add(new Entry(
                    subscription.text("/metadata/creationTimestamp"), "Subscribed", operator.packageName(), ""));
        });
        moments.addAll(
                0, operator.csvs().stream().flatMap(csv -> phases(csv).stream()).toList());
        // Timestamps have one-second precision, so the order above breaks ties.
        return moments.stream()
                .sorted(comparing(Entry::time).reversed())
                .limit(MAX_MOMENTS)
                .toList();
    }

    /** Keeps only the last of consecutive conditions with the same phase, which is the most informative. */
    private static List<Entry> phases(ClusterServiceVersion csv) {
        Deque<Entry> phases = new ArrayDeque<>();
        for (CsvStatus.Transition entry : csv.status().conditions()) {
            boolean repeats = !phases.isEmpty() && phases.getFirst().what.equals(entry.phase());
            String since = repeats ? phases.pop().time : entry.lastTransitionTime();
            phases.push(new Entry(since, entry.phase(), csv.name(), entry.message()));
        }
        return List.copyOf(phases);
    }

    private static Entry ending(ReleaseHistoryEntry historyEntry) {
        String message = historyEntry.hasSucceeded() ? "" : "it never succeeded";
        return new Entry(
                historyEntry.ended(),
                historyEntry.outcome() == ReleaseHistoryEntry.Outcome.Upgraded
                        ? "Replaced"
                        : historyEntry.outcome().name(),
                historyEntry.name(),
                message);
    }
}
