package dev.jolm.cli.setup;

import dev.jolm.cli.options.ClusterOptions;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.setup.ExistingInstallation;
import dev.jolm.client.setup.ManagerOptions;
import dev.jolm.client.setup.Teardown;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "teardown", description = "Remove jolm from a cluster, and leave operators running.")
public final class TeardownCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ClusterOptions cluster;

    @Option(names = "--dry-run", description = "Validate each change on the API server without applying it.")
    boolean dryRun;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long to wait for jolm's pods to terminate. Default: 2m.")
    Duration timeout = Duration.ofMinutes(2);

    /** The Helm hook runs as the manager's ServiceAccount, so it cannot delete that. */
    @Option(names = "--helm-hook", hidden = true)
    boolean helmHook;

    TeardownCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        try (KubeClient kube = cluster.connect();
                ProgressIndicator progress = terminal.progress("Tearing down")) {
            Optional<ExistingInstallation> existingInstallation = ExistingInstallation.on(kube);
            if (!helmHook) {
                existingInstallation.ifPresent(found -> found.requireNoHelm("uninstall"));
            }
            String namespace = existingInstallation
                    .map(ExistingInstallation::choices)
                    .orElse(ManagerOptions.DEFAULTS)
                    .namespace();
            var teardown = new Teardown(kube, new SetupProgressPrinter(terminal, progress), dryRun, timeout);
            teardown.stopManager(namespace);
            if (!helmHook) {
                teardown.removeAccess(namespace);
            }
            terminal.note(summary(existingInstallation.isPresent()));
        }
        return ExitCode.DONE;
    }

    private String summary(boolean wasInstalled) {
        if (dryRun) {
            return "Nothing was changed.";
        }
        return wasInstalled
                ? "jolm is removed. Operators keep running, and 'jolm setup' would manage them again."
                : "jolm is not installed in this cluster.";
    }
}
