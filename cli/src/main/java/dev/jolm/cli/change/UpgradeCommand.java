package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.install.UpgradePreparer;
import dev.jolm.client.install.UpgradePreparer.UpgradeRequest;
import dev.jolm.kube.KubeClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "upgrade",
        sortOptions = false,
        description = {
            "Upgrade an operator: preview each step and, after confirmation, update its pin and approve those steps.",
            "Without --to, upgrades to the newest release, within the pin if that is a range."
        })
public final class UpgradeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = OperatorChangeOptions.NAME)
    String name = "";

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Pin to this version or range. Giving the installed version pins without upgrading.")
    String to = "";

    @Option(names = "--channel", paramLabel = "NAME", description = "Switch to this channel.")
    String channel = "";

    @Option(names = "--unpin", description = "Remove the pin.")
    boolean unpin;

    @Option(names = "--retry", description = "Retry releases that failed and were rolled back.")
    boolean retry;

    @Mixin
    DeploymentOptions deployments;

    @Mixin
    OperatorChangeOptions options;

    UpgradeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (unpin && !to.isEmpty()) {
            throw new InputException("--to sets a pin and --unpin removes it; use only one");
        }
        try (KubeClient kube = options.cluster.connect()) {
            var run = new OperatorChangeRunner(terminal, options);
            PreparedOperatorChange change = run.prepare(() -> new UpgradePreparer(kube)
                    .upgrade(
                            new ObjectKey(options.namespace(kube), name),
                            new UpgradeRequest(to, channel, unpin, retry, deployments.annotations())));
            return run.propose(
                    change,
                    change.destination()
                            .map(last -> "Upgrade " + change.packageName() + " to " + last.version() + "?")
                            .orElse("Continue?"));
        }
    }
}
