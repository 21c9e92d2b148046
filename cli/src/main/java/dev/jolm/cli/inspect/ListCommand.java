package dev.jolm.cli.inspect;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.options.NamespaceOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.installed.InstalledOperatorList;
import dev.jolm.client.installed.InstalledOperatorLister;
import dev.jolm.kube.KubeClient;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        sortOptions = false,
        description = {
            "List the installed operators, with their health, pins and waiting upgrades.",
            "Does not need the package API, and also works on a cluster managed by upstream OLM."
        })
public final class ListCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    NamespaceOptions scope;

    @Option(names = "--outdated", description = "List only operators with a newer release that is not installed.")
    boolean outdated;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            String namespace = scope.namespace(kube);
            var operatorLister = new InstalledOperatorLister(kube, operator -> !outdated || operator.isOutdated());
            InstalledOperatorList found = operatorLister.list(namespace);
            output.print(terminal, found, () -> print(found, namespace, operatorLister));
            // Fail if nothing could be read, so that the empty list is not mistaken for "nothing is installed".
            return found.operators().isEmpty() && !found.notes().isEmpty() ? ExitCode.FAILED : ExitCode.DONE;
        }
    }

    private void print(InstalledOperatorList found, String namespace, InstalledOperatorLister operatorLister) {
        if (!found.operators().isEmpty()) {
            terminal.print(OperatorPrinter.table(found.operators(), namespace.isEmpty(), Instant.now()));
        } else if (found.notes().isEmpty() && outdated) {
            terminal.note("No operator is outdated"
                    + (namespace.isEmpty() ? "." : " in namespace " + namespace + "; try -A."));
        } else if (found.notes().isEmpty()) {
            terminal.note(
                    namespace.isEmpty()
                            ? "No operator is installed; 'jolm search' lists the available packages."
                            : "No operator is installed in namespace " + namespace + "; try -A.");
        }
        List<String> elsewhere = operatorLister.servingFromElsewhere(namespace).stream()
                .map(serving -> serving.original().namespace())
                .distinct()
                .sorted()
                .toList();
        if (!elsewhere.isEmpty()) {
            terminal.note("Operators in " + UntrustedTextFormatter.list(elsewhere, 5) + " also target this namespace.");
        }
        found.operators().stream()
                .flatMap(operator -> OperatorPrinter.nextStep(operator).stream())
                .forEach(terminal::note);
        found.notes().forEach(terminal::warn);
    }
}
