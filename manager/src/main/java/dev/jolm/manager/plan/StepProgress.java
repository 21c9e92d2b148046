package dev.jolm.manager.plan;

import dev.jolm.model.Resource;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.StepStatus;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.plan.Steps;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** How far the steps of a plan have come during one attempt. Several threads may each mark other steps. */
final class StepProgress {
    private final List<InstallPlan.Step> steps;

    StepProgress(InstallPlan plan) {
        this.steps = new CopyOnWriteArrayList<>(plan.status().plan());
    }

    List<InstallPlan.Step> steps() {
        return List.copyOf(steps);
    }

    boolean hasStatus(PlannedRelease planned, Resource object, StepStatus status) {
        return steps.get(indexOf(planned, object)).hasStatus(status);
    }

    boolean isDue(PlannedRelease planned, Resource object) {
        return hasStatus(planned, object, StepStatus.Unknown);
    }

    boolean hasWritten() {
        return steps.stream().anyMatch(step -> !step.hasStatus(StepStatus.Unknown));
    }

    boolean isWaiting() {
        return steps.stream().anyMatch(step -> step.hasStatus(StepStatus.WaitingForApi));
    }

    void mark(PlannedRelease planned, Resource object, StepStatus status) {
        int index = indexOf(planned, object);
        InstallPlan.Step step = steps.get(index);
        steps.set(
                index,
                new InstallPlan.Step(
                        step.resolving(),
                        step.resource(),
                        status.name(),
                        status == StepStatus.NotCreated ? Boolean.TRUE : null));
    }

    /** Only what a plan lists was approved, so nothing else is written. */
    int indexOf(PlannedRelease planned, Resource object) {
        return IntStream.range(0, steps.size())
                .filter(i -> Steps.isFor(steps.get(i), planned.release(), object))
                .findFirst()
                .orElseThrow(() -> new PlanStoppedException(new Finding(
                        Finding.Reason.ObjectRefused,
                        "status.plan has no step for " + object.describe()
                                + "; delete this InstallPlan, and a new one is made")));
    }
}
