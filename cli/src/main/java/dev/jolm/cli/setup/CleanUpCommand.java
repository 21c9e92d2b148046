package dev.jolm.cli.setup;

import dev.jolm.cli.setup.UpstreamChangeOptions.Result;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.takeover.UpstreamChangePlan;
import dev.jolm.client.takeover.UpstreamCleanUpPlanner;
import dev.jolm.kube.KubeClient;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "clean-up", description = "Delete what remains of upstream OLM after a take-over.")
public final class CleanUpCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    UpstreamChangeOptions options;

    CleanUpCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = options.cluster.connect()) {
            UpstreamChangePlan plan = new UpstreamCleanUpPlanner(kube).plan();
            options.show(terminal, plan);
            if (plan.changes().isEmpty()) {
                return options.report(terminal, plan, Result.Unchanged, "Nothing is left to delete.");
            }
            Optional<Result> stopped = options.stops("Delete these objects?");
            if (stopped.isPresent()) {
                return options.report(terminal, plan, stopped.get(), "Nothing was changed.");
            }
            try (ProgressIndicator progress = terminal.progress("Cleaning up")) {
                plan.execute(kube, UpstreamChangeOptions.listener(terminal, progress));
            }
            return options.report(terminal, plan, Result.Succeeded, "Upstream OLM is cleaned up.");
        }
    }
}
