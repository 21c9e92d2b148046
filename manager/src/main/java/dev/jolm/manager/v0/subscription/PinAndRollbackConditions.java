package dev.jolm.manager.v0.subscription;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.HistoryEntry;
import dev.jolm.api.upgrade.PinStatus;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.resolve.ResolutionOutcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The conditions that tell of a Subscription's pin, its rollbacks and its history. */
record PinAndRollbackConditions(SubscriptionSyncResult situation, ReleaseHistory history) {

    private static final Set<String> ABOUT_THE_PIN = Set.of(
            ResolutionOutcome.Failed.INVALID_PIN,
            ResolutionOutcome.Failed.PIN_UNSATISFIABLE,
            ResolutionOutcome.Failed.ROLLBACK_REFUSED);

    List<Condition> all() {
        return Stream.of(
                        VersionPin.textOf(situation.subscription()).map(this::pinned),
                        pinStatus(),
                        rolledBack(),
                        history.condition())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Condition> pinStatus() {
        String newer = situation.standing().notes().stream()
                .flatMap(note -> note.outsidePin().stream())
                .findFirst()
                .map(Version::toString)
                .orElse("");
        return VersionPin.textOf(situation.subscription()).map(pin -> new PinStatus(pin, newer).condition());
    }

    private Condition pinned(String text) {
        String pin = VersionPin.named(text);
        if (situation.obstacle().orElse(null) instanceof InstallPlanBlocker.Unresolved unresolved
                && ABOUT_THE_PIN.contains(unresolved.cause())) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    unresolved.cause(),
                    pin + " cannot be followed: " + unresolved.message());
        }
        HistoryEntry current =
                situation.installed().flatMap(csv -> history.current()).orElse(null);
        if (current == null) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    SubscriptionReason.NotInstalled,
                    pin + " is set, and no release is installed yet");
        }
        try {
            boolean inside = VersionPin.parse(text).contains(current.parsedVersion());
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    inside,
                    inside ? SubscriptionReason.InsidePin : SubscriptionReason.OutsidePin,
                    pin + (inside ? " includes" : " does not include") + " the installed " + current.name());
        } catch (InputException e) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    ResolutionOutcome.Failed.INVALID_PIN,
                    String.valueOf(e.getMessage()));
        }
    }

    private Optional<Condition> rolledBack() {
        List<HistoryEntry> tenures = history.releases();
        if (situation.standing().goesBack() && !tenures.isEmpty()) {
            return Optional.of(pending(tenures.get(0)));
        }
        if (tenures.size() < 2
                || tenures.get(0).parsedVersion().compareTo(tenures.get(1).parsedVersion()) >= 0) {
            return Optional.empty();
        }
        HistoryEntry left = tenures.get(1);
        String move = " from " + left.name() + " to " + tenures.get(0).name() + failureOf(left);
        if (situation.replacing() || !tenures.get(0).hasSucceeded()) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.RolledBack, false, SubscriptionReason.InProgress, "rolling back" + move));
        }
        return Optional.of(Condition.of(
                SubscriptionConditionType.RolledBack,
                true,
                left.outcome() == HistoryEntry.Outcome.Abandoned
                        ? SubscriptionReason.UpgradeFailed
                        : SubscriptionReason.Requested,
                "rolled back" + move));
    }

    private Condition pending(HistoryEntry leaving) {

        String from = " from " + leaving.name();
        if (situation.plan().filter(plan -> plan.isIn(InstallPlanPhase.Failed)).isPresent()
                || situation
                        .obstacle()
                        .filter(InstallPlanBlocker.Unresolved.class::isInstance)
                        .isPresent()) {
            return Condition.of(
                    SubscriptionConditionType.RolledBack,
                    false,
                    SubscriptionReason.Refused,
                    "the rollback" + from + " is refused: "
                            + SubscriptionStatusBuilder.health(situation)
                                    .state()
                                    .message() + failureOf(leaving));
        }
        return situation
                        .plan()
                        .filter(plan -> plan.isIn(InstallPlanPhase.RequiresApproval))
                        .isPresent()
                ? Condition.of(
                        SubscriptionConditionType.RolledBack,
                        false,
                        SubscriptionReason.RequiresApproval,
                        "the rollback" + from + " awaits approval" + failureOf(leaving))
                : Condition.of(
                        SubscriptionConditionType.RolledBack,
                        false,
                        SubscriptionReason.InProgress,
                        "rolling back" + from + failureOf(leaving));
    }

    private static String failureOf(HistoryEntry historyEntry) {
        return historyEntry.outcome() == HistoryEntry.Outcome.Abandoned ? "; " + abandonment(historyEntry) : "";
    }

    static String abandonment(HistoryEntry historyEntry) {
        return historyEntry.name() + " had not succeeded by its deadline, and was " + historyEntry.cause();
    }
}
