package dev.jolm.api.upgrade;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import java.util.List;
import java.util.stream.Stream;

/**
 * Repeats in a Subscription's status the annotations that decide what runs. Editing an annotation does not change the
 * generation, so a reader compares these to tell whether the status is current. Each is a condition whose type is the
 * annotation's key and whose message is its exact value, because a health check can neither hash nor parse.
 */
public final class ObservedAnnotations {
    public static final List<String> KEYS =
            List.of(UpgradeAnnotations.VERSION, UpgradeAnnotations.PATCHES, UpgradeAnnotations.IMAGE_REWRITES);

    private ObservedAnnotations() {}

    public static List<Condition> conditions(Subscription subscription) {
        return KEYS.stream()
                .flatMap(key -> subscription
                        .annotation(key)
                        .map(value -> new Condition(key, "True", SubscriptionReason.Recorded.name(), value, "", null))
                        .stream())
                .toList();
    }

    /** Whether the status refers to the current pin, patches and image rewrites. */
    public static boolean areCurrent(Subscription subscription) {
        return VersionPinStatus.isCurrent(subscription)
                && Stream.of(UpgradeAnnotations.PATCHES, UpgradeAnnotations.IMAGE_REWRITES)
                        .allMatch(key -> Condition.find(subscription.status().conditions(), key)
                                .map(Condition::message)
                                .equals(subscription.annotation(key)));
    }
}
