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

/**
 * The releases that a Subscription has had, newest first. It is kept in a condition: there no GitOps tool resets it, and
 * whoever may only edit Subscriptions cannot plant a bundle image in it.
 */
public record ReleaseHistory(List<HistoryEntry> releases) {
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

    /** The releases that missed their deadline since {@link UpgradePolicy#RETRY} last changed, and never ran after. */
    public static List<HistoryEntry> abandoned(Subscription subscription) {
        Set<String> seen = new HashSet<>();
        return of(subscription).releases.stream()
                .filter(historyEntry -> seen.add(historyEntry.name()))
                .filter(historyEntry -> historyEntry.outcome() == HistoryEntry.Outcome.Abandoned
                        && historyEntry.retry().equals(UpgradePolicy.retry(subscription)))
                .toList();
    }

    public Optional<HistoryEntry> current() {
        return releases.stream().findFirst();
    }

    /** Where a rollback leads unless told otherwise: the last release below the current one that succeeded. */
    public Optional<HistoryEntry> previous() {
        return current()
                .flatMap(now -> releases.stream()
                        .filter(historyEntry -> historyEntry.hasSucceeded()
                                && historyEntry.parsedVersion().compareTo(now.parsedVersion()) < 0)
                        .findFirst());
    }

    /** The newest ten and, beyond those, the abandoned releases that still lie ahead, as far as they fit. */
    public ReleaseHistory bounded() {
        List<HistoryEntry> kept = new ArrayList<>(releases.stream().limit(KEPT).toList());
        Version running = releases.stream()
                .filter(HistoryEntry::hasSucceeded)
                .findFirst()
                .map(HistoryEntry::parsedVersion)
                .orElse(Version.ZERO);
        releases.stream()
                .skip(KEPT)
                .filter(historyEntry -> historyEntry.outcome() == HistoryEntry.Outcome.Abandoned
                        && historyEntry.parsedVersion().compareTo(running) > 0)
                .forEach(kept::add);
        while (kept.size() > 2 && new ReleaseHistory(kept).text().length() > MAX_LENGTH) {
            kept.remove(kept.size() - 1);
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
