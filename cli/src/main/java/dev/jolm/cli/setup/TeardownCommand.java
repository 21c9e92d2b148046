package dev.jolm.cli.setup;

import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.setup.ExistingJolmInstallation;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.ManagerUninstaller;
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
    KubeconfigOptions cluster;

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
            Optional<ExistingJolmInstallation> existingInstallation = ExistingJolmInstallation.on(kube);
            if (!helmHook) {
                existingInstallation.ifPresent(found -> found.requireNoHelm("uninstall"));
            }
            String namespace = existingInstallation
                    .map(ExistingJolmInstallation::choices)
                    .orElse(ManagerDeploymentSettings.DEFAULTS)
                    .namespace();
            var teardown = new ManagerUninstaller(kube, new SetupProgressPrinter(terminal, progress), dryRun, timeout);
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
