package dev.jolm.engine.health;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.Optional;

/** Tells from a Subscription's status whether a newer release is being held back. */
public final class HeldBackUpgrade {
    private HeldBackUpgrade() {}

    /** The {@code UpgradeHeldBack} condition, unless it only says that the package has left its catalog. */
    public static Optional<Condition> of(Subscription subscription) {
        return subscription
                .trueCondition(SubscriptionConditionType.UpgradeHeldBack)
                .filter(held -> !held.hasReason(UpgradeHeldBackNote.Reason.NotInCatalog));
    }
}
