package dev.jolm.cli.local;

import dev.jolm.admin.install.InstallEvent;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.Text;
import dev.jolm.planner.health.OperatorHealth.Readiness;
import java.util.Locale;

/** Tells the steps of a run on stderr, each with the time since the start. */
public final class Timeline {
    private final Terminal terminal;
    private final long start = System.nanoTime();

    public Timeline(Terminal terminal) {
        this.terminal = terminal;
    }

    public void step(String text) {
        terminal.note(
                Style.FAINT,
                String.format(Locale.ROOT, "%5.1fs", (System.nanoTime() - start) / 1e9),
                " " + Text.oneLine(text));
    }

    public void show(InstallEvent event, Progress progress) {
        if (event instanceof InstallEvent.Edited edited) {
            step("Done: " + edited.description());
        } else if (event instanceof InstallEvent.PlanChanged plan) {
            step("InstallPlan " + plan.name() + " (" + String.join(", ", plan.releases()) + "): " + plan.phase());
        } else if (event instanceof InstallEvent.ReleaseChanged release) {
            step("ClusterServiceVersion " + release.name() + ": " + release.phase());
        } else if (event instanceof InstallEvent.SubscriptionChanged subscription
                && subscription.readiness() != Readiness.READY) {
            progress.update(subscription.reason() + ": " + subscription.message());
            if (subscription.readiness() == Readiness.TRANSIENT_FAILURE) {
                step(subscription.reason() + ", which may pass: " + subscription.message());
            }
        }
    }
}
