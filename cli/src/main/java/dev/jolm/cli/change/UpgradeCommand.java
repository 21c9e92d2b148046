package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.PreviewUnavailableException;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.client.install.UpgradePreparer;
import dev.jolm.client.install.UpgradePreparer.UpgradeRequest;
import dev.jolm.client.install.UpgradeQueue;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "upgrade",
        sortOptions = false,
        description = {
            "Upgrade operators: preview each step and, after confirmation, update the pin and approve those steps.",
            "Without --to, upgrades to the newest release, within the pin if that is a range."
                    + " Several operators are upgraded one after another, dependencies first."
        })
public final class UpgradeCommand implements Callable<Integer>, OutputFormatOption.PrintsPreview {
    private final Terminal terminal;

    @Parameters(arity = "0..*", paramLabel = "NAME", description = OperatorChangeOptions.NAME)
    List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Upgrade every operator that 'jolm list --outdated' shows.")
    boolean all;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look for the operators in all namespaces.")
    boolean everywhere;

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            description = "Pin to this version or range. Giving the installed version pins without upgrading.")
    String to = "";

    @Option(
            names = "--add-edge",
            description = "Go straight to the version in --to, even if the channel has no upgrade edge to it.")
    boolean addEdge;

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
        if (all != names.isEmpty()) {
            throw new InputException("specify either the operators to upgrade or --all");
        }
        if ((all || names.size() > 1) && (addEdge || !(to + channel).isEmpty())) {
            throw new InputException("--to, --channel and --add-edge apply to one package; specify only one name");
        }
        if ((all || names.size() > 1) && !deployments.annotations().isEmpty()) {
            throw new InputException("patches and image rewrites replace an operator's own; specify only one name");
        }
        var request = new UpgradeRequest(to, channel, unpin, retry, addEdge, deployments.annotations());
        try (KubeClient kube = options.cluster.connect()) {
            String namespace = everywhere ? "" : options.namespace(kube);
            if (everywhere || names.size() != 1) {
                return upgradeEach(new UpgradeQueue(kube, namespace, names, request), namespace);
            }
            var run = new OperatorChangeRunner(terminal, options);
            return propose(
                    run,
                    run.prepare(
                            () -> new UpgradePreparer(kube).upgrade(new ObjectKey(namespace, names.get(0)), request)));
        }
    }

    /** A change that was refused or declined wrote nothing, so the rest go on. Any other failure stops them. */
    private int upgradeEach(UpgradeQueue queue, String namespace) throws InterruptedException {
        List<OperatorChangeJsonReport> reports = new ArrayList<>();
        var run = new OperatorChangeRunner(terminal, options, reports::add);
        int exit = ExitCode.DONE;
        boolean stopped = false;
        while (!stopped && !queue.remaining().isEmpty()) {
            PreparedOperatorChange change;
            try {
                change = run.prepare(queue::next);
            } catch (InputException | ApiException | PreviewUnavailableException e) {
                terminal.error(
                        queue.current().name() + ": " + UntrustedTextFormatter.oneLine(String.valueOf(e.getMessage())));
                reports.add(OperatorChangeJsonReport.unprepared(
                        queue.current(), OperatorChangeJsonReport.REFUSED, String.valueOf(e.getMessage())));
                exit = ExitCode.FAILED;
                continue;
            }
            if (propose(run, change) != ExitCode.DONE) {
                exit = ExitCode.FAILED;
                stopped = !options.dryRun
                        && !List.of(OperatorChangeJsonReport.REFUSED, OperatorChangeJsonReport.DECLINED)
                                .contains(reports.get(reports.size() - 1).result());
            }
        }
        queue.remaining()
                .forEach(operator -> reports.add(OperatorChangeJsonReport.unprepared(
                        operator, "Skipped", "an earlier upgrade did not succeed")));
        if (reports.isEmpty()) {
            terminal.note("Nothing to do: no operator is outdated"
                    + (namespace.isEmpty() ? "." : " in namespace " + namespace + "; try -A."));
        }
        options.output.print(terminal, Map.of("changes", reports), () -> printResults(reports));
        return exit;
    }

    private void printResults(List<OperatorChangeJsonReport> reports) {
        if (options.output.isText() && !reports.isEmpty()) {
            var table = new TablePrinter("NAMESPACE", "PACKAGES", "RESULT");
            reports.forEach(
                    report -> table.row(report.namespace(), String.join(", ", report.packages()), report.result()));
            terminal.print(table);
        }
    }

    private static int propose(OperatorChangeRunner run, PreparedOperatorChange change) throws InterruptedException {
        return run.propose(
                change,
                change.destination()
                        .map(last -> "Upgrade " + change.packageName() + " to " + last.version() + "?")
                        .orElse("Continue?"));
    }
}
