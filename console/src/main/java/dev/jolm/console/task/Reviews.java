package dev.jolm.console.task;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.install.PreparedChange;
import dev.jolm.admin.rights.Rights;
import dev.jolm.console.http.Response;
import dev.jolm.console.page.Link;
import dev.jolm.console.page.Pages;
import dev.jolm.console.page.Tone;
import dev.jolm.console.page.Words;
import dev.jolm.kube.Kube;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.yaml.YamlWriter;
import dev.jolm.planner.permission.Permission;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows what an install, an upgrade, an approval or a rollback would do, above the button that does it. */
public final class Reviews {
    private static final int MOST_DIFF_LINES = 2000;

    private final Kube kube;
    private final Pages pages;
    private final Tasks tasks;

    /**
     * @param lacks the rights that the user is missing for it
     * @param cannotApprove why the user may not approve the plans that it leads to, which then wait for someone who may
     * @param confirm none if it cannot go ahead
     */
    public record View(
            String verb,
            PreparedChange change,
            List<String> lacks,
            Optional<String> cannotApprove,
            Optional<Link> confirm) {
        public List<String> approvals() {
            return change.isRefused() || cannotApprove.isPresent() ? List.of() : change.approvals();
        }

        public String button() {
            return approvals().isEmpty() ? verb : verb + " and approve";
        }

        public String manifests() {
            return change.manifests().stream().map(YamlWriter::write).collect(joining("---\n"));
        }

        public String summary() {
            List<Permission> gained = change.preview().permissions().gained();
            long dangerous = gained.stream().filter(Permission::isDangerous).count();
            return change.destination()
                            .map(last -> last.packageName() + " " + last.version())
                            .orElse(change.packageName())
                    + " in namespace " + change.subscription().namespace() + ", with "
                    + (gained.isEmpty() ? "no new permissions" : Words.count(gained.size(), "new permission"))
                    + (dangerous == 0 ? "" : " (" + dangerous + " dangerous)");
        }
    }

    /** One line of a diff. */
    public record DiffLine(Tone tone, String text) {}

    public Reviews(Kube kube, Pages pages, Tasks tasks) {
        this.kube = kube;
        this.pages = pages;
        this.tasks = tasks;
    }

    public static List<DiffLine> lines(String diff) {
        long hidden = diff.lines().count() - MOST_DIFF_LINES;
        return Stream.concat(
                        diff.lines().limit(MOST_DIFF_LINES).map(line -> new DiffLine(tone(line), line)),
                        Stream.of(new DiffLine(Tone.busy, "… and " + hidden + " more lines"))
                                .filter(any -> hidden > 0))
                .toList();
    }

    public Response show(String verb, PreparedChange change, List<String> lacks) {
        var task = new Task(
                verb + " " + change.packageName(),
                Link.toOperator(change.subscription()),
                new ChangeWork(kube, change));
        boolean possible = lacks.isEmpty() && !change.isRefused() && !change.changesNothing();
        Optional<String> cannotApprove = change.approvals().isEmpty()
                ? Optional.empty()
                : new Rights(kube)
                        .lack("patch", InstallPlan.TYPE, change.subscription().namespace());
        return pages.render(
                "task/review",
                new View(
                        verb,
                        change,
                        lacks,
                        cannotApprove,
                        possible ? Optional.of(tasks.offer(task)) : Optional.empty()));
    }

    private static Tone tone(String diffLine) {
        return diffLine.startsWith("+")
                ? Tone.good
                : diffLine.startsWith("-") ? Tone.bad : diffLine.startsWith("@@") ? Tone.busy : Tone.plain;
    }
}
