package dev.jolm.console.task;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.client.install.ChangeResult;
import dev.jolm.client.install.InstallEvent;
import dev.jolm.client.install.PreparedChange;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.console.page.DisplayNames;
import dev.jolm.console.page.StatusColor;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;

/** Executes an install, upgrade, approval or rollback, and reports its progress. */
record OperatorChangeTask(KubeClient kube, PreparedChange change) implements ConfirmableTask.Work {
    @Override
    public ConfirmableTask.Outcome run(ConfirmableTask task) throws InterruptedException {
        return outcome(change.execute(TaskRegistry.TIMEOUT, event -> report(task, event)));
    }

    /** A Subscription's progress changes many times per second, so only the latest is shown. */
    private void report(ConfirmableTask task, InstallEvent event) {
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

    /** Best effort: the step already names the cause, so a failure here does not stop the task. */
    private List<TroubleshootingReport> why(String subscription) {
        try {
            return new OperatorTroubleshooter(kube)
                    .explain(change.subscription().namespace(), subscription);
        } catch (InputException | ApiException goneOrUnreachable) {
            return List.of();
        }
    }

    private static ConfirmableTask.Step step(InstallEvent event) {
        if (event instanceof InstallEvent.SubscriptionChanged changed) {
            return step(
                    tone(changed.readiness()), "Subscription " + changed.name(), changed.reason(), changed.message());
        }
        if (event instanceof InstallEvent.PlanChanged plan) {
            return step(
                    StatusColor.of(plan.phase()),
                    "InstallPlan " + plan.name(),
                    plan.phase(),
                    DisplayText.list(plan.releases(), 5));
        }
        if (event instanceof InstallEvent.ReleaseChanged release) {
            return step(StatusColor.of(release.phase()), release.name(), release.phase(), "");
        }
        return ConfirmableTask.Step.now(
                StatusColor.good, DisplayNames.sentence(((InstallEvent.Edited) event).description()), "");
    }

    private static ConfirmableTask.Step step(StatusColor statusColor, String subject, String state, String detail) {
        return ConfirmableTask.Step.now(statusColor, subject + ": " + DisplayNames.spaced(state), detail);
    }

    private static StatusColor tone(Readiness readiness) {
        return switch (readiness) {
            case READY -> StatusColor.good;
            case IN_PROGRESS -> StatusColor.busy;
            case NEEDS_APPROVAL -> StatusColor.warn;
            case TRANSIENT_FAILURE, FAILED -> StatusColor.bad;
        };
    }

    private static ConfirmableTask.Outcome outcome(ChangeResult result) {
        return switch (result.ending()) {
            case Succeeded -> new ConfirmableTask.Outcome(StatusColor.good, "Done", running(result), List.of());
            case RequiresApproval ->
                new ConfirmableTask.Outcome(
                        StatusColor.warn,
                        result.reason().equals(ChangeResult.CHANGED_SINCE_REVIEW)
                                ? "It has changed since your review"
                                : "Another step is waiting for approval",
                        result.message(),
                        List.of());
            case Failed ->
                new ConfirmableTask.Outcome(StatusColor.bad, "The change failed", result.message(), result.why());
            case TimedOut ->
                new ConfirmableTask.Outcome(
                        StatusColor.warn, "The change has not finished yet", result.message(), result.why());
        };
    }

    private static String running(ChangeResult result) {
        return result.operators().stream()
                .map(operator -> operator.packageName() + " " + operator.version() + " is installed.")
                .collect(joining(" "));
    }
}
