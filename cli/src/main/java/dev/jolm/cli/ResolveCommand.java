package dev.jolm.cli;

import static java.util.stream.Collectors.joining;

import dev.jolm.admin.resolve.OfflineResolver;
import dev.jolm.admin.resolve.Preview;
import dev.jolm.catalog.Spool;
import dev.jolm.cli.catalog.SourceOptions;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Table;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.InputException;
import dev.jolm.model.Text;
import dev.jolm.model.Version;
import dev.jolm.model.api.InstallMode;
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

@Command(name = "resolve", description = "Show what subscribing to packages would install, with no cluster.")
final class ResolveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(index = "0", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    String source = "";

    @Parameters(index = "1..*", paramLabel = "PACKAGE", description = "Packages to install together, in one namespace.")
    List<String> packages = new ArrayList<>();

    @Option(names = "--all", description = "Resolve every package of the source, each on its own.")
    boolean all;

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "The channel to follow. Default: each package's own default.")
    String channel = "";

    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description = "Show the upgrades from this installed version or release.")
    String from = "";

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "Leave out releases that need a newer Kubernetes.")
    String kubeVersion = "";

    @Option(
            names = "--install-mode",
            paramLabel = "MODE",
            description = "Leave out releases that do not support this one of: ${COMPLETION-CANDIDATES}.")
    @Nullable
    InstallMode installMode;

    @Mixin
    ConvertOption convert = new ConvertOption();

    @Mixin
    SourceOptions sources = new SourceOptions();

    @Mixin
    OutputOption output = new OutputOption();

    ResolveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        checkUsage();
        var target = new OfflineResolver.Target(kubeVersion(), installMode, convert.isWanted());
        convert.caution(terminal);
        try (Spool spool = Spool.temporary()) {
            var resolver =
                    new OfflineResolver(source, sources.load(terminal, List.of(source), packages, spool), target);
            if (all) {
                List<Preview> each = resolver.installEach();
                output.print(terminal, each, () -> printEach(each));
                return each.stream().allMatch(Preview::resolved) ? Exit.DONE : Exit.FAILED;
            }
            Preview preview = from.isEmpty()
                    ? resolver.install(packages, channel)
                    : resolver.upgrade(packages.get(0), channel, from);
            output.print(terminal, preview, () -> print(preview));
            return preview.resolved() ? Exit.DONE : Exit.FAILED;
        }
    }

    private void checkUsage() {
        if (all && !(packages.isEmpty() && channel.isEmpty() && from.isEmpty())) {
            throw new InputException(
                    "--all takes every package in its default channel; leave out PACKAGE, --channel and --from");
        }
        if (!all && packages.isEmpty()) {
            throw new InputException("name a PACKAGE to resolve, or give --all");
        }
        if (!from.isEmpty() && packages.size() > 1) {
            throw new InputException("--from is the version of one package; name only that one");
        }
    }

    private @Nullable Version kubeVersion() {
        try {
            return kubeVersion.isEmpty() ? null : Version.parseTolerant(kubeVersion);
        } catch (InputException e) {
            throw new InputException("--kube-version " + e.getMessage(), e);
        }
    }

    private void print(Preview preview) {
        if (!preview.steps().isEmpty()) {
            var table = new Table("ROUND", "PACKAGE", "RELEASE", "VERSION", "CHANNEL", "WHY");
            preview.steps()
                    .forEach(step -> table.row(
                            step.round(),
                            step.packageName(),
                            step.release(),
                            step.version(),
                            step.channel(),
                            why(step)));
            terminal.print(table);
        } else if (preview.resolved()) {
            terminal.print("There is no upgrade from " + from + ".");
        }
        printRemarks(preview);
    }

    private static String why(Preview.Step step) {
        if (!step.upgrades().isEmpty()) {
            return "upgrades " + step.upgrades();
        }
        return step.dependency() ? "dependency" : "requested";
    }

    private void printEach(List<Preview> previews) {
        var table = new Table("PACKAGE", "RESULT", "RELEASE", "DEPENDENCIES");
        for (Preview preview : previews) {
            Map<Boolean, String> releases = preview.steps().stream()
                    .collect(Collectors.partitioningBy(
                            Preview.Step::dependency, Collectors.mapping(Preview.Step::release, joining(", "))));
            table.row(
                    preview.packages().get(0),
                    result(preview),
                    releases.getOrDefault(false, ""),
                    releases.getOrDefault(true, ""));
        }
        terminal.print(table);
        previews.forEach(this::printRemarks);
        terminal.note(
                previews.stream().filter(Preview::resolved).count() + " of " + previews.size() + " packages resolve.");
    }

    private static Table.Cell result(Preview preview) {
        if (!preview.resolved()) {
            return new Table.Cell(Style.BAD, "failed");
        }
        return preview.notes().isEmpty() ? new Table.Cell(Style.GOOD, "ok") : new Table.Cell(Style.WARNING, "noted");
    }

    private void printRemarks(Preview preview) {
        preview.notes().forEach(note -> terminal.note(Style.WARNING, "note:", line(note)));
        preview.failures().forEach(failure -> terminal.error(line(failure)));
    }

    private static String line(Preview.Problem remark) {
        return Text.oneLine(remark.packageName() + ": " + remark.message());
    }
}
