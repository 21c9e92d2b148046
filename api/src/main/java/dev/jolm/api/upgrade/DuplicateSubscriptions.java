package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says which Subscriptions count where a namespace has several for one package. */
public final class DuplicateSubscriptions {
    /** The annotations that say what happens to the operator, and so must agree among them. */
    public static final List<String> STEERING = UpgradePolicy.KEYS.stream()
            .filter(key -> !Set.of(
                            RemovedApi.CONVERT, Labels.ON_DELETE, UpgradePolicy.RETRY, ReviewedFingerprints.ANNOTATION)
                    .contains(key))
            .toList();

    private DuplicateSubscriptions() {}

    /** The Subscription that has taken over from this generated one, if any has. */
    public static Optional<Subscription> successor(Subscription subscription, List<Subscription> all) {
        return isDefault(subscription)
                ? samePackage(subscription, all).stream()
                        .filter(other -> !isDefault(other))
                        .findFirst()
                : Optional.empty();
    }

    /** Those that count for the package of this one, which is among them unless it has a successor. */
    public static List<Subscription> inForce(Subscription subscription, List<Subscription> all) {
        List<Subscription> same = samePackage(subscription, all);
        return same.stream().filter(one -> successor(one, same).isEmpty()).toList();
    }

    private static List<Subscription> samePackage(Subscription subscription, List<Subscription> all) {
        return all.stream()
                .filter(other -> !other.isDeleting()
                        && other.namespace().equals(subscription.namespace())
                        && other.spec().name().equals(subscription.spec().name()))
                .toList();
    }

    /** A generated Subscription that someone has pinned, held or configured counts as theirs. */
    private static boolean isDefault(Subscription subscription) {
        return subscription.annotation(Labels.GENERATED_BY).isPresent()
                && !subscription.needsApproval()
                && subscription.json().at("/spec/config").isEmpty()
                && STEERING.stream().noneMatch(subscription.annotations()::containsKey)
                && AnnotationTypos.of(subscription).isEmpty();
    }
}
