package dev.jolm.manager.subscription;

import dev.jolm.model.InputException;
import dev.jolm.model.Version;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.model.upgrade.Pin;
import dev.jolm.model.upgrade.PinStatus;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.model.upgrade.Tenure;
import dev.jolm.resolver.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The conditions that tell of a Subscription's pin, its rollbacks and its history. */
record CourseConditions(Situation situation, ReleaseHistory history) {

    private static final Set<String> ABOUT_THE_PIN =
            Set.of(Outcome.Failed.INVALID_PIN, Outcome.Failed.PIN_UNSATISFIABLE, Outcome.Failed.ROLLBACK_REFUSED);

    List<Condition> all() {
        return Stream.of(
                        Pin.textOf(situation.subscription()).map(this::pinned),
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
        return Pin.textOf(situation.subscription()).map(pin -> new PinStatus(pin, newer).condition());
    }

    private Condition pinned(String text) {
        String pin = Pin.named(text);
        if (situation.obstacle().orElse(null) instanceof Obstacle.Unresolved unresolved
                && ABOUT_THE_PIN.contains(unresolved.cause())) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    unresolved.cause(),
                    pin + " cannot be followed: " + unresolved.message());
        }
        Tenure current = situation.installed().flatMap(csv -> history.current()).orElse(null);
        if (current == null) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    SubscriptionReason.NotInstalled,
                    pin + " is set, and no release is installed yet");
        }
        try {
            boolean inside = Pin.parse(text).contains(current.parsedVersion());
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    inside,
                    inside ? SubscriptionReason.InsidePin : SubscriptionReason.OutsidePin,
                    pin + (inside ? " includes" : " does not include") + " the installed " + current.name());
        } catch (InputException e) {
            return Condition.of(
                    SubscriptionConditionType.Pinned,
                    false,
                    Outcome.Failed.INVALID_PIN,
                    String.valueOf(e.getMessage()));
        }
    }

    private Optional<Condition> rolledBack() {
        List<Tenure> tenures = history.releases();
        if (situation.standing().goesBack() && !tenures.isEmpty()) {
            return Optional.of(pending(tenures.get(0)));
        }
        if (tenures.size() < 2
                || tenures.get(0).parsedVersion().compareTo(tenures.get(1).parsedVersion()) >= 0) {
            return Optional.empty();
        }
        Tenure left = tenures.get(1);
        String move = " from " + left.name() + " to " + tenures.get(0).name() + failureOf(left);
        if (situation.replacing() || !tenures.get(0).hasSucceeded()) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.RolledBack, false, SubscriptionReason.InProgress, "rolling back" + move));
        }
        return Optional.of(Condition.of(
                SubscriptionConditionType.RolledBack,
                true,
                left.outcome() == Tenure.Outcome.Abandoned
                        ? SubscriptionReason.UpgradeFailed
                        : SubscriptionReason.Requested,
                "rolled back" + move));
    }

    private Condition pending(Tenure leaving) {

        String from = " from " + leaving.name();
        if (situation.plan().filter(plan -> plan.isIn(InstallPlanPhase.Failed)).isPresent()
                || situation
                        .obstacle()
                        .filter(Obstacle.Unresolved.class::isInstance)
                        .isPresent()) {
            return Condition.of(
                    SubscriptionConditionType.RolledBack,
                    false,
                    SubscriptionReason.Refused,
                    "the rollback" + from + " is refused: "
                            + SubscriptionStatus.health(situation).state().message() + failureOf(leaving));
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

    private static String failureOf(Tenure tenure) {
        return tenure.outcome() == Tenure.Outcome.Abandoned ? "; " + abandonment(tenure) : "";
    }

    static String abandonment(Tenure tenure) {
        return tenure.name() + " had not succeeded by its deadline, and was " + tenure.cause();
    }
}
