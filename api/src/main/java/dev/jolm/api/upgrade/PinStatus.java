package dev.jolm.api.upgrade;

import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import java.util.Optional;

/**
 * What the manager has seen of a Subscription's pin, for commands to read. The conditions {@code Pinned} and
 * {@code UpgradeHeldBack} tell people the same.
 *
 * @param observed the pin that the status is about
 * @param newer the version of the channel's head if the pin excludes it; otherwise empty
 */
public record PinStatus(String observed, String newer) {
    /** The condition whose message is this record, as JSON. It is present while a pin is set. */
    public static final String CONDITION = Labels.JOLM_PREFIX + "PinStatus";

    public PinStatus {
        observed = DisplayText.shorten(observed, VersionPin.MAX_LENGTH);
    }

    public static Optional<PinStatus> of(Subscription subscription) {
        try {
            return Condition.find(subscription.status().conditions(), CONDITION)
                    .map(condition -> Json.bind(Json.parse(condition.message()), PinStatus.class, CONDITION));
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    /**
     * Whether the status is about the pin as it is now, since editing an annotation does not change the generation.
     * A manager that writes no such condition tells only whether it has seen a pin.
     */
    public static boolean isCurrent(Subscription subscription) {
        Optional<String> pin =
                VersionPin.textOf(subscription).map(text -> DisplayText.shorten(text, VersionPin.MAX_LENGTH));
        return pin.isPresent()
                        == subscription
                                .condition(SubscriptionConditionType.Pinned)
                                .isPresent()
                && (pin.isEmpty()
                        || of(subscription)
                                .map(status -> status.observed.equals(pin.get()))
                                .orElse(true));
    }

    public Condition condition() {
        return Condition.of(
                CONDITION,
                true,
                SubscriptionReason.Recorded.name(),
                Json.tree(this).toString());
    }
}
