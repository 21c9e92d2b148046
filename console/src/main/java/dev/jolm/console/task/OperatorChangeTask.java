package dev.jolm.console.task;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.client.install.ChangeResult;
import dev.jolm.client.install.InstallEvent;
import dev.jolm.client.install.PreparedChange;
import dev.jolm.client.troubleshoot.Troubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.console.page.DisplayNames;
import dev.jolm.console.page.StatusColor;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;

/** Carries out an install, an upgrade, an approval or a rollback, and puts its course into words. */
record OperatorChangeTask(KubeClient kube, PreparedChange change) implements ConfirmableTask.Work {
    @Override
    public ConfirmableTask.Outcome run(ConfirmableTask task) throws InterruptedException {
        return outcome(change.carryOut(TaskRegistry.PATIENCE, event -> report(task, event)));
    }

    /** What a Subscription is working on changes many times a second, so only the latest is shown. */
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

    /** The step itself names the cause, so the change is followed on without this if need be. */
    private List<TroubleshootingReport> why(String subscription) {
        try {
            return new Troubleshooter(kube).explain(change.subscription().namespace(), subscription);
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
                                : "A further step waits for approval",
                        result.message(),
                        List.of());
            case Failed -> new ConfirmableTask.Outcome(StatusColor.bad, "It failed", result.message(), result.why());
            case TimedOut ->
                new ConfirmableTask.Outcome(StatusColor.warn, "It is not done yet", result.message(), result.why());
        };
    }

    private static String running(ChangeResult result) {
        return result.operators().stream()
                .map(operator -> operator.packageName() + " " + operator.version() + " is installed.")
                .collect(joining(" "));
    }
}
