package dev.jolm.manager.subscription;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.jolm.manager.bundle.UpkeepReports;
import dev.jolm.model.Text;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.upgrade.NewerRelease;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.planner.convert.Change;
import dev.jolm.planner.convert.Conversion;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.plan.Finding;
import dev.jolm.resolver.Deprecation;
import dev.jolm.resolver.Note;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The conditions of a Subscription that are there only while they hold. */
final class SubscriptionConditions {
    static final String RESOLUTION_FAILED = "ResolutionFailed";
    static final String UNPACK_FAILED = "BundleUnpackFailed";
    static final String PLAN_MISSING = "InstallPlanMissing";

    static final String CONVERTED = "RemovedApisConverted";
    private static final String UNPACKING = "BundleUnpacking";
    private static final String PLAN_PENDING = "InstallPlanPending";
    private static final String PLAN_FAILED = "InstallPlanFailed";
    private static final String HELD_BACK = NewerRelease.CONDITION;
    private static final String DEPRECATED = "Deprecated";
    private static final String HEALING_BLOCKED = "SelfHealingBlocked";
    private static final String ADD_ONS_SKIPPED = "AddOnsSkipped";
    private static final String MIGRATION_BLOCKED = StorageMigration.CONDITION;
    private static final Set<String> OURS = Stream.concat(
                    Stream.of(
                            CatalogHealth.TYPE,
                            Readiness.TYPE,
                            RESOLUTION_FAILED,
                            UNPACKING,
                            UNPACK_FAILED,
                            PLAN_PENDING,
                            PLAN_FAILED,
                            PLAN_MISSING,
                            HELD_BACK,
                            DEPRECATED,
                            HEALING_BLOCKED,
                            ADD_ONS_SKIPPED,
                            MIGRATION_BLOCKED,
                            CONVERTED),
                    Stream.of(Deprecation.Type.values()).map(Enum::name))
            .collect(toSet());

    private SubscriptionConditions() {}

    static List<Condition> of(Situation situation) {
        List<Condition> conditions = new ArrayList<>();
        situation.obstacle().flatMap(SubscriptionConditions::obstructed).ifPresent(conditions::add);
        situation.plan().map(SubscriptionConditions::planned).ifPresent(conditions::add);
        heldBack(situation).ifPresent(conditions::add);
        conditions.addAll(deprecated(situation.standing().deprecations()));
        conditions.addAll(upkeep(situation));
        situation.subscription().status().conditions().stream()
                .filter(foreign -> !OURS.contains(foreign.type()) && !CourseConditions.TYPES.contains(foreign.type()))
                .forEach(conditions::add);
        return conditions;
    }

    private static Optional<Condition> obstructed(Obstacle obstacle) {
        if (obstacle instanceof Obstacle.Unresolved unresolved) {
            return Optional.of(
                    Condition.of(RESOLUTION_FAILED, true, unresolved.reason().name(), unresolved.message()));
        }
        if (obstacle instanceof Obstacle.Unpacking unpacking) {
            return Optional.of(Condition.of(UNPACKING, true, "UnpackingInProgress", unpacking.message()));
        }
        return obstacle instanceof Obstacle.UnpackFailed failed
                ? Optional.of(Condition.of(UNPACK_FAILED, true, UNPACK_FAILED, failed.message()))
                : Optional.empty();
    }

    private static Condition planned(InstallPlan plan) {
        if (plan.status().phase().equals(InstallPlan.FAILED)) {
            return Condition.of(
                    PLAN_FAILED,
                    true,
                    Condition.find(plan.status().conditions(), "Installed")
                            .map(Condition::reason)
                            .orElse(PLAN_FAILED),
                    plan.status().message());
        }
        return Condition.of(
                PLAN_PENDING, true, plan.status().phase(), plan.status().message());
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
                .map(reason -> Condition.of(HELD_BACK, true, reason, message));
    }

    private static List<Condition> deprecated(List<Deprecation> notices) {
        List<Condition> conditions = new ArrayList<>(notices.stream()
                .map(notice -> Condition.of(notice.type().name(), true, "", notice.message()))
                .toList());
        if (!notices.isEmpty()) {
            conditions.add(Condition.of(
                    DEPRECATED,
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
                            && Set.of(HEALING_BLOCKED, ADD_ONS_SKIPPED, MIGRATION_BLOCKED, CONVERTED)
                                    .contains(earlier.type()))
                    .toList();
        }
        UpkeepReports.Report report = situation.upkeep().get();
        List<Condition> conditions = new ArrayList<>();
        report.obstacles().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        HEALING_BLOCKED,
                        true,
                        first.reason().name(),
                        "the operator runs on, but not all its objects can be restored: "
                                + Text.list(
                                        report.obstacles().stream()
                                                .map(Finding::message)
                                                .toList(),
                                        3))));
        report.storage().stream()
                .findFirst()
                .ifPresent(first -> conditions.add(Condition.of(
                        MIGRATION_BLOCKED,
                        true,
                        first.reason().name(),
                        Text.list(
                                report.storage().stream().map(Finding::message).toList(), 3))));
        if (!report.converted().isEmpty()) {
            conditions.add(Condition.of(
                    CONVERTED,
                    true,
                    "ManifestsConverted",
                    "converted "
                            + Text.list(
                                    report.converted().stream()
                                            .map(Change::object)
                                            .toList(),
                                    5) + "; " + Conversion.CAUTION));
        }
        if (!report.skippedAddOns().isEmpty()) {
            conditions.add(Condition.of(
                    ADD_ONS_SKIPPED,
                    true,
                    Finding.Reason.ApiNotServed.name(),
                    "applied once the cluster serves their APIs: " + Text.list(report.skippedAddOns(), 10)));
        }
        return conditions;
    }
}
