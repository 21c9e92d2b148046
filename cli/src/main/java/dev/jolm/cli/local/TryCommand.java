package dev.jolm.cli.local;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.change.OperatorTablePrinter;
import dev.jolm.cli.inspect.TroubleshootingPrinter;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ConvertRemovedApisOption;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TimedStepPrinter;
import dev.jolm.client.install.DefaultOperatorGroup;
import dev.jolm.client.install.InstallWatcher;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.SubscriptionRequest;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.engine.resolve.GroupResolutionOutcome;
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
            "Install an operator in a new sandbox, and report the result.",
            "The sandbox is a real Kubernetes control plane with a simulated node, so no container runs."
        })
public final class TryCommand implements Callable<Integer> {
    /** Finding the package that no other depends on requires reading them all, which is too slow above this number. */
    private static final int MAX_PACKAGES_TO_CHOOSE_FROM = 25;

    private final Terminal terminal;
    private final TimedStepPrinter stepLog;

    @Parameters(index = "0", paramLabel = "SOURCE", description = CatalogInputOptions.DESCRIPTION)
    String source;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "PACKAGE",
            description = "Default: the only package that no other depends on.")
    String packageName = "";

    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description = "Install this release, then upgrade to the channel head.")
    String from = "";

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Default: the package's default channel, or one that has the --from release.")
    String channel = "";

    @Option(names = "--keep", description = "Keep the sandbox running afterwards, until Ctrl-C.")
    boolean keep;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "The timeout for the install and upgrades, such as 90s. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    @Mixin
    ConvertRemovedApisOption convert;

    @Mixin
    OutputFormatOption output;

    @Mixin
    SandboxVersionOption kubernetes;

    @Mixin
    CatalogInputOptions sources;

    TryCommand(Terminal terminal) {
        this.terminal = terminal;
        this.stepLog = new TimedStepPrinter(terminal);
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        try (DiskSpool spool = DiskSpool.temporary()) {
            requireFewPackages(spool);
            try (var clusterStart = new DeferredSandboxStarter(
                    kubernetes.sandboxOptions(), sources.registries().settings(), terminal)) {
                TryCommandPlan tryPlan = prepare(spool);
                return tryPlan.forecast().outcome() instanceof GroupResolutionOutcome.Failed failure
                        ? reject(tryPlan, failure)
                        : run(tryPlan, clusterStart);
            }
        }
    }

    private void requireFewPackages(DiskSpool spool) {
        if (packageName.isEmpty() && Files.isDirectory(Path.of(source))) {
            Set<String> names = LocalCatalogLoader.packageNames(LocalCatalogInput.of(Path.of(source)), spool);
            if (names.size() > MAX_PACKAGES_TO_CHOOSE_FROM) {
                throw SubscriptionRequest.ambiguous(source, names);
            }
        }
    }

    private TryCommandPlan prepare(DiskSpool spool) {
        var options = LocalCatalogLoader.Options.DEFAULT.withDependenciesOf(
                packageName.isEmpty() ? List.of() : List.of(packageName));
        CatalogLoadResult loaded = LocalCatalogLoader.usable(
                sources.inliningImages().inspect(terminal, List.of(source), options, spool), options);
        TryCommandPlan tryPlan = TryCommandPlan.of(loaded, source, packageName, channel, from, convert.isWanted());
        CatalogInputOptions.report(terminal, loaded.errors());
        stepLog.step("Read "
                + UntrustedTextFormatter.list(tryPlan.catalog().packages().keySet(), 5) + " from " + source);
        convert.warnIfEnabled(terminal);
        return tryPlan;
    }

    private int reject(TryCommandPlan tryPlan, GroupResolutionOutcome.Failed failure) {
        int exit = report(
                tryPlan,
                OperatorChangeResult.of(
                        OperatorChangeResult.Ending.Failed, failure.reason().name(), failure.message()));
        Path tree = Path.of(source).resolve("..").normalize();
        if (Files.isDirectory(Path.of(source)) && tryPlan.lacksDependencies()) {
            terminal.note("If its dependencies are in sibling directories, specify the whole tree: jolm try "
                    + ShellQuoting.quote(tree.toString().isEmpty() ? "." : tree.toString()) + " "
                    + tryPlan.request().packageName());
        }
        return exit;
    }

    private int run(TryCommandPlan tryPlan, DeferredSandboxStarter clusterStart)
            throws InterruptedException, TimeoutException {
        SandboxWithManager cluster;
        OperatorChangeResult result;
        try (ProgressIndicator progress = terminal.progress("Starting the sandbox")) {
            cluster = clusterStart.cluster(progress);
            stepLog.step(cluster.describe() + ", with a simulated node");
            progress.update("Serving the catalog");
            cluster.serveCatalogs(Map.of(TryCommandPlan.CATALOG.name(), tryPlan.catalog()));
            result = install(tryPlan, cluster, progress);
        }
        if (result.ending() != OperatorChangeResult.Ending.Succeeded) {
            explain(cluster, tryPlan);
        }
        int exit = report(tryPlan, result);
        if (channel.isEmpty()) {
            tryPlan.newerChannel().ifPresent(terminal::note);
        }
        if (keep) {
            terminal.note(
                    "\nExplore it in the web console: " + cluster.console(0).link());
            cluster.serveUntilStopped(
                    terminal, List.of("kubectl get sub,installplans,csv -n " + SandboxWithManager.OPERATOR_NAMESPACE));
        } else if (exit != ExitCode.DONE) {
            terminal.note("To inspect the cluster with kubectl, run this again with --keep.");
        }
        return exit;
    }

    private OperatorChangeResult install(
            TryCommandPlan tryPlan, SandboxWithManager cluster, ProgressIndicator progress) {
        DefaultOperatorGroup operatorGroup = tryPlan.forecast().placement();
        SubscriptionRequest subscriptionRequest = tryPlan.request();
        progress.update("Subscribing");
        operatorGroup.create(cluster.kube());
        InstallWatcher install = InstallWatcher.start(cluster.kube(), subscriptionRequest, operatorGroup.namespace());
        stepLog.step("Subscribed to " + subscriptionRequest.packageName() + ", channel " + subscriptionRequest.channel()
                + ", in namespace " + operatorGroup.namespace() + " (" + operatorGroup.mode() + ")");
        return cluster.awaitOrFail(BackgroundTask.start(
                "follow", () -> install.follow(timeout, event -> stepLog.show(event, progress))));
    }

    private void explain(SandboxWithManager cluster, TryCommandPlan tryPlan) {
        new OperatorTroubleshooter(cluster.kube())
                .explain(tryPlan.forecast().placement().namespace(), "").stream()
                        .filter(operator -> !operator.healthy())
                        .forEach(operator -> terminal.note("\n" + TroubleshootingPrinter.of(operator)));
    }

    private int report(TryCommandPlan tryPlan, OperatorChangeResult result) {
        var report = TryCommandReport.of(tryPlan, result);
        output.print(terminal, report, () -> OperatorTablePrinter.print(terminal, report.operators()));
        report.printVerdict(terminal);
        return result.ending() == OperatorChangeResult.Ending.Succeeded ? ExitCode.DONE : ExitCode.FAILED;
    }
}
