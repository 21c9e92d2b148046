package dev.jolm.cli.change;

import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.InstallPlanApprovalPreparer;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "approve",
        sortOptions = false,
        description = "Preview a pending InstallPlan and, after confirmation, approve exactly that plan.")
public final class ApproveCommand implements Callable<Integer>, OutputFormatOption.PrintsPreview {
    private final Terminal terminal;

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description =
                    "An InstallPlan, Subscription, package or CSV. Default: the only InstallPlan waiting for approval.")
    String name = "";

    @Mixin
    OperatorChangeOptions options;

    ApproveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (KubeClient kube = options.cluster.connect()) {
            var run = new OperatorChangeRunner(terminal, options);
            String namespace = options.namespace(kube);
            Optional<PreparedOperatorChange> change =
                    run.prepare(() -> new InstallPlanApprovalPreparer(kube).prepare(namespace, name));
            if (change.isPresent()) {
                return run.propose(change.get(), "Approve it?");
            }
            String message = "No InstallPlan" + (name.isEmpty() ? "" : " for " + name)
                    + " is waiting for approval in namespace " + namespace + ".";
            terminal.note(message);
            return run.report(
                    OperatorChangeJsonReport.bare(namespace, OperatorChangeJsonReport.UNCHANGED, message, List.of()),
                    ExitCode.DONE);
        }
    }
}
