package dev.jolm.manager.v0.subscription;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.StatusEnumParser;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ObservedAnnotations;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.upgrade.VersionPinStatus;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.resolve.DeprecationNotice;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the Subscription conditions that are present only while they are true. */
final class SubscriptionConditionBuilder {
    /** The conditions that come from drift repair. */
    private static final List<SubscriptionConditionType> FROM_REPAIR = List.of(
            SubscriptionConditionType.SelfHealingBlocked,
            SubscriptionConditionType.SignatureVerified,
            SubscriptionConditionType.AddOnsSkipped,
            SubscriptionConditionType.StorageMigrationBlocked,
            SubscriptionConditionType.RemovedApisConverted);

    private SubscriptionConditionBuilder() {}

    static List<Condition> of(SubscriptionStatusInputs syncResult) {
        List<Condition> conditions = new ArrayList<>();
        syncResult
                .blocker()
                .flatMap(SubscriptionConditionBuilder::blockerCondition)
                .ifPresent(conditions::add);
        syncResult.plan().map(SubscriptionConditionBuilder::planCondition).ifPresent(conditions::add);
        heldBack(syncResult).ifPresent(conditions::add);
        SkippedRelease.condition(syncResult.skipped()).ifPresent(conditions::add);
        conditions.addAll(deprecated(syncResult.resolved().deprecations()));
        conditions.addAll(driftConditions(syncResult));
        syncResult.subscription().status().conditions().stream()
                .filter(foreign -> StatusEnumParser.parse(SubscriptionConditionType.class, foreign.type())
                                .isEmpty()
                        && !foreign.type().equals(VersionPinStatus.CONDITION)
                        && !ObservedAnnotations.KEYS.contains(foreign.type()))
                .forEach(conditions::add);
        conditions.addAll(ObservedAnnotations.conditions(syncResult.subscription()));
        return conditions;
    }

    private static Optional<Condition> blockerCondition(MissingInstallPlanCause planBlocker) {
        if (planBlocker instanceof MissingInstallPlanCause.Unresolved unresolved) {
            // Tools written for upstream OLM match this prefix.
            String prefix = unresolved.reason() == GroupResolutionOutcome.Reason.ConstraintsNotSatisfiable
                    ? "constraints not satisfiable: "
                    : "";
            return Optional.of(Condition.of(
                    SubscriptionConditionType.ResolutionFailed,
                    true,
                    unresolved.reason(),
                    prefix + unresolved.message()));
        }
        if (planBlocker instanceof MissingInstallPlanCause.Unpacking unpacking) {
            return Optional.of(Condition.of(
                    SubscriptionConditionType.BundleUnpacking,
                    true,
                    SubscriptionReason.UnpackingInProgress,
                    unpacking.message()));
        }
        return planBlocker instanceof MissingInstallPlanCause.UnpackFailed failed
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
    private static Optional<Condition> heldBack(SubscriptionStatusInputs syncResult) {
        boolean failed =
                syncResult.installed().filter(csv -> csv.isIn(CsvPhase.Failed)).isPresent();
        List<UpgradeHeldBackNote> notes = syncResult.resolved().notes().stream()
                .filter(note -> failed || note.reason() != UpgradeHeldBackNote.Reason.AwaitingInstalledRelease)
                .toList();
        Optional<InstallPlanApprovalHold> hold = syncResult.plan().flatMap(InstallPlanApprovalHold::of);
        String message = Stream.concat(
                        hold.map(found -> found.message() + ".").stream(),
                        notes.stream().map(UpgradeHeldBackNote::message))
                .collect(joining(" "));
        return hold.map(InstallPlanApprovalHold::reason)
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
    private static List<Condition> driftConditions(SubscriptionStatusInputs syncResult) {
        if (syncResult.driftReport().isEmpty()) {
            return syncResult.subscription().status().conditions().stream()
                    .filter(earlier -> syncResult.installed().isPresent()
                            && FROM_REPAIR.stream().anyMatch(earlier::hasType))
                    .toList();
        }
        DriftRepairResultStore.Report report = syncResult.driftReport().get();
        List<Condition> conditions = new ArrayList<>();
        report.obstacles().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.SelfHealingBlocked,
                        true,
                        first.reason(),
                        "the operator is still running, but some of its objects cannot be restored: "
                                + UntrustedTextFormatter.list(
                                        report.obstacles().stream()
                                                .map(InstallPlanProblem::message)
                                                .toList(),
                                        3))));
        report.storage().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        SubscriptionConditionType.StorageMigrationBlocked,
                        true,
                        first.reason(),
                        UntrustedTextFormatter.list(
                                report.storage().stream()
                                        .map(InstallPlanProblem::message)
                                        .toList(),
                                3))));
        report.signature()
                .ifPresent(check -> conditions.add(Condition.of(
                        SubscriptionConditionType.SignatureVerified,
                        check.verified(),
                        check.verified() ? SubscriptionReason.Signed : SubscriptionReason.UnsignedAllowed,
                        check.message())));
        if (!report.converted().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.RemovedApisConverted,
                    true,
                    SubscriptionReason.ManifestsConverted,
                    "converted "
                            + UntrustedTextFormatter.list(
                                    report.converted().stream()
                                            .map(ConversionNote::object)
                                            .toList(),
                                    5)
                            + "; " + ConvertedBundle.CAUTION));
        }
        if (!report.skippedAddOns().isEmpty()) {
            conditions.add(Condition.of(
                    SubscriptionConditionType.AddOnsSkipped,
                    true,
                    InstallPlanProblem.Reason.ApiNotServed,
                    "these objects will be applied when the cluster serves their APIs: "
                            + UntrustedTextFormatter.list(report.skippedAddOns(), 10)));
        }
        return conditions;
    }
}
