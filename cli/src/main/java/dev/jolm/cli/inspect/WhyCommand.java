package dev.jolm.cli.inspect;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.options.NamespaceOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.client.troubleshoot.TroubleshootingReport;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        sortOptions = false,
        description = {
            "Check an operator from its Subscription to its pods, and show the cause and the remedy if it is not running.",
            "Changes nothing, and also works on a cluster managed by upstream OLM. Exits 1 unless all operators are healthy."
        })
public final class WhyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "A Subscription, a package or a CSV. Default: every operator.")
    String name = "";

    @Mixin
    NamespaceOptions scope;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    record Report(
            boolean healthy,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<TroubleshootingReport> operators,
            List<String> notes) {}

    WhyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            String where = scope.namespace(kube);
            var troubleshooter = new OperatorTroubleshooter(kube);
            List<TroubleshootingReport> operators = troubleshooter.explain(where, name);
            var report = new Report(
                    operators.stream().allMatch(TroubleshootingReport::healthy), operators, troubleshooter.notes());
            output.print(terminal, report, () -> print(report, where));
            return report.healthy ? ExitCode.DONE : ExitCode.FAILED;
        }
    }

    /** When there are several operators, each healthy one is printed on one line. */
    private void print(Report report, String where) {
        if (report.operators.isEmpty()) {
            report.notes.forEach(terminal::warn);
            terminal.note(
                    where.isEmpty()
                            ? "No operators found."
                            : "No operators found in namespace " + where + "; try -n NAMESPACE or -A.");
        }
        Predicate<TroubleshootingReport> brief = operator -> operator.healthy()
                && operator.notes().isEmpty()
                && operator.chain().stream().noneMatch(link -> link.state() == TroubleshootingReport.State.Waiting)
                && report.operators.size() > 1;
        List<String> parts = Stream.concat(
                        Stream.of(report.operators.stream()
                                .filter(brief)
                                .map(TroubleshootingPrinter::verdict)
                                .collect(joining("\n"))),
                        report.operators.stream().filter(brief.negate()).map(TroubleshootingPrinter::of))
                .filter(part -> !part.isEmpty())
                .toList();
        if (!parts.isEmpty()) {
            terminal.print(String.join("\n\n", parts));
        }
    }
}
