package dev.jolm.console.installed;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.uninstall.UninstallPlan;
import dev.jolm.client.uninstall.UninstallPlanEntry;
import dev.jolm.client.uninstall.UninstallProgressEvent;
import dev.jolm.client.uninstall.UninstallRequest;
import dev.jolm.client.uninstall.UninstallResult;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.FormFields;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.StatusColor;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.console.task.ConfirmableTask;
import dev.jolm.console.task.TaskRegistry;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lists what an uninstall would delete and keep, with a button to confirm it. */
public final class UninstallPage {
    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;
    private final TaskRegistry taskRegistry;

    /** @param confirm empty if the uninstall is blocked */
    public record Review(UninstallPlan uninstall, List<String> lacks, Optional<ConsoleLink> confirm) {}

    public UninstallPage(KubeClient kube, TemplateRenderer templateRenderer, TaskRegistry taskRegistry) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
        this.taskRegistry = taskRegistry;
    }

    public void route(Router router) {
        String page = "/installed/{namespace}/{name}/uninstall";
        router.get(page, request -> templateRenderer.render("installed/uninstall", request.key()))
                .get(page + "/review", this::review);
    }

    private ConsoleResponse review(ConsoleRequest request) {
        ObjectKey name = request.key();
        FormFields form = request.query();
        var uninstallRequest = new UninstallRequest(
                name.namespace(), List.of(name.name()), form.has("operands"), form.has("crds"), form.has("prune"));
        UninstallPlan uninstall = UninstallPlan.prepare(kube, uninstallRequest);
        Set<String> shown = uids(uninstall);
        var task = new ConfirmableTask(
                "Uninstall " + name.name(),
                ConsoleLink.INSTALLED,
                running -> execute(uninstallRequest, shown, running));
        List<String> lacks = UninstallPlan.missingPermissions(new AccessReviewer(kube), name.namespace());
        boolean possible = lacks.isEmpty() && uninstall.refusal().isEmpty();
        return templateRenderer.render(
                "installed/removal",
                new Review(uninstall, lacks, possible ? Optional.of(taskRegistry.offer(task)) : Optional.empty()));
    }

    /** Prepares again, because a review can stay open for minutes while new dependents or custom resources appear. */
    private ConfirmableTask.Outcome execute(UninstallRequest uninstallRequest, Set<String> shown, ConfirmableTask task)
            throws InterruptedException {
        UninstallPlan now = UninstallPlan.prepare(kube, uninstallRequest);
        Optional<String> waitReason = now.refusal()
                .or(() -> now.toDelete().stream()
                        .filter(item -> !shown.contains(item.object().uid()))
                        .findFirst()
                        .map(item -> item.describe()
                                + " would also be deleted, but was not in the review. Review it again."));
        return waitReason.isPresent()
                ? new ConfirmableTask.Outcome(StatusColor.warn, "Nothing was removed", waitReason.get(), List.of())
                : outcome(now, now.execute(TaskRegistry.TIMEOUT, event -> report(task, event)));
    }

    private static Set<String> uids(UninstallPlan uninstall) {
        return uninstall.toDelete().stream().map(item -> item.object().uid()).collect(toSet());
    }

    private static void report(ConfirmableTask task, UninstallProgressEvent event) {
        if (event instanceof UninstallProgressEvent.Waiting waiting) {
            task.busyWith("Waiting for " + waiting.item().describe());
        } else if (event instanceof UninstallProgressEvent.Blocked blocked) {
            task.blockedBy(blocked.message());
        } else if (event instanceof UninstallProgressEvent.Removed removed) {
            List<String> gone =
                    removed.items().stream().map(UninstallPlanEntry::describe).toList();
            task.report(
                    ConfirmableTask.Step.now(StatusColor.good, "Removed " + UntrustedTextFormatter.list(gone, 3), ""));
        }
    }

    private static ConfirmableTask.Outcome outcome(UninstallPlan uninstall, UninstallResult result) {
        return result.ending() == UninstallResult.Ending.Succeeded
                ? new ConfirmableTask.Outcome(
                        StatusColor.good,
                        "Done",
                        "Uninstalled " + UntrustedTextFormatter.list(uninstall.packages(), 10) + ".",
                        List.of())
                : new ConfirmableTask.Outcome(
                        StatusColor.bad, "The uninstall did not finish", result.message(), List.of());
    }
}
