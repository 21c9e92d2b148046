package dev.jolm.model.upgrade;

import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Version;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.api.SubscriptionReason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The releases that a Subscription has had, newest first. It is kept in a condition: there no GitOps tool resets it, and
 * whoever may only edit Subscriptions cannot plant a bundle image in it.
 */
public record ReleaseHistory(List<Tenure> releases) {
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
    public static List<Tenure> abandoned(Subscription subscription) {
        Set<String> seen = new HashSet<>();
        return of(subscription).releases.stream()
                .filter(tenure -> seen.add(tenure.name()))
                .filter(tenure -> tenure.outcome() == Tenure.Outcome.Abandoned
                        && tenure.retry().equals(UpgradePolicy.retry(subscription)))
                .toList();
    }

    public Optional<Tenure> current() {
        return releases.stream().findFirst();
    }

    /** Where a rollback leads unless told otherwise: the last release below the current one that succeeded. */
    public Optional<Tenure> previous() {
        return current()
                .flatMap(now -> releases.stream()
                        .filter(tenure ->
                                tenure.hasSucceeded() && tenure.parsedVersion().compareTo(now.parsedVersion()) < 0)
                        .findFirst());
    }

    /** The newest ten and, beyond those, the abandoned releases that still lie ahead, as far as they fit. */
    public ReleaseHistory bounded() {
        List<Tenure> kept = new ArrayList<>(releases.stream().limit(KEPT).toList());
        Version running = releases.stream()
                .filter(Tenure::hasSucceeded)
                .findFirst()
                .map(Tenure::parsedVersion)
                .orElse(Version.ZERO);
        releases.stream()
                .skip(KEPT)
                .filter(tenure -> tenure.outcome() == Tenure.Outcome.Abandoned
                        && tenure.parsedVersion().compareTo(running) > 0)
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
