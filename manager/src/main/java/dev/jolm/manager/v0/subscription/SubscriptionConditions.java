package dev.jolm.manager.v0.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.DisplayText;
import dev.jolm.api.EnumNames;
import dev.jolm.api.upgrade.PinStatus;
import dev.jolm.api.upgrade.PlanHold;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.resolve.Deprecation;
import dev.jolm.engine.resolve.HoldBackNote;
import dev.jolm.engine.resolve.ResolutionOutcome;
import dev.jolm.manager.v0.bundle.DriftReports;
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

    static List<Condition> of(SubscriptionSyncResult syncResult) {
        List<Condition> conditions = new ArrayList<>();
        syncResult.obstacle().flatMap(SubscriptionConditions::obstructed).ifPresent(conditions::add);
        syncResult.plan().map(SubscriptionConditions::planned).ifPresent(conditions::add);
        heldBack(syncResult).ifPresent(conditions::add);
        conditions.addAll(deprecated(syncResult.standing().deprecations()));
        conditions.addAll(upkeep(syncResult));
        syncResult.subscription().status().conditions().stream()
                .filter(foreign -> EnumNames.parse(SubscriptionConditionType.class, foreign.type())
                                .isEmpty()
                        && !foreign.type().equals(PinStatus.CONDITION))
                .forEach(conditions::add);
        return conditions;
    }

    private static Optional<Condition> obstructed(InstallPlanBlocker planBlocker) {
        if (planBlocker instanceof InstallPlanBlocker.Unresolved unresolved) {
            // Tools that were written for upstream OLM look for this prefix.
            String prefix = unresolved.reason() == ResolutionOutcome.Reason.ConstraintsNotSatisfiable
                    ? "constraints not satisfiable: "
                    : "";
            return Optional.of(Condition.of(
                    SubscriptionConditionType.ResolutionFailed,
                    true,
                    unresolved.reason(),
                    prefix + unresolved.message()));
        }
        if (planBlocker instanceof InstallPlanBlocker.Unpacking unpacking) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.BundleUnpacking,
                    true,
                    SubscriptionReason.UnpackingInProgress,
                    unpacking.message()));
        }
        return planBlocker instanceof InstallPlanBlocker.UnpackFailed failed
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
    private static Optional<Condition> heldBack(SubscriptionSyncResult syncResult) {
        boolean failed =
                syncResult.installed().filter(csv -> csv.isIn(CsvPhase.Failed)).isPresent();
        List<HoldBackNote> notes = syncResult.standing().notes().stream()
                .filter(note -> failed || note.reason() != HoldBackNote.Reason.AwaitingInstalledRelease)
                .toList();
        Optional<PlanHold> hold = syncResult.plan().flatMap(PlanHold::of);
        String message = Stream.concat(
                        hold.map(found -> found.message() + ".").stream(),
                        notes.stream().map(HoldBackNote::message))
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
    private static List<Condition> upkeep(SubscriptionSyncResult syncResult) {
        if (syncResult.upkeep().isEmpty()) {
            return syncResult.subscription().status().conditions().stream()
                    .filter(earlier -> syncResult.installed().isPresent()
                            && FROM_REPAIR.stream().anyMatch(earlier::hasType))
                    .toList();
        }
        DriftReports.Report report = syncResult.upkeep().get();
        List<Condition> conditions = new ArrayList<>();
        report.obstacles().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.SelfHealingBlocked,
                        true,
                        first.reason(),
                        "the operator runs on, but not all its objects can be restored: "
                                + DisplayText.list(
                                        report.obstacles().stream()
                                                .map(PlanFinding::message)
                                                .toList(),
                                        3))));
        report.storage().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.StorageMigrationBlocked,
                        true,
                        first.reason(),
                        DisplayText.list(
                                report.storage().stream()
                                        .map(PlanFinding::message)
                                        .toList(),
                                3))));
        if (!report.converted().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.RemovedApisConverted,
                    true,
                    SubscriptionReason.ManifestsConverted,
                    "converted "
                            + DisplayText.list(
                                    report.converted().stream()
                                            .map(ConversionNote::object)
                                            .toList(),
                                    5) + "; " + ConvertedBundle.CAUTION));
        }
        if (!report.skippedAddOns().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.AddOnsSkipped,
                    true,
                    PlanFinding.Reason.ApiNotServed,
                    "applied once the cluster serves their APIs: " + DisplayText.list(report.skippedAddOns(), 10)));
        }
        return conditions;
    }
}
