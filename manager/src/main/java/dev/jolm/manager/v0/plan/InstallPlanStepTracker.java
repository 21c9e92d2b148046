package dev.jolm.manager.v0.plan;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.RenderedRelease;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** The status of an InstallPlan's steps during one attempt. Threads can mark different steps concurrently. */
final class InstallPlanStepTracker {
    private final List<InstallPlan.Step> steps;

    InstallPlanStepTracker(InstallPlan plan) {
        this.steps = new CopyOnWriteArrayList<>(plan.status().plan());
    }

    List<InstallPlan.Step> steps() {
        return List.copyOf(steps);
    }

    boolean hasStatus(RenderedRelease planned, Resource object, StepStatus status) {
        return steps.get(indexOf(planned, object)).hasStatus(status);
    }

    boolean isDue(RenderedRelease planned, Resource object) {
        return hasStatus(planned, object, StepStatus.Unknown);
    }

    boolean hasWritten() {
        return steps.stream().anyMatch(step -> !step.hasStatus(StepStatus.Unknown));
    }

    boolean isWaiting() {
        return steps.stream().anyMatch(step -> step.hasStatus(StepStatus.WaitingForApi));
    }

    void mark(RenderedRelease planned, Resource object, StepStatus status) {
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

    /** Fails for an object that the plan does not list, because only listed objects were approved. */
    int indexOf(RenderedRelease planned, Resource object) {
        return IntStream.range(0, steps.size())
                .filter(i -> InstallPlanStepConverter.isFor(steps.get(i), planned.release(), object))
                .findFirst()
                .orElseThrow(() -> new InstallPlanStoppedException(new InstallPlanProblem(
                        InstallPlanProblem.Reason.ObjectRefused,
                        "status.plan has no step for " + object.describe()
                                + "; delete this InstallPlan so that a new one is created")));
    }
}
