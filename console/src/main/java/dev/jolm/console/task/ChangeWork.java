package dev.jolm.console.task;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.install.ChangeResult;
import dev.jolm.admin.install.InstallEvent;
import dev.jolm.admin.install.PreparedChange;
import dev.jolm.admin.why.Explanation;
import dev.jolm.admin.why.Why;
import dev.jolm.console.page.Tone;
import dev.jolm.console.page.Words;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Text;
import dev.jolm.planner.health.OperatorHealth.Readiness;
import java.util.List;

/** Carries out an install, an upgrade, an approval or a rollback, and puts its course into words. */
record ChangeWork(Kube kube, PreparedChange change) implements Task.Work {
    @Override
    public Task.Outcome run(Task task) throws InterruptedException {
        return outcome(change.carryOut(Tasks.PATIENCE, event -> report(task, event)));
    }

    /** What a Subscription is working on changes many times a second, so only the latest is shown. */
    private void report(Task task, InstallEvent event) {
        if (event instanceof InstallEvent.SubscriptionChanged changed) {
            task.explain(
                    changed.name(),
                    changed.readiness() == Readiness.TRANSIENT_FAILURE ? why(changed.name()) : List.of());
            if (changed.readiness() == Readiness.IN_PROGRESS) {
                task.busyWith(changed.message());
                return;
            }
        }
        task.report(step(event));
    }

    /** The step itself names the cause, so the change is followed on without this if need be. */
    private List<Explanation> why(String subscription) {
        try {
            return new Why(kube).explain(change.subscription().namespace(), subscription);
        } catch (InputException | ApiException goneOrUnreachable) {
            return List.of();
        }
    }

    private static Task.Step step(InstallEvent event) {
        if (event instanceof InstallEvent.SubscriptionChanged changed) {
            return step(
                    tone(changed.readiness()), "Subscription " + changed.name(), changed.reason(), changed.message());
        }
        if (event instanceof InstallEvent.PlanChanged plan) {
            return step(
                    Tone.of(plan.phase()), "InstallPlan " + plan.name(), plan.phase(), Text.list(plan.releases(), 5));
        }
        if (event instanceof InstallEvent.ReleaseChanged release) {
            return step(Tone.of(release.phase()), release.name(), release.phase(), "");
        }
        return Task.Step.now(Tone.good, Words.sentence(((InstallEvent.Edited) event).description()), "");
    }

    private static Task.Step step(Tone tone, String subject, String state, String detail) {
        return Task.Step.now(tone, subject + ": " + Words.spaced(state), detail);
    }

    private static Tone tone(Readiness readiness) {
        return switch (readiness) {
            case READY -> Tone.good;
            case IN_PROGRESS -> Tone.busy;
            case NEEDS_APPROVAL -> Tone.warn;
            case TRANSIENT_FAILURE, FAILED -> Tone.bad;
        };
    }

    private static Task.Outcome outcome(ChangeResult result) {
        return switch (result.ending()) {
            case Succeeded -> new Task.Outcome(Tone.good, "Done", running(result), List.of());
            case RequiresApproval ->
                new Task.Outcome(
                        Tone.warn,
                        result.reason().equals(ChangeResult.CHANGED_SINCE_REVIEW)
                                ? "It has changed since your review"
                                : "A further step waits for approval",
                        result.message(),
                        List.of());
            case Failed -> new Task.Outcome(Tone.bad, "It failed", result.message(), result.why());
            case TimedOut -> new Task.Outcome(Tone.warn, "It is not done yet", result.message(), result.why());
        };
    }

    private static String running(ChangeResult result) {
        return result.operators().stream()
                .map(operator -> operator.packageName() + " " + operator.version() + " is installed.")
                .collect(joining(" "));
    }
}
