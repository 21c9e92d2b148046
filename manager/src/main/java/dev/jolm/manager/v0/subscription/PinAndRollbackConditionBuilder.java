package dev.jolm.manager.v0.subscription;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.ReleaseHistoryEntry;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds the conditions that report a Subscription's version pin, rollbacks and history. */
record PinAndRollbackConditionBuilder(SubscriptionStatusInputs syncResult, ReleaseHistory history) {

    private static final Set<String> PIN_REASONS = Set.of(
            GroupResolutionOutcome.Failed.INVALID_PIN,
            GroupResolutionOutcome.Failed.PIN_UNSATISFIABLE,
            GroupResolutionOutcome.Failed.ROLLBACK_REFUSED);

    List<Condition> all() {
        return Stream.of(
                        VersionPin.textOf(syncResult.subscription()).map(this::pinned),
                        pinStatus(),
                        rolledBack(),
                        history.condition())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Condition> pinStatus() {
        String newer = syncResult.resolved().notes().stream()
                .flatMap(note -> note.outsidePin().stream())
                .findFirst()
                .map(Version::toString)
                .orElse("");
        return VersionPin.textOf(syncResult.subscription()).map(pin -> new VersionPinStatus(pin, newer).condition());
    }

    private Condition pinned(String text) {
        String pin = VersionPin.named(text);
        if (syncResult.blocker().orElse(null) instanceof MissingInstallPlanCause.Unresolved unresolved
                && PIN_REASONS.contains(unresolved.cause())) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    unresolved.cause(),
                    pin + " cannot be applied: " + unresolved.message());
        }
        ReleaseHistoryEntry current =
                syncResult.installed().flatMap(csv -> history.current()).orElse(null);
        if (current == null) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    SubscriptionReason.NotInstalled,
                    pin + " is set, but no release is installed yet");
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
                    GroupResolutionOutcome.Failed.INVALID_PIN,
                    String.valueOf(e.getMessage()));
        }
    }

    private Optional<Condition> rolledBack() {
        List<ReleaseHistoryEntry> entries = history.releases();
        if (syncResult.resolved().needsRollback() && !entries.isEmpty()) {
            return Optional.of(pending(entries.get(0)));
        }
        if (entries.size() < 2
                || entries.get(0).parsedVersion().compareTo(entries.get(1).parsedVersion()) >= 0) {
            return Optional.empty();
        }
        ReleaseHistoryEntry previous = entries.get(1);
        String move = " from " + previous.name() + " to " + entries.get(0).name() + failureOf(previous);
        if (syncResult.replacing() || !entries.get(0).hasSucceeded()) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.RolledBack, false, SubscriptionReason.InProgress, "rolling back" + move));
        }
        return Optional.of(Condition.of(
                SubscriptionConditionType.RolledBack,
                true,
                previous.outcome() == ReleaseHistoryEntry.Outcome.Abandoned
                        ? SubscriptionReason.UpgradeFailed
                        : SubscriptionReason.Requested,
                "rolled back" + move));
    }

    private Condition pending(ReleaseHistoryEntry source) {

        String from = " from " + source.name();
        if (syncResult.plan().filter(plan -> plan.isIn(InstallPlanPhase.Failed)).isPresent()
                || syncResult
                        .blocker()
                        .filter(MissingInstallPlanCause.Unresolved.class::isInstance)
                        .isPresent()) {
            return Condition.of(
                    SubscriptionConditionType.RolledBack,
                    false,
                    SubscriptionReason.Refused,
                    "the rollback" + from + " is blocked: "
                            + SubscriptionStatusBuilder.health(syncResult)
                                    .state()
                                    .message() + failureOf(source));
        }
        return syncResult
                        .plan()
                        .filter(plan -> plan.isIn(InstallPlanPhase.RequiresApproval))
                        .isPresent()
                ? Condition.of(
                        SubscriptionConditionType.RolledBack,
                        false,
                        SubscriptionReason.RequiresApproval,
                        "the rollback" + from + " is waiting for approval" + failureOf(source))
                : Condition.of(
                        SubscriptionConditionType.RolledBack,
                        false,
                        SubscriptionReason.InProgress,
                        "rolling back" + from + failureOf(source));
    }

    private static String failureOf(ReleaseHistoryEntry historyEntry) {
        return historyEntry.outcome() == ReleaseHistoryEntry.Outcome.Abandoned ? "; " + abandonment(historyEntry) : "";
    }

    static String abandonment(ReleaseHistoryEntry historyEntry) {
        return historyEntry.name() + " did not succeed before its deadline; its last state was " + historyEntry.cause();
    }
}
