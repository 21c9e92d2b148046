package dev.jolm.engine.health;

import dev.jolm.api.InputException;
import dev.jolm.api.Problem;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.subscription.CsvReplacementChain;
import java.util.List;
import java.util.Optional;

/** Keeps a running operator from counting as ready while it is not what its Subscription declares. */
public final class DeclaredStateCheck {
    private DeclaredStateCheck() {}

    /**
     * @param health the health of what runs
     * @param subscriptions all those of the namespace
     * @param heldBack why the operator does not move on; empty if that is not known
     */
    public static OperatorHealth apply(
            OperatorHealth health,
            Subscription subscription,
            List<Subscription> subscriptions,
            ClusterServiceVersion csv,
            String heldBack) {
        if (!health.isReady()) {
            return health;
        }
        return settingsNotInForce(subscription, subscriptions, csv)
                .or(() -> outsidePin(
                        subscription, csv, health.state().message() + (heldBack.isEmpty() ? "" : ". " + heldBack)))
                .map(problem -> OperatorHealth.notReady(problem, List.of(csv)))
                .orElse(health);
    }

    private static Optional<Problem> settingsNotInForce(
            Subscription subscription, List<Subscription> subscriptions, ClusterServiceVersion csv) {
        // A Subscription that adopts a running operator configures it only once its status names the CSV.
        Optional<DeploymentSettings> wanted =
                DeploymentSettings.configuredBy(subscription).contains(csv.key())
                        ? DeploymentSettings.wantedFor(csv, subscriptions)
                        : Optional.of(DeploymentSettings.of(subscription));
        return wanted.filter(settings -> !settings.areAppliedOn(csv))
                .map(settings -> settings.rejectionOn(csv)
                        .map(rejection -> new Problem(
                                rejection.reason(),
                                rejection.message() + ". Until then it keeps running with its previous settings"))
                        .orElseGet(() -> new Problem(
                                SubscriptionReason.Installing,
                                csv.name() + " does not have the Subscription's settings yet")));
    }

    private static Optional<Problem> outsidePin(Subscription subscription, ClusterServiceVersion csv, String state) {
        Version running = CsvReplacementChain.releaseOf(csv).version();
        try {
            return VersionPin.of(subscription)
                    .filter(pin -> !pin.contains(running))
                    .map(pin -> new Problem(SubscriptionReason.OutsidePin, pin.describe() + " is not met: " + state));
        } catch (InputException malformed) {
            return Optional.of(
                    new Problem(GroupResolutionOutcome.Failed.INVALID_PIN, String.valueOf(malformed.getMessage())));
        }
    }
}
