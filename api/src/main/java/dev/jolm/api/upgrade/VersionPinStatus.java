package dev.jolm.api.upgrade;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import java.util.Optional;

/**
 * The manager's view of a Subscription's version pin, in a form that commands can parse. The {@code Pinned} and {@code
 * UpgradeHeldBack} conditions report the same to users.
 *
 * @param observed the pin that the status refers to
 * @param newer the version of the channel head if the pin excludes it; otherwise empty
 */
public record VersionPinStatus(String observed, String newer) {
    /** The condition whose message is this record, as JSON. It is present while a pin is set. */
    public static final String CONDITION = Labels.JOLM_PREFIX + "PinStatus";

    public VersionPinStatus {
        observed = UntrustedTextFormatter.shorten(observed, VersionPin.MAX_LENGTH);
    }

    public static Optional<VersionPinStatus> of(Subscription subscription) {
        try {
            return Condition.find(subscription.status().conditions(), CONDITION)
                    .map(condition -> Json.bind(Json.parse(condition.message()), VersionPinStatus.class, CONDITION));
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    /**
     * Whether the status refers to the current pin. The generation cannot show this, because editing an annotation does
     * not change it. For a manager that does not write this condition, only the presence of a pin can be compared.
     */
    public static boolean isCurrent(Subscription subscription) {
        Optional<String> pin = VersionPin.textOf(subscription)
                .map(text -> UntrustedTextFormatter.shorten(text, VersionPin.MAX_LENGTH));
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
