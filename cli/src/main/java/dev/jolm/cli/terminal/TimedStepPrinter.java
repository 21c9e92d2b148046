package dev.jolm.cli.terminal;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.client.install.InstallProgressEvent;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import java.util.Locale;

/** Prints the steps of a run on stderr, each with the elapsed time. */
public final class TimedStepPrinter {
    private final Terminal terminal;
    private final long start = System.nanoTime();

    public TimedStepPrinter(Terminal terminal) {
        this.terminal = terminal;
    }

    public void step(String text) {
        terminal.note(
                TextStyle.FAINT,
                String.format(Locale.ROOT, "%5.1fs", (System.nanoTime() - start) / 1e9),
                " " + UntrustedTextFormatter.oneLine(text));
    }

    public void show(InstallProgressEvent event, ProgressIndicator progress) {
        if (event instanceof InstallProgressEvent.Edited edited) {
            step("Done: " + edited.description());
        } else if (event instanceof InstallProgressEvent.PlanChanged plan) {
            step("InstallPlan " + plan.name() + " (" + String.join(", ", plan.releases()) + "): " + plan.phase());
        } else if (event instanceof InstallProgressEvent.ReleaseChanged release) {
            step("ClusterServiceVersion " + release.name() + ": " + release.phase());
        } else if (event instanceof InstallProgressEvent.SubscriptionChanged subscription
                && subscription.readiness() != Readiness.READY) {
            progress.update(subscription.reason() + ": " + subscription.message());
            if (subscription.readiness() == Readiness.TRANSIENT_FAILURE) {
                step(subscription.reason() + ", which may be transient: " + subscription.message());
            }
        }
    }
}
