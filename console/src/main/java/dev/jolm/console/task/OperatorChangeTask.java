package dev.jolm.console.task;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.client.install.InstallProgressEvent;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.console.page.DisplayTextFormatter;
import dev.jolm.console.page.StatusColor;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;

/** Executes an install, upgrade, approval or rollback, and reports its progress. */
record OperatorChangeTask(KubeClient kube, PreparedOperatorChange change) implements ConfirmableTask.Work {
    @Override
    public ConfirmableTask.Outcome run(ConfirmableTask task) throws InterruptedException {
        return outcome(change.execute(TaskRegistry.TIMEOUT, event -> report(task, event)));
    }

    /** A Subscription's progress changes many times per second, so only the latest is shown. */
    private void report(ConfirmableTask task, InstallProgressEvent event) {
        if (event instanceof InstallProgressEvent.SubscriptionChanged changed) {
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

    private static ConfirmableTask.Step step(InstallProgressEvent event) {
        if (event instanceof InstallProgressEvent.SubscriptionChanged changed) {
            return step(
                    tone(changed.readiness()), "Subscription " + changed.name(), changed.reason(), changed.message());
        }
        if (event instanceof InstallProgressEvent.PlanChanged plan) {
            return step(
                    StatusColor.of(plan.phase()),
                    "InstallPlan " + plan.name(),
                    plan.phase(),
                    UntrustedTextFormatter.list(plan.releases(), 5));
        }
        if (event instanceof InstallProgressEvent.ReleaseChanged release) {
            return step(StatusColor.of(release.phase()), release.name(), release.phase(), "");
        }
        return ConfirmableTask.Step.now(
                StatusColor.good,
                DisplayTextFormatter.sentence(((InstallProgressEvent.Edited) event).description()),
                "");
    }

    private static ConfirmableTask.Step step(StatusColor statusColor, String subject, String state, String detail) {
        return ConfirmableTask.Step.now(statusColor, subject + ": " + DisplayTextFormatter.spaced(state), detail);
    }

    private static StatusColor tone(Readiness readiness) {
        return switch (readiness) {
            case READY -> StatusColor.good;
            case IN_PROGRESS -> StatusColor.busy;
            case NEEDS_APPROVAL -> StatusColor.warn;
            case TRANSIENT_FAILURE, FAILED -> StatusColor.bad;
        };
    }

    private static ConfirmableTask.Outcome outcome(OperatorChangeResult result) {
        return switch (result.ending()) {
            case Succeeded -> new ConfirmableTask.Outcome(StatusColor.good, "Done", running(result), List.of());
            case RequiresApproval ->
                new ConfirmableTask.Outcome(
                        StatusColor.warn,
                        result.reason().equals(OperatorChangeResult.CHANGED_SINCE_REVIEW)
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

    private static String running(OperatorChangeResult result) {
        return result.operators().stream()
                .map(operator -> operator.packageName() + " " + operator.version() + " is installed.")
                .collect(joining(" "));
    }
}
