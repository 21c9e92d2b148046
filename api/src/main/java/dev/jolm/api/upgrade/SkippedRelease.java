package dev.jolm.api.upgrade;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import java.util.List;
import java.util.Optional;

/**
 * A release that an upgrade passes over, because its bundle is invalid as published.
 *
 * @param digest the bundle's digest, so that a republished release is tried again
 */
public record SkippedRelease(String name, String digest, String cause) {
    private static final int MAX_CAUSE_LENGTH = 500;

    record Stored(List<SkippedRelease> releases) {}

    public SkippedRelease {
        cause = UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(cause), MAX_CAUSE_LENGTH);
    }

    /** Those in the Subscription's status, which keeps a restart from changing its InstallPlan. */
    public static List<SkippedRelease> of(Subscription subscription) {
        try {
            return subscription
                    .condition(SubscriptionConditionType.ReleasesSkipped)
                    .map(condition -> Json.bind(Json.parse(condition.message()), Stored.class, condition.type())
                            .releases())
                    .orElse(List.of());
        } catch (InputException edited) {
            return List.of();
        }
    }

    /** Its message is not shortened, because it is read back. */
    public static Optional<Condition> condition(List<SkippedRelease> releases) {
        return releases.isEmpty()
                ? Optional.empty()
                : Optional.of(new Condition(
                        SubscriptionConditionType.ReleasesSkipped.name(),
                        "True",
                        SubscriptionReason.Recorded.name(),
                        Json.tree(new Stored(releases)).toString(),
                        "",
                        null));
    }

    public String describe() {
        return name + " is skipped because it cannot be installed as published: " + cause;
    }
}
