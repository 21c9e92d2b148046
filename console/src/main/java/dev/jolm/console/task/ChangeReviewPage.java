package dev.jolm.console.task;

import dev.jolm.api.v0.InstallPlan;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.DisplayTextFormatter;
import dev.jolm.console.page.StatusColor;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Previews an install, upgrade, approval or rollback, with a button to confirm it. */
public final class ChangeReviewPage {
    private static final int MAX_DIFF_LINES = 2000;

    private final KubeClient kube;
    private final TemplateRenderer templateRenderer;
    private final TaskRegistry taskRegistry;

    /**
     * @param lacks the permissions that the user is missing
     * @param cannotApprove why the user cannot approve the resulting InstallPlans, which then wait for someone who can
     * @param confirm empty if the change is blocked
     */
    public record View(
            String verb,
            PreparedOperatorChange change,
            List<String> lacks,
            Optional<String> cannotApprove,
            Optional<ConsoleLink> confirm) {
        public List<String> approvals() {
            return change.isRefused() || cannotApprove.isPresent() ? List.of() : change.approvals();
        }

        public String button() {
            return approvals().isEmpty() ? verb : verb + " and approve";
        }

        /** Whether committing the manifests does what the button does. No annotation can approve the loss of values. */
        public boolean hasYaml() {
            return !change.isRefused()
                    && (change.approvalAnnotation().isPresent()
                            || (!change.edits().isEmpty() && !change.approvesDirectly()));
        }

        public String summary() {
            List<PermissionSummaryLine> gained = change.preview().permissions().gained();
            long dangerous =
                    gained.stream().filter(PermissionSummaryLine::isDangerous).count();
            return change.destination()
                            .map(last -> last.packageName() + " " + last.version())
                            .orElse(change.packageName())
                    + " in namespace " + change.subscription().namespace() + ", with "
                    + (gained.isEmpty()
                            ? "no new permissions"
                            : DisplayTextFormatter.count(gained.size(), "new permission"))
                    + (dangerous == 0 ? "" : " (" + dangerous + " dangerous)");
        }
    }

    /** One line of a diff. */
    public record DiffLine(StatusColor tone, String text) {}

    public ChangeReviewPage(KubeClient kube, TemplateRenderer templateRenderer, TaskRegistry taskRegistry) {
        this.kube = kube;
        this.templateRenderer = templateRenderer;
        this.taskRegistry = taskRegistry;
    }

    public static List<DiffLine> lines(String diff) {
        long hidden = diff.lines().count() - MAX_DIFF_LINES;
        return Stream.concat(
                        diff.lines().limit(MAX_DIFF_LINES).map(line -> new DiffLine(tone(line), line)),
                        Stream.of(new DiffLine(StatusColor.busy, "… and " + hidden + " more lines"))
                                .filter(any -> hidden > 0))
                .toList();
    }

    public ConsoleResponse show(String verb, PreparedOperatorChange change, List<String> lacks) {
        var task = new ConfirmableTask(
                verb + " " + change.packageName(),
                ConsoleLink.toOperator(change.subscription()),
                new OperatorChangeTask(kube, change));
        boolean possible = lacks.isEmpty() && !change.isRefused() && !change.changesNothing();
        Optional<String> cannotApprove = change.approvals().isEmpty()
                ? Optional.empty()
                : new AccessReviewer(kube)
                        .missingPermission(
                                "patch", InstallPlan.TYPE, change.subscription().namespace());
        return templateRenderer.render(
                "task/review",
                new View(
                        verb,
                        change,
                        lacks,
                        cannotApprove,
                        possible ? Optional.of(taskRegistry.offer(task)) : Optional.empty()));
    }

    private static StatusColor tone(String diffLine) {
        return diffLine.startsWith("+")
                ? StatusColor.good
                : diffLine.startsWith("-")
                        ? StatusColor.bad
                        : diffLine.startsWith("@@") ? StatusColor.busy : StatusColor.plain;
    }
}
