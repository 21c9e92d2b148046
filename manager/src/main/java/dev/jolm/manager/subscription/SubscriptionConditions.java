package dev.jolm.manager.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.model.EnumNames;
import dev.jolm.model.Text;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanConditionType;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.SubscriptionConditionType;
import dev.jolm.model.api.SubscriptionReason;
import dev.jolm.model.upgrade.PinStatus;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.planner.convert.Change;
import dev.jolm.planner.convert.Conversion;
import dev.jolm.planner.plan.Finding;
import dev.jolm.resolver.Deprecation;
import dev.jolm.resolver.Note;
import dev.jolm.resolver.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The conditions of a Subscription that are there only while they hold. */
final class SubscriptionConditions {
    /** The conditions that come from repairing the installed release's objects. */
    private static final List<SubscriptionConditionType> FROM_REPAIR = List.of(
            SubscriptionConditionType.SelfHealingBlocked,
            SubscriptionConditionType.AddOnsSkipped,
            SubscriptionConditionType.StorageMigrationBlocked,
            SubscriptionConditionType.RemovedApisConverted);

    private SubscriptionConditions() {}

    static List<Condition> of(Situation situation) {
        List<Condition> conditions = new ArrayList<>();
        situation.obstacle().flatMap(SubscriptionConditions::obstructed).ifPresent(conditions::add);
        situation.plan().map(SubscriptionConditions::planned).ifPresent(conditions::add);
        heldBack(situation).ifPresent(conditions::add);
        conditions.addAll(deprecated(situation.standing().deprecations()));
        conditions.addAll(upkeep(situation));
        situation.subscription().status().conditions().stream()
                .filter(foreign -> EnumNames.parse(SubscriptionConditionType.class, foreign.type())
                                .isEmpty()
                        && !foreign.type().equals(PinStatus.CONDITION))
                .forEach(conditions::add);
        return conditions;
    }

    private static Optional<Condition> obstructed(Obstacle obstacle) {
        if (obstacle instanceof Obstacle.Unresolved unresolved) {
            // Tools that were written for upstream OLM look for this prefix.
            String prefix = unresolved.reason() == Outcome.Reason.ConstraintsNotSatisfiable
                    ? "constraints not satisfiable: "
                    : "";
            return Optional.of(Condition.of(
                    SubscriptionConditionType.ResolutionFailed,
                    true,
                    unresolved.reason(),
                    prefix + unresolved.message()));
        }
        if (obstacle instanceof Obstacle.Unpacking unpacking) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.BundleUnpacking,
                    true,
                    SubscriptionReason.UnpackingInProgress,
                    unpacking.message()));
        }
        return obstacle instanceof Obstacle.UnpackFailed failed
                ? Optional.of(Condition.of(
                        SubscriptionConditionType.BundleUnpackFailed,
                        true,
                        SubscriptionReason.BundleUnpackFailed,
                        failed.message()))
                : Optional.empty();
    }

    private static Condition planned(InstallPlan plan) {
        if (plan.isIn(InstallPlanPhase.Failed)) {
            return Condition.of(
                    SubscriptionConditionType.InstallPlanFailed,
                    true,
                    plan.condition(InstallPlanConditionType.Installed)
                            .map(Condition::reason)
                            .orElse(SubscriptionReason.InstallPlanFailed.name()),
                    plan.status().message());
        }
        return Condition.of(
                SubscriptionConditionType.InstallPlanPending,
                true,
                plan.status().phase(),
                plan.status().message());
    }

    /** Waiting for a release that is still on its way up is the normal course of an upgrade. */
    private static Optional<Condition> heldBack(Situation situation) {
        boolean failed =
                situation.installed().filter(csv -> csv.isIn(CsvPhase.Failed)).isPresent();
        List<Note> notes = situation.standing().notes().stream()
                .filter(note -> failed || note.reason() != Note.Reason.AwaitingInstalledRelease)
                .toList();
        Optional<PlanHold> hold = situation.plan().flatMap(PlanHold::of);
        String message = Stream.concat(
                        hold.map(found -> found.message() + ".").stream(),
                        notes.stream().map(Note::message))
                .collect(joining(" "));
        return hold.map(PlanHold::reason)
                .or(() -> notes.stream().findFirst().map(first -> first.reason().name()))
                .map(reason -> Condition.of(SubscriptionConditionType.UpgradeHeldBack, true, reason, message));
    }

    private static List<Condition> deprecated(List<Deprecation> notices) {
        List<Condition> conditions = new ArrayList<>(notices.stream()
                .map(notice -> Condition.of(notice.type(), true, "", notice.message()))
                .toList());
        if (!notices.isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.Deprecated,
                    true,
                    "",
                    notices.stream().map(Deprecation::message).collect(joining("; "))));
        }
        return conditions;
    }

    /** Until upkeep has run, what it said before a restart stands. */
    private static List<Condition> upkeep(Situation situation) {
        if (situation.upkeep().isEmpty()) {
            return situation.subscription().status().conditions().stream()
                    .filter(earlier -> situation.installed().isPresent()
                            && FROM_REPAIR.stream().anyMatch(earlier::hasType))
                    .toList();
        }
        DriftReports.Report report = situation.upkeep().get();
        List<Condition> conditions = new ArrayList<>();
        report.obstacles().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.SelfHealingBlocked,
                        true,
                        first.reason(),
                        "the operator runs on, but not all its objects can be restored: "
                                + Text.list(
                                        report.obstacles().stream()
                                                .map(Finding::message)
                                                .toList(),
                                        3))));
        report.storage().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.StorageMigrationBlocked,
                        true,
                        first.reason(),
                        Text.list(
                                report.storage().stream().map(Finding::message).toList(), 3))));
        if (!report.converted().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.RemovedApisConverted,
                    true,
                    SubscriptionReason.ManifestsConverted,
                    "converted "
                            + Text.list(
                                    report.converted().stream()
                                            .map(Change::object)
                                            .toList(),
                                    5) + "; " + Conversion.CAUTION));
        }
        if (!report.skippedAddOns().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.AddOnsSkipped,
                    true,
                    Finding.Reason.ApiNotServed,
                    "applied once the cluster serves their APIs: " + Text.list(report.skippedAddOns(), 10)));
        }
        return conditions;
    }
}
