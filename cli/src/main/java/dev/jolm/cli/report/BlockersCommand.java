package dev.jolm.cli.report;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.report.KubeUpgradeReport;
import dev.jolm.kube.KubeClient;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "blockers",
        sortOptions = false,
        description = {
            "List the installed operators that block a Kubernetes version.",
            "Checks for removed APIs and declared maximum versions. Exits 1 if any operator blocks it."
        })
public final class BlockersCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "Such as 1.35. Default: the minor version after the cluster's.")
    String kubeVersion = "";

    @Mixin
    ReportScopeOption scope;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    BlockersCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Optional<Version> given =
                Version.tolerant(kubeVersion).filter(version -> version.major() == 1 && version.minor() > 0);
        if (!kubeVersion.isEmpty() && given.isEmpty()) {
            throw new InputException(
                    "--kube-version \"" + kubeVersion + "\" is not a Kubernetes version; use one such as 1.35");
        }
        try (KubeClient kube = cluster.connect()) {
            var report = KubeUpgradeReport.read(kube, scope.namespace(kube), given.orElseGet(() -> next(kube)));
            output.print(terminal, report, () -> print(report));
            return report.blocked() ? ExitCode.FAILED : ExitCode.DONE;
        }
    }

    private static Version next(KubeClient kube) {
        Version current = Version.parseTolerant(kube.version());
        return Version.parseTolerant(current.major() + "." + (current.minor() + 1));
    }

    private void print(KubeUpgradeReport report) {
        var table = new TablePrinter("NAMESPACE", "NAME", "VERSION", "BLOCKS", "BECAUSE");
        for (KubeUpgradeReport.Affected operator : report.operators()) {
            operator.findings()
                    .forEach(finding -> table.row(
                            operator.namespace(),
                            operator.name(),
                            operator.version(),
                            finding.blocks() ? new TablePrinter.Cell(TextStyle.BAD, "yes") : "maybe",
                            finding.message()));
        }
        if (!report.operators().isEmpty()) {
            terminal.print(table);
        }
        terminal.print(
                report.blocked()
                        ? "Kubernetes " + report.kubeVersion()
                                + " is blocked. Upgrade or uninstall the operators above, and run this again."
                        : "No operator is known to block Kubernetes " + report.kubeVersion() + " (" + report.checked()
                                + " checked" + scope.where() + ").");
        report.notes().forEach(terminal::warn);
    }
}
