package dev.jolm.console.task;

import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.Router;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.PageRefreshEventStreams;
import dev.jolm.console.page.TemplateRenderer;
import java.util.Optional;

/** Confirms a task, and shows its progress. */
public final class TaskProgressPage {
    private final TemplateRenderer templateRenderer;
    private final TaskRegistry taskRegistry;
    private final PageRefreshEventStreams live;

    /** The outcome is read once, so that the whole page agrees on it. */
    public record View(ConsoleLink self, ConfirmableTask task, Optional<ConfirmableTask.Outcome> outcome) {}

    public TaskProgressPage(
            TemplateRenderer templateRenderer, TaskRegistry taskRegistry, PageRefreshEventStreams live) {
        this.templateRenderer = templateRenderer;
        this.taskRegistry = taskRegistry;
        this.live = live;
    }

    public void route(Router router) {
        router.post("/tasks/{id}", this::confirm)
                .get("/tasks/{id}", this::show)
                .get(
                        "/tasks/{id}/events",
                        request -> live.ofListeners(
                                taskRegistry.confirmed(request.variable("id")).listeners()));
    }

    private ConsoleResponse confirm(ConsoleRequest request) {
        taskRegistry.confirm(request.variable("id"));
        return ConsoleResponse.goTo(
                ConsoleLink.to("tasks", request.variable("id")).href());
    }

    private ConsoleResponse show(ConsoleRequest request) {
        ConfirmableTask task = taskRegistry.confirmed(request.variable("id"));
        return templateRenderer.render(
                "task/progress", new View(ConsoleLink.to("tasks", request.variable("id")), task, task.outcome()));
    }
}
