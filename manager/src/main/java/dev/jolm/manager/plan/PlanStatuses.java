package dev.jolm.manager.plan;

import static java.util.stream.Collectors.joining;

import dev.jolm.model.Times;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.ObjectReference;
import dev.jolm.planner.plan.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statuses that a plan can get next. */
record PlanStatuses(
        InstallPlan plan, Progress progress, @Nullable ObjectReference account, Instant now) {
    private static final String INSTALLED = "Installed";
    private static final int FINDINGS_SHOWN = 8;

    /** Only what has not started needs approval. */
    InstallPlan.Status awaitingApproval(List<Finding> findings) {
        return findings.isEmpty()
                ? of(InstallPlan.REQUIRES_APPROVAL, false, List.of())
                : obstructed(InstallPlan.REQUIRES_APPROVAL, false, "InstallCheckFailed", findings);
    }

    InstallPlan.Status installing() {
        return of(InstallPlan.INSTALLING, true, List.of());
    }

    /** The running release can use its CRDs throughout, so the plan may still be withdrawn. */
    InstallPlan.Status migrating(String progress) {
        return of(InstallPlan.INSTALLING, false, List.of(Condition.of(INSTALLED, false, "MigratingStorage", progress)));
    }

    InstallPlan.Status complete() {
        return of(InstallPlan.COMPLETE, true, List.of(Condition.of(INSTALLED, true, "", "")));
    }

    InstallPlan.Status failed(List<Finding> findings, boolean started) {
        return obstructed(InstallPlan.FAILED, started, "InstallComponentFailed", findings);
    }

    /** The phase stays as it is, but that an approved plan no longer asks for approval. */
    InstallPlan.Status held(String message, boolean approved, boolean started) {
        String phase = approved && plan.status().phase().equals(InstallPlan.REQUIRES_APPROVAL)
                ? InstallPlan.INSTALLING
                : plan.status().phase();
        return of(phase, started, List.of(Condition.of(INSTALLED, false, "InstallCheckFailed", message)));
    }

    private InstallPlan.Status obstructed(String phase, boolean started, String reason, List<Finding> findings) {
        String message = findings.stream()
                        .map(Finding::message)
                        .distinct()
                        .limit(FINDINGS_SHOWN)
                        .collect(joining(". Also: "))
                + (findings.size() > FINDINGS_SHOWN ? ". And " + (findings.size() - FINDINGS_SHOWN) + " more" : "");
        return of(
                phase,
                started,
                List.of(
                        Condition.of(INSTALLED, false, reason, message),
                        Condition.of(
                                Finding.CONDITION,
                                true,
                                findings.get(0).reason().name(),
                                started ? "some steps have run" : "nothing has been written")));
    }

    private InstallPlan.Status of(String phase, boolean started, List<Condition> conditions) {
        InstallPlan.Status earlier = plan.status();
        String startTime = started && earlier.startTime().isEmpty() ? Times.format(now) : earlier.startTime();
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
