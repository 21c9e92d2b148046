package dev.jolm.cli.local;

import dev.jolm.admin.install.ChangeResult;
import dev.jolm.admin.install.InstallWatcher;
import dev.jolm.admin.install.Placement;
import dev.jolm.admin.install.Wish;
import dev.jolm.admin.why.Why;
import dev.jolm.catalog.LoadedCatalog;
import dev.jolm.catalog.Spool;
import dev.jolm.catalog.source.Source;
import dev.jolm.catalog.source.Sources;
import dev.jolm.cli.ConvertOption;
import dev.jolm.cli.Exit;
import dev.jolm.cli.catalog.SourceOptions;
import dev.jolm.cli.change.OperatorsTable;
import dev.jolm.cli.terminal.OutputOption;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.why.ChainText;
import dev.jolm.model.Text;
import dev.jolm.resolver.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "try",
        sortOptions = false,
        description = {
            "Install an operator in a fresh sandbox, and report how it went.",
            "The sandbox is a real Kubernetes control plane with a simulated node, so no container runs."
        })
public final class TryCommand implements Callable<Integer> {
    /** Finding the package that no other needs means reading them all, which is not worth it for more. */
    private static final int MOST_PACKAGES_TO_CHOOSE_FROM = 25;

    private final Terminal terminal;
    private final Timeline timeline;

    @Parameters(index = "0", paramLabel = "SOURCE", description = SourceOptions.DESCRIPTION)
    String source;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PACKAGE",
            description = "Default: the only one that no other depends on.")
    String packageName = "";

    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description = "Install this release, then upgrade as far as the channel goes.")
    String from = "";

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Default: the package's default channel, or else one that has the --from release.")
    String channel = "";

    @Option(names = "--keep", description = "Afterwards, keep the sandbox running until Ctrl-C.")
    boolean keep;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = TimeSpan.class,
            description = "How long installing and upgrading may take, such as 90s. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    @Mixin
    ConvertOption convert;

    @Mixin
    OutputOption output;

    @Mixin
    SourceOptions sources;

    TryCommand(Terminal terminal) {
        this.terminal = terminal;
        this.timeline = new Timeline(terminal);
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        try (Spool spool = Spool.temporary()) {
            requireFewPackages(spool);
            try (var startup = new Startup(null, sources.registries().settings(), terminal)) {
                Trial trial = prepare(spool);
                return trial.forecast().outcome() instanceof Outcome.Failed failure
                        ? refuse(trial, failure)
                        : run(trial, startup);
            }
        }
    }

    private void requireFewPackages(Spool spool) {
        if (packageName.isEmpty() && Files.isDirectory(Path.of(source))) {
            Set<String> names = Sources.packageNames(Source.of(Path.of(source)), spool);
            if (names.size() > MOST_PACKAGES_TO_CHOOSE_FROM) {
                throw Wish.ambiguous(source, names);
            }
        }
    }

    private Trial prepare(Spool spool) {
        var options =
                Sources.Options.DEFAULT.withDependenciesOf(packageName.isEmpty() ? List.of() : List.of(packageName));
        LoadedCatalog loaded =
                Sources.usable(sources.inliningImages().inspect(terminal, List.of(source), options, spool), options);
        Trial trial = Trial.of(loaded, source, packageName, channel, from, convert.isWanted());
        SourceOptions.report(terminal, loaded.errors());
        timeline.step("Read " + Text.list(trial.catalog().packages().keySet(), 5) + " from " + source);
        convert.caution(terminal);
        return trial;
    }

    private int refuse(Trial trial, Outcome.Failed failure) {
        int exit = report(
                trial,
                ChangeResult.of(ChangeResult.Ending.Failed, failure.reason().name(), failure.message()));
        Path tree = Path.of(source).resolve("..").normalize();
        if (Files.isDirectory(Path.of(source)) && trial.lacksDependencies()) {
            terminal.note("If what it needs is beside it, name the whole tree: jolm try "
                    + ShellWords.quote(tree.toString().isEmpty() ? "." : tree.toString()) + " "
                    + trial.wish().packageName());
        }
        return exit;
    }

    private int run(Trial trial, Startup startup) throws InterruptedException, TimeoutException {
        LocalCluster cluster;
        ChangeResult result;
        try (Progress progress = terminal.progress("Starting the sandbox")) {
            cluster = startup.cluster(progress);
            timeline.step(cluster.describe() + ", with a simulated node");
            progress.update("Serving the catalog");
            cluster.offer(Map.of(Trial.CATALOG.name(), trial.catalog()));
            result = install(trial, cluster, progress);
        }
        if (result.ending() != ChangeResult.Ending.Succeeded) {
            explain(cluster, trial);
        }
        int exit = report(trial, result);
        if (channel.isEmpty()) {
            trial.newerChannel().ifPresent(terminal::note);
        }
        if (keep) {
            terminal.note(
                    "\nLook around in the web console: " + cluster.console(0).link());
            cluster.serveUntilStopped(
                    terminal, List.of("kubectl get sub,installplans,csv -n " + LocalCluster.OPERATOR_NAMESPACE));
        } else if (exit != Exit.DONE) {
            terminal.note("To look around with kubectl, run this again with --keep.");
        }
        return exit;
    }

    private ChangeResult install(Trial trial, LocalCluster cluster, Progress progress) {
        Placement placement = trial.forecast().placement();
        Wish wish = trial.wish();
        progress.update("Subscribing");
        placement.create(cluster.kube());
        InstallWatcher install = InstallWatcher.start(cluster.kube(), wish, placement.namespace());
        timeline.step("Subscribed to " + wish.packageName() + ", channel " + wish.channel() + ", in namespace "
                + placement.namespace() + " (" + placement.mode() + ")");
        return cluster.unlessItFails(Background.start(
                "follow", () -> install.follow(timeout, event -> timeline.show(event, progress))));
    }

    private void explain(LocalCluster cluster, Trial trial) {
        new Why(cluster.kube())
                .explain(trial.forecast().placement().namespace(), "").stream()
                        .filter(operator -> !operator.healthy())
                        .forEach(operator -> terminal.note("\n" + ChainText.of(operator)));
    }

    private int report(Trial trial, ChangeResult result) {
        var report = TrialReport.of(trial, result);
        output.print(terminal, report, () -> OperatorsTable.print(terminal, report.operators()));
        report.printVerdict(terminal);
        return result.ending() == ChangeResult.Ending.Succeeded ? Exit.DONE : Exit.FAILED;
    }
}
