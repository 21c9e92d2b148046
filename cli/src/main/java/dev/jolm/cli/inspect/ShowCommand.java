package dev.jolm.cli.inspect;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.InputException;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageApiException;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.client.installed.InstalledOperatorList;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.client.installed.InstalledOperatorStatus;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        sortOptions = false,
        description = "Show a package and, where it is installed, its state, pin and history.")
public final class ShowCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "A package, a Subscription or a CSV.")
    String name = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: wherever it is installed, otherwise the namespace of the kubeconfig context.")
    String namespace = "";

    @Option(names = "--catalog", paramLabel = "NAME", description = "The CatalogSource, as NAME or NAMESPACE/NAME.")
    String catalog = "";

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Default: the subscribed channel, otherwise the default channel.")
    String channel = "";

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "The release to describe. Default: the installed one, otherwise the newest in the channel.")
    String version = "";

    @Option(
            names = "--details",
            description = "Also print the description, every version and image, the RBAC rules and the examples.")
    boolean details;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    record Report(
            @JsonProperty("package") @Nullable PackageDetail offered,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<InstalledOperatorStatus> installed,
            List<String> notes) {}

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            InstalledOperatorList all = new InstalledOperatorLister(kube).list(namespace);
            List<InstalledOperatorStatus> installed = all.named(name);
            List<String> notes = new ArrayList<>(all.notes());
            var packageClient = new PackageApiClient(kube);
            PackageDetail offered = installed.isEmpty()
                    ? packageClient.show(new PackageReleaseQuery(
                            namespace.isEmpty() ? kube.defaultNamespace() : namespace, name, catalog, channel, version))
                    : offered(packageClient, installed.get(0), notes).orElse(null);
            var report = new Report(offered, installed, notes);
            output.print(terminal, report, () -> print(report));
            return ExitCode.DONE;
        }
    }

    /** An installed operator is still shown if its package cannot be found. */
    private Optional<PackageDetail> offered(
            PackageApiClient packageClient, InstalledOperatorStatus operator, List<String> notes) {
        var asked = new PackageReleaseQuery(operator.namespace(), operator.packageName(), catalog, channel, version);
        if (!catalog.isEmpty() || !channel.isEmpty() || !version.isEmpty()) {
            return Optional.of(packageClient.show(catalog.isEmpty() ? asked.from(operator.catalog()) : asked));
        }
        try {
            return Optional.of(installedRelease(packageClient, asked.from(operator.catalog()), operator, notes));
        } catch (PackageApiException | InputException e) {
            notes.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    /** Falls back to the newest release if none is installed, or the channel no longer lists it. */
    private static PackageDetail installedRelease(
            PackageApiClient packageClient,
            PackageReleaseQuery query,
            InstalledOperatorStatus operator,
            List<String> notes) {
        try {
            return packageClient.show(query.at(operator.channel(), operator.csv()));
        } catch (InputException unlisted) {
            PackageDetail newest = packageClient.show(query.at(operator.channel(), ""));
            notes.add("the channel does not list the installed " + operator.csv()
                    + ", so its newest release is described");
            return newest;
        }
    }

    private void print(Report report) {
        var describePrinter = new DescribePrinter(terminal);
        if (report.offered != null) {
            new PackagePrinter(describePrinter, report.offered, details).print();
        }
        report.installed.forEach(operator -> OperatorPrinter.print(describePrinter, operator));
        if (report.offered != null) {
            report.offered.notes().forEach(terminal::warn);
        }
        report.notes.forEach(terminal::warn);
        report.installed.stream()
                .flatMap(operator -> OperatorPrinter.nextStep(operator).stream())
                .forEach(terminal::note);
        if (report.installed.isEmpty() && report.notes.isEmpty()) {
            terminal.note("\nIt is not installed" + (namespace.isEmpty() ? "" : " in namespace " + namespace)
                    + "; 'jolm install " + name + " --dry-run' shows what that would do.");
        }
    }
}
