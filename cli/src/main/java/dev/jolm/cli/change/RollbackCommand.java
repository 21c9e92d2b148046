package dev.jolm.cli.change;

import dev.jolm.api.ObjectKey;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.install.UpgradePreparer;
import dev.jolm.kube.KubeClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollback",
        sortOptions = false,
        description = {
            "Roll an operator back to an earlier release, and pin it there.",
            "The rollback is rejected, with the reason, if stored data would be lost."
        })
public final class RollbackCommand implements Callable<Integer>, OutputFormatOption.PrintsPreview {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = OperatorChangeOptions.NAME)
    String name = "";

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Default: the release at which the last upgrade began.")
    String to = "";

    @Mixin
    DeploymentOptions deployments;

    @Mixin
    OperatorChangeOptions options;

    RollbackCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (KubeClient kube = options.cluster.connect()) {
            var run = new OperatorChangeRunner(terminal, options);
            PreparedOperatorChange change = run.prepare(() -> new UpgradePreparer(kube)
                    .rollback(new ObjectKey(options.namespace(kube), name), to, deployments.annotations()));
            return run.propose(
                    change,
                    change.destination()
                            .map(earlier -> "Roll " + change.packageName() + " back to " + earlier.version() + "?")
                            .orElse("Pin it to the installed version?"));
        }
    }
}
