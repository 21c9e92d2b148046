package dev.jolm.api.upgrade;

import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides which Subscriptions are in effect when a namespace has several for one package. */
public final class DuplicateSubscriptionPolicy {
    /** The annotations that control the operator, and so must match on all Subscriptions for a package. */
    public static final List<String> POLICY_KEYS = UpgradeAnnotations.KEYS.stream()
            .filter(key -> !Set.of(
                            RemovedApi.CONVERT,
                            Labels.ON_DELETE,
                            UpgradeAnnotations.RETRY,
                            ApprovalAnnotation.KEY,
                            ReviewedPlanFingerprints.ANNOTATION)
                    .contains(key))
            .toList();

    private DuplicateSubscriptionPolicy() {}

    /** The Subscription that supersedes this generated one, if any. */
    public static Optional<Subscription> successor(Subscription subscription, List<Subscription> all) {
        return isDefault(subscription)
                ? samePackage(subscription, all).stream()
                        .filter(other -> !isDefault(other))
                        .findFirst()
                : Optional.empty();
    }

    /** The Subscriptions in effect for this one's package. They include this one unless it is superseded. */
    public static List<Subscription> inEffect(Subscription subscription, List<Subscription> all) {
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

    /** A generated Subscription counts as user-owned once someone has pinned, held or configured it. */
    private static boolean isDefault(Subscription subscription) {
        return subscription.annotation(Labels.GENERATED_BY).isPresent()
                && !subscription.needsApproval()
                && subscription.json().at("/spec/config").isEmpty()
                && POLICY_KEYS.stream().noneMatch(subscription.annotations()::containsKey)
                && AnnotationTypoDetector.of(subscription).isEmpty();
    }
}
