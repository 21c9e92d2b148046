package dev.jolm.manager.v0.plan;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.InstallPlanReason;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.engine.plan.InstallPlanProblem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the next status of an InstallPlan. */
record InstallPlanStatusBuilder(
        InstallPlan plan,
        InstallPlanStepTracker progress,
        @Nullable ObjectReference account,
        Instant now) {

    private static final int FINDINGS_SHOWN = 8;

    /** Only a plan that has not started needs approval. */
    InstallPlan.Status awaitingApproval(List<InstallPlanProblem> findings) {
        return findings.isEmpty()
                ? of(InstallPlanPhase.RequiresApproval, false, List.of())
                : obstructed(InstallPlanPhase.RequiresApproval, false, InstallPlanReason.InstallCheckFailed, findings);
    }

    InstallPlan.Status installing() {
        return of(InstallPlanPhase.Installing, true, List.of());
    }

    /**
     * Does not mark the plan as started: the running release can still use its CRDs, so the plan can still be
     * cancelled.
     */
    InstallPlan.Status migrating(String progress) {
        return of(
                InstallPlanPhase.Installing,
                false,
                List.of(notInstalled(InstallPlanReason.MigratingStorage, progress)));
    }

    InstallPlan.Status complete() {
        return of(
                InstallPlanPhase.Complete,
                true,
                List.of(Condition.of(InstallPlanConditionType.Installed, true, "", "")));
    }

    InstallPlan.Status failed(List<InstallPlanProblem> findings, boolean started) {
        return obstructed(InstallPlanPhase.Failed, started, InstallPlanReason.InstallComponentFailed, findings);
    }

    InstallPlan.Status handMade() {
        return failed(
                List.of(new InstallPlanProblem(
                        InstallPlanProblem.Reason.NoSubscription,
                        plan.describe() + " is not run because it was not created for a Subscription; create a"
                                + " Subscription instead, with spec.startingCSV to choose the release")),
                !plan.status().startTime().isEmpty());
    }

    /** Keeps the phase, except that an approved plan moves from {@code RequiresApproval} to {@code Installing}. */
    InstallPlan.Status held(String message, boolean approved, boolean started) {
        List<Condition> conditions = List.of(notInstalled(InstallPlanReason.InstallCheckFailed, message));
        return approved && plan.isIn(InstallPlanPhase.RequiresApproval)
                ? of(InstallPlanPhase.Installing, started, conditions)
                : of(plan.status().phase(), started, conditions);
    }

    private InstallPlan.Status obstructed(
            InstallPlanPhase phase, boolean started, InstallPlanReason reason, List<InstallPlanProblem> findings) {
        String message = findings.stream()
                        .map(InstallPlanProblem::message)
                        .limit(FINDINGS_SHOWN)
                        .collect(joining(". Also: "))
                + (findings.size() > FINDINGS_SHOWN ? ". And " + (findings.size() - FINDINGS_SHOWN) + " more" : "");
        // Clients read the cause from the first condition or from the last, so both carry it.
        return of(
                phase,
                started,
                List.of(
                        notInstalled(reason, message),
                        Condition.of(
                                InstallPlanConditionType.Obstructed,
                                true,
                                findings.get(0).reason(),
                                (started ? "some steps have run: " : "nothing has been written: ") + message)));
    }

    private static Condition notInstalled(InstallPlanReason reason, String message) {
        return Condition.of(InstallPlanConditionType.Installed, false, reason, message);
    }

    private InstallPlan.Status of(InstallPlanPhase phase, boolean started, List<Condition> conditions) {
        return of(phase.name(), started, conditions);
    }

    private InstallPlan.Status of(String phase, boolean started, List<Condition> conditions) {
        InstallPlan.Status earlier = plan.status();
        String startTime = started && earlier.startTime().isEmpty() ? KubeTimeFormat.format(now) : earlier.startTime();
        String message = conditions.stream().map(Condition::message).findFirst().orElse("");
        return new InstallPlan.Status(
                phase,
                message,
                earlier.catalogSources(),
                progress.steps(),
                earlier.bundleLookups(),
                Condition.stamp(conditions, earlier.conditions(), now),
                account,
                startTime);
    }
}
