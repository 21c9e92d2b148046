package dev.jolm.cli.local;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.cli.change.OperatorTablePrinter;
import dev.jolm.cli.inspect.TroubleshootingPrinter;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.options.ConvertRemovedApisOption;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.options.RegistryBundleReader;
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
import dev.jolm.registry.RegistryException;
import dev.jolm.sandbox.SandboxOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "try",
        sortOptions = false,
        customSynopsis = "jolm try [OPTIONS] SOURCE... [PACKAGE]",
        description = {
            "Install an operator in a new sandbox, and report the result.",
            "The sandbox is a real Kubernetes control plane with a simulated node, so no container runs."
        })
public final class TryCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final TimedStepPrinter stepLog;

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE... [PACKAGE]",
            hideParamSyntax = true,
            description = {
                CatalogInputOptions.DESCRIPTION,
                "PACKAGE defaults to that of a bundle which is named beside a catalog, or else to the only package that no other depends on."
            })
    List<String> words = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "VERSION",
            description =
                    "Install this release and create its examples, then upgrade to the channel head and check that they survive."
                            + " 'previous' is the release that the new one replaces.")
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
        TryArguments arguments = TryArguments.of(words);
        // No container answers an operator's webhooks, so they would reject the examples.
        SandboxOptions sandbox = from.isEmpty()
                ? kubernetes.sandboxOptions()
                : kubernetes.sandboxOptions().withoutAdmissionWebhooks();
        try (DiskSpool spool = DiskSpool.temporary()) {
            TryCommandPlan.Choice choice = choose(arguments, spool);
            try (var clusterStart =
                    new DeferredSandboxStarter(sandbox, sources.registries().settings(), terminal)) {
                TryCommandPlan tryPlan = prepare(arguments, choice, spool);
                return tryPlan.forecast().outcome() instanceof GroupResolutionOutcome.Failed failure
                        ? reject(arguments, tryPlan, failure)
                        : run(tryPlan, choice.added(), clusterStart);
            }
        }
    }

    private TryCommandPlan.Choice choose(TryArguments arguments, DiskSpool spool) {
        Optional<TryArguments.Release> added =
                arguments.addedRelease((source, options) -> sources.inspect(terminal, List.of(source), options, spool));
        if (added.isPresent()) {
            return new TryCommandPlan.Choice(
                    added.get().packageName(), channel, from, added.get().name());
        }
        arguments.requireFewPackages(spool);
        return new TryCommandPlan.Choice(arguments.packageName(), channel, from, "");
    }

    private TryCommandPlan prepare(TryArguments arguments, TryCommandPlan.Choice choice, DiskSpool spool) {
        var options = LocalCatalogLoader.Options.DEFAULT.withDependenciesOf(
                choice.packageName().isEmpty() ? List.of() : List.of(choice.packageName()));
        CatalogLoadResult loaded = LocalCatalogLoader.usable(
                sources.inliningImages().inspect(terminal, arguments.sources(), options, spool), options);
        TryCommandPlan tryPlan = TryCommandPlan.of(loaded, arguments.describe(), choice, convert.isWanted());
        CatalogInputOptions.report(terminal, loaded.errors());
        try (ProgressIndicator progress = terminal.progress("Reading the bundles")) {
            tryPlan = tryPlan.withManifests(new RegistryBundleReader(sources.registries(), spool), progress::update);
        } catch (InputException e) {
            // A registry's failure is not the user's mistake, and has its own exit code.
            throw e.getCause() instanceof RegistryException failure ? failure : e;
        }
        stepLog.step("Read "
                + UntrustedTextFormatter.list(tryPlan.catalog().packages().keySet(), 5) + " from "
                + arguments.describe());
        convert.warnIfEnabled(terminal);
        return tryPlan;
    }

    private int reject(TryArguments arguments, TryCommandPlan tryPlan, GroupResolutionOutcome.Failed failure) {
        int exit = report(
                tryPlan,
                OperatorChangeResult.of(
                        OperatorChangeResult.Ending.Failed, failure.reason().name(), failure.message()),
                Optional.empty());
        Path source = Path.of(arguments.sources().get(0));
        Path tree = source.resolve("..").normalize();
        if (arguments.sources().size() == 1 && Files.isDirectory(source) && tryPlan.lacksDependencies()) {
            terminal.note("If its dependencies are in sibling directories, specify the whole tree: jolm try "
                    + ShellQuoting.quote(tree.toString().isEmpty() ? "." : tree.toString()) + " "
                    + tryPlan.request().packageName());
        }
        return exit;
    }

    private int run(TryCommandPlan tryPlan, String added, DeferredSandboxStarter clusterStart)
            throws InterruptedException, TimeoutException {
        SandboxWithManager cluster;
        Optional<UpgradeTrial> upgrade = Optional.empty();
        OperatorChangeResult result;
        try (ProgressIndicator progress = terminal.progress("Starting the sandbox")) {
            cluster = clusterStart.cluster(progress);
            stepLog.step(cluster.describe() + ", with a simulated node");
            progress.update("Serving the catalog");
            cluster.serveCatalogs(Map.of(TryCommandPlan.CATALOG.name(), tryPlan.catalog()));
            if (!from.isEmpty() && tryPlan.path().size() == 1) {
                terminal.warn("no upgrade is tested, because nothing follows " + from + " in channel "
                        + tryPlan.request().channel());
            } else if (!from.isEmpty()) {
                upgrade = Optional.of(new UpgradeTrial(
                        cluster.kube(),
                        tryPlan,
                        added,
                        stepLog::step,
                        warning -> terminal.warn(UntrustedTextFormatter.oneLine(warning))));
            }
            result = requireReached(added, tryPlan, install(tryPlan, upgrade, cluster, progress));
        }
        if (result.ending() != OperatorChangeResult.Ending.Succeeded) {
            explain(cluster, tryPlan);
        }
        int exit = report(tryPlan, result, upgrade);
        if (channel.isEmpty() && added.isEmpty()) {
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
            TryCommandPlan tryPlan,
            Optional<UpgradeTrial> upgrade,
            SandboxWithManager cluster,
            ProgressIndicator progress) {
        DefaultOperatorGroup operatorGroup = tryPlan.forecast().placement();
        SubscriptionRequest subscriptionRequest = tryPlan.request();
        progress.update("Subscribing");
        operatorGroup.create(cluster.kube());
        stepLog.step("Subscribed to " + subscriptionRequest.packageName() + ", channel " + subscriptionRequest.channel()
                + ", in namespace " + operatorGroup.namespace() + " (" + operatorGroup.mode() + ")");
        Instant deadline = Instant.now().plus(timeout);
        Function<InstallWatcher, OperatorChangeResult> follow = watcher -> cluster.awaitOrFail(BackgroundTask.start(
                "follow",
                () -> watcher.follow(
                        Duration.between(Instant.now(), deadline), event -> stepLog.show(event, progress))));
        return upgrade.map(trial -> trial.run(follow))
                .orElseGet(() -> follow.apply(InstallWatcher.start(
                        cluster.kube(), subscriptionRequest.subscription(operatorGroup.namespace()))));
    }

    /** Stopping short of the channel's head is only a warning, but not of the release that was to be tested. */
    private static OperatorChangeResult requireReached(
            String added, TryCommandPlan tryPlan, OperatorChangeResult result) {
        if (added.isEmpty() || !result.succeeded()) {
            return result;
        }
        OperatorChangeResult.Installed installed = result.operators().get(0);
        return tryPlan.pathTo(installed.csv()).stream().map(Bundle::name).anyMatch(added::equals)
                ? result
                : result.as(
                        OperatorChangeResult.Ending.Failed,
                        SubscriptionConditionType.UpgradeHeldBack.name(),
                        added + " was not reached. " + installed.heldBack());
    }

    private void explain(SandboxWithManager cluster, TryCommandPlan tryPlan) {
        new OperatorTroubleshooter(cluster.kube())
                .explain(tryPlan.forecast().placement().namespace(), "").stream()
                        .filter(operator -> !operator.healthy())
                        .forEach(operator -> terminal.note("\n" + TroubleshootingPrinter.of(operator)));
    }

    private int report(TryCommandPlan tryPlan, OperatorChangeResult result, Optional<UpgradeTrial> upgrade) {
        var report = TryCommandReport.of(
                tryPlan, result, upgrade.map(UpgradeTrial::examples).orElse(List.of()));
        output.print(terminal, report, () -> OperatorTablePrinter.print(terminal, report.operators()));
        report.printVerdict(
                terminal, upgrade.filter(UpgradeTrial::reachedUpgrade).isPresent());
        return result.ending() == OperatorChangeResult.Ending.Succeeded ? ExitCode.DONE : ExitCode.FAILED;
    }
}
