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
import dev.jolm.engine.resolve.DeprecationNotice;
import dev.jolm.engine.resolve.HoldBackNote;
import dev.jolm.engine.resolve.ResolutionOutcome;
import dev.jolm.manager.v0.bundle.DriftRepairResults;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the Subscription conditions that are present only while they are true. */
final class SubscriptionConditions {
    /** The conditions that come from drift repair. */
    private static final List<SubscriptionConditionType> FROM_REPAIR = List.of(
            SubscriptionConditionType.SelfHealingBlocked,
            SubscriptionConditionType.AddOnsSkipped,
            SubscriptionConditionType.StorageMigrationBlocked,
            SubscriptionConditionType.RemovedApisConverted);

    private SubscriptionConditions() {}

    static List<Condition> of(SubscriptionSyncResult syncResult) {
        List<Condition> conditions = new ArrayList<>();
        syncResult.blocker().flatMap(SubscriptionConditions::blockerCondition).ifPresent(conditions::add);
        syncResult.plan().map(SubscriptionConditions::planCondition).ifPresent(conditions::add);
        heldBack(syncResult).ifPresent(conditions::add);
        conditions.addAll(deprecated(syncResult.resolved().deprecations()));
        conditions.addAll(driftConditions(syncResult));
        syncResult.subscription().status().conditions().stream()
                .filter(foreign -> EnumNames.parse(SubscriptionConditionType.class, foreign.type())
                                .isEmpty()
                        && !foreign.type().equals(PinStatus.CONDITION))
                .forEach(conditions::add);
        return conditions;
    }

    private static Optional<Condition> blockerCondition(InstallPlanBlocker planBlocker) {
        if (planBlocker instanceof InstallPlanBlocker.Unresolved unresolved) {
            // Tools written for upstream OLM match this prefix.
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

    private static Condition planCondition(InstallPlan plan) {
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

    /** Waiting for a release that is still installing is a normal part of an upgrade, and is not reported. */
    private static Optional<Condition> heldBack(SubscriptionSyncResult syncResult) {
        boolean failed =
                syncResult.installed().filter(csv -> csv.isIn(CsvPhase.Failed)).isPresent();
        List<HoldBackNote> notes = syncResult.resolved().notes().stream()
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

    private static List<Condition> deprecated(List<DeprecationNotice> notices) {
        List<Condition> conditions = new ArrayList<>(notices.stream()
                .map(notice -> Condition.of(notice.type(), true, "", notice.message()))
                .toList());
        if (!notices.isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.Deprecated,
                    true,
                    "",
                    notices.stream().map(DeprecationNotice::message).collect(joining("; "))));
        }
        return conditions;
    }

    /** After a restart, keeps the existing conditions until drift repair has run. */
    private static List<Condition> driftConditions(SubscriptionSyncResult syncResult) {
        if (syncResult.driftReport().isEmpty()) {
            return syncResult.subscription().status().conditions().stream()
                    .filter(earlier -> syncResult.installed().isPresent()
                            && FROM_REPAIR.stream().anyMatch(earlier::hasType))
                    .toList();
        }
        DriftRepairResults.Report report = syncResult.driftReport().get();
        List<Condition> conditions = new ArrayList<>();
        report.obstacles().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.SelfHealingBlocked,
                        true,
                        first.reason(),
                        "the operator is still running, but some of its objects cannot be restored: "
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
                    "these objects will be applied when the cluster serves their APIs: "
                            + DisplayText.list(report.skippedAddOns(), 10)));
        }
        return conditions;
    }
}
