package dev.jolm.console.task;

import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.ErrorPages;
import dev.jolm.console.page.StatusColor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;

/** A change that was shown to the user. Confirming runs exactly this change, without recomputing it. */
public final class ConfirmableTask {
    private final String title;
    private final ConsoleLink subject;
    private final Work work;
    private final List<Step> steps = new CopyOnWriteArrayList<>();
    private final Set<Runnable> listeners = new CopyOnWriteArraySet<>();
    private final Map<String, List<TroubleshootingReport>> troubles = new ConcurrentSkipListMap<>();
    private volatile String activity = "";
    private volatile String obstacle = "";
    private volatile Optional<Outcome> outcome = Optional.empty();

    /** Performs the change, and reports progress to its task. */
    public interface Work {
        Outcome run(ConfirmableTask task) throws InterruptedException;
    }

    /** The detail may be empty. */
    public record Step(Instant time, StatusColor tone, String text, String detail) {
        public static Step now(StatusColor statusColor, String text, String detail) {
            return new Step(Instant.now(), statusColor, text, detail);
        }
    }

    /** @param why the troubleshooting reports of the unhealthy operators */
    public record Outcome(StatusColor tone, String headline, String message, List<TroubleshootingReport> why) {}

    /** @param subject the page to link to afterwards */
    public ConfirmableTask(String title, ConsoleLink subject, Work work) {
        this.title = title;
        this.subject = subject;
        this.work = work;
    }

    public String title() {
        return title;
    }

    public ConsoleLink subject() {
        return subject;
    }

    public List<Step> steps() {
        return List.copyOf(steps);
    }

    /** Empty while the task is running. */
    public Optional<Outcome> outcome() {
        return outcome;
    }

    /** The problems that currently block it, which may be transient. */
    public List<TroubleshootingReport> troubles() {
        return troubles.values().stream().flatMap(List::stream).toList();
    }

    /** What it is doing now; may be empty. */
    public String activity() {
        return activity;
    }

    /** What holds up the current activity, with its remedy; may be empty. */
    public String obstacle() {
        return obstacle;
    }

    public void busyWith(String next) {
        if (!next.equals(activity)) {
            activity = next;
            blockedBy("");
        }
    }

    public void blockedBy(String message) {
        obstacle = message;
        listeners.forEach(Runnable::run);
    }

    public void report(Step step) {
        steps.add(step);
        listeners.forEach(Runnable::run);
    }

    /** Replaces the previous reports for this operator. */
    void explain(String operator, List<TroubleshootingReport> why) {
        troubles.put(operator, why);
    }

    Set<Runnable> listeners() {
        return listeners;
    }

    void run() {
        try {
            outcome = Optional.of(work.run(this));
        } catch (RuntimeException e) {
            ErrorPages.View failure = ErrorPages.describe(e);
            outcome = Optional.of(new Outcome(StatusColor.bad, failure.headline(), failure.message(), List.of()));
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
        listeners.forEach(Runnable::run);
    }
}
