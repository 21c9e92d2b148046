package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.PreparedChange;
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
            "Upgrade an operator: show each step, ask, move its pin, and approve the steps that were shown.",
            "With no --to it goes to the newest release, within its pin if that is a range."
        })
public final class UpgradeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = ChangeOptions.NAME)
    String name = "";

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Pin it to this version or range. The installed version only pins.")
    String to = "";

    @Option(names = "--channel", paramLabel = "NAME", description = "Follow this channel from now on.")
    String channel = "";

    @Option(names = "--unpin", description = "Remove its pin.")
    boolean unpin;

    @Option(names = "--retry", description = "Try again the releases that were rolled back for failing.")
    boolean retry;

    @Mixin
    ChangeOptions options;

    UpgradeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        if (unpin && !to.isEmpty()) {
            throw new InputException("--to sets a pin and --unpin removes it; give only one");
        }
        try (KubeClient kube = options.cluster.connect()) {
            var run = new ChangeRunner(terminal, options);
            PreparedChange change = run.prepare(() -> new UpgradePreparer(kube)
                    .upgrade(
                            new ObjectKey(options.namespace(kube), name),
                            new UpgradeRequest(to, channel, unpin, retry)));
            return run.propose(
                    change,
                    change.destination()
                            .map(last -> "Upgrade " + change.packageName() + " to " + last.version() + "?")
                            .orElse("Go ahead?"));
        }
    }
}
