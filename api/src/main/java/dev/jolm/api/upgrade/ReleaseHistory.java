package dev.jolm.api.upgrade;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Subscription's release history, newest first. It is stored in a condition, so that GitOps tools do not reset it and
 * users who can only edit Subscriptions cannot inject a bundle image into it.
 */
public record ReleaseHistory(List<ReleaseHistoryEntry> releases) {
    private static final String CONDITION = SubscriptionConditionType.ReleaseHistory.name();
    private static final int KEPT = 10;
    private static final int MAX_LENGTH = 32_768;

    /** Empty if there is none, or it cannot be read. */
    public static ReleaseHistory of(Subscription subscription) {
        try {
            return Condition.find(subscription.status().conditions(), CONDITION)
                    .map(condition -> Json.parse(condition.message()))
                    .filter(tree -> Json.items(tree.path("releases")).allMatch(one -> one.hasNonNull("outcome")))
                    .map(tree -> Json.bind(tree, ReleaseHistory.class, CONDITION))
                    .orElseGet(() -> new ReleaseHistory(List.of()));
        } catch (InputException edited) {
            return new ReleaseHistory(List.of());
        }
    }

    /**
     * The releases that missed their deadline since {@link UpgradeAnnotations#RETRY} last changed, and have not run since.
     */
    public static List<ReleaseHistoryEntry> abandoned(Subscription subscription) {
        Set<String> seen = new HashSet<>();
        return of(subscription).releases.stream()
                .filter(historyEntry -> seen.add(historyEntry.name()))
                .filter(historyEntry -> historyEntry.outcome() == ReleaseHistoryEntry.Outcome.Abandoned
                        && historyEntry.retry().equals(UpgradeAnnotations.retry(subscription)))
                .toList();
    }

    public Optional<ReleaseHistoryEntry> current() {
        return releases.stream().findFirst();
    }

    public ReleaseHistory withCurrent(ReleaseHistoryEntry entry) {
        return new ReleaseHistory(
                Stream.concat(Stream.of(entry), releases.stream().skip(1)).toList());
    }

    /** The default rollback target: the release at which the last upgrade began, or else any earlier one that ran. */
    public Optional<ReleaseHistoryEntry> previous() {
        return earlier()
                .filter(entry -> !entry.intermediate())
                .findFirst()
                .or(() -> earlier().findFirst());
    }

    /** The releases that succeeded and are older than the current one, the most recent first. */
    public Stream<ReleaseHistoryEntry> earlier() {
        return current().stream()
                .flatMap(now -> releases.stream()
                        .filter(entry ->
                                entry.hasSucceeded() && entry.parsedVersion().compareTo(now.parsedVersion()) < 0));
    }

    /**
     * Keeps the newest ten entries, the default rollback target and any older abandoned releases that are still upgrade
     * targets, within the size limit.
     */
    public ReleaseHistory bounded() {
        List<ReleaseHistoryEntry> kept =
                new ArrayList<>(releases.stream().limit(KEPT).toList());
        Version running = releases.stream()
                .filter(ReleaseHistoryEntry::hasSucceeded)
                .findFirst()
                .map(ReleaseHistoryEntry::parsedVersion)
                .orElse(Version.ZERO);
        List<ReleaseHistoryEntry> origin = previous().stream().toList();
        releases.stream()
                .skip(KEPT)
                .filter(historyEntry -> origin.contains(historyEntry)
                        || (historyEntry.outcome() == ReleaseHistoryEntry.Outcome.Abandoned
                                && historyEntry.parsedVersion().compareTo(running) > 0))
                .forEach(kept::add);
        while (kept.size() > 2 && new ReleaseHistory(kept).text().length() > MAX_LENGTH) {
            kept.remove(kept.size() - (origin.contains(kept.get(kept.size() - 1)) ? 2 : 1));
        }
        return new ReleaseHistory(List.copyOf(kept));
    }

    public Optional<Condition> condition() {
        return current()
                .map(any -> new Condition(CONDITION, "True", SubscriptionReason.Recorded.name(), text(), "", null));
    }

    private String text() {
        return Json.tree(this).toString();
    }
}
