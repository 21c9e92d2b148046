package dev.jolm.cli.catalog;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ConvertRemovedApisOption;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.TablePrinter;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.client.resolve.OfflineResolver;
import dev.jolm.client.resolve.ResolveReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "resolve", description = "Show what subscribing to packages would install, without a cluster.")
public final class ResolveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    String source = "";

    @Parameters(index = "1..*", paramLabel = "PACKAGE", description = "Packages to install together, in one namespace.")
    List<String> packages = new ArrayList<>();

    @Option(names = "--all", description = "Resolve every package in the source separately.")
    boolean all;

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "The channel to subscribe to. Default: each package's default channel.")
    String channel = "";

    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description = "Show the upgrades from this installed version or release.")
    String from = "";

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "Exclude releases that need a newer Kubernetes version.")
    String kubeVersion = "";

    @Option(
            names = "--install-mode",
            paramLabel = "MODE",
            description = "Exclude releases that do not support this install mode: ${COMPLETION-CANDIDATES}.")
    @Nullable
    InstallMode installMode;

    @Mixin
    ConvertRemovedApisOption convert = new ConvertRemovedApisOption();

    @Mixin
    CatalogInputOptions sources = new CatalogInputOptions();

    @Mixin
    OutputFormatOption output = new OutputFormatOption();

    ResolveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        checkUsage();
        var target = new OfflineResolver.Target(kubeVersion(), installMode, convert.isWanted());
        convert.warnIfEnabled(terminal);
        try (DiskSpool spool = DiskSpool.temporary()) {
            var resolver =
                    new OfflineResolver(source, sources.load(terminal, List.of(source), packages, spool), target);
            if (all) {
                List<ResolveReport> each = resolver.installEach();
                output.print(terminal, each, () -> printEach(each));
                return each.stream().allMatch(ResolveReport::resolved) ? ExitCode.DONE : ExitCode.FAILED;
            }
            ResolveReport resolveReport = from.isEmpty()
                    ? resolver.install(packages, channel)
                    : resolver.upgrade(packages.get(0), channel, from);
            output.print(terminal, resolveReport, () -> print(resolveReport));
            return resolveReport.resolved() ? ExitCode.DONE : ExitCode.FAILED;
        }
    }

    private void checkUsage() {
        if (all && !(packages.isEmpty() && channel.isEmpty() && from.isEmpty())) {
            throw new InputException(
                    "--all resolves every package in its default channel; omit PACKAGE, --channel and --from");
        }
        if (!all && packages.isEmpty()) {
            throw new InputException("specify a PACKAGE to resolve, or use --all");
        }
        if (!from.isEmpty() && packages.size() > 1) {
            throw new InputException("--from applies to one package; specify only one");
        }
    }

    private @Nullable Version kubeVersion() {
        try {
            return kubeVersion.isEmpty() ? null : Version.parseTolerant(kubeVersion);
        } catch (InputException e) {
            throw new InputException("--kube-version " + e.getMessage(), e);
        }
    }

    private void print(ResolveReport resolveReport) {
        if (!resolveReport.steps().isEmpty()) {
            var table = new TablePrinter("ROUND", "PACKAGE", "RELEASE", "VERSION", "CHANNEL", "WHY");
            resolveReport
                    .steps()
                    .forEach(step -> table.row(
                            step.round(),
                            step.packageName(),
                            step.release(),
                            step.version(),
                            step.channel(),
                            why(step)));
            terminal.print(table);
        } else if (resolveReport.resolved()) {
            terminal.print("There is no upgrade from " + from + ".");
        }
        printRemarks(resolveReport);
    }

    private static String why(ResolveReport.Step step) {
        if (!step.upgrades().isEmpty()) {
            return "upgrades " + step.upgrades();
        }
        return step.dependency() ? "dependency" : "requested";
    }

    private void printEach(List<ResolveReport> resolveReports) {
        var table = new TablePrinter("PACKAGE", "RESULT", "RELEASE", "DEPENDENCIES");
        for (ResolveReport resolveReport : resolveReports) {
            Map<Boolean, String> releases = resolveReport.steps().stream()
                    .collect(Collectors.partitioningBy(
                            ResolveReport.Step::dependency,
                            Collectors.mapping(ResolveReport.Step::release, joining(", "))));
            table.row(
                    resolveReport.packages().get(0),
                    result(resolveReport),
                    releases.getOrDefault(false, ""),
                    releases.getOrDefault(true, ""));
        }
        terminal.print(table);
        resolveReports.forEach(this::printRemarks);
        terminal.note(resolveReports.stream().filter(ResolveReport::resolved).count() + " of " + resolveReports.size()
                + " packages resolve.");
    }

    private static TablePrinter.Cell result(ResolveReport resolveReport) {
        if (!resolveReport.resolved()) {
            return new TablePrinter.Cell(TextStyle.BAD, "failed");
        }
        return resolveReport.notes().isEmpty()
                ? new TablePrinter.Cell(TextStyle.GOOD, "ok")
                : new TablePrinter.Cell(TextStyle.WARNING, "noted");
    }

    private void printRemarks(ResolveReport resolveReport) {
        resolveReport.notes().forEach(note -> terminal.note(TextStyle.WARNING, "note:", line(note)));
        resolveReport.failures().forEach(failure -> terminal.error(line(failure)));
    }

    private static String line(ResolveReport.Problem remark) {
        return UntrustedTextFormatter.oneLine(remark.packageName() + ": " + remark.message());
    }
}
