package dev.jolm.cli.change;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.cli.terminal.TimedStepPrinter;
import dev.jolm.client.AccessReviewer;
import dev.jolm.client.uninstall.UninstallPlan;
import dev.jolm.client.uninstall.UninstallPlanEntry;
import dev.jolm.client.uninstall.UninstallProgressEvent;
import dev.jolm.client.uninstall.UninstallRequest;
import dev.jolm.client.uninstall.UninstallResult;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "uninstall",
        sortOptions = false,
        description = {
            "List what will be deleted and kept and, after confirmation, remove an operator and its resources.",
            "Fails if another operator depends on it. CRDs and custom resources are kept by default."
        })
public final class UninstallCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "NAME", description = OperatorChangeOptions.NAME)
    List<String> names = new ArrayList<>();

    @Option(
            names = "--delete-operands",
            description = "Delete its custom resources first, while the operator can still handle their finalizers.")
    boolean deleteOperands;

    @Option(names = "--delete-crds", description = "Like --delete-operands, and also delete its CRDs.")
    boolean deleteCrds;

    @Option(names = "--prune", description = "Also remove its dependencies that are no longer needed.")
    boolean prune;

    @Mixin
    OperatorChangeOptions options;

    /** @param result {@code DryRun}, {@code Unchanged}, {@code Declined}, or how the uninstall ended */
    record Report(
            List<String> packages,
            String namespace,
            String result,
            String message,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<UninstallPlanEntry> goes,
            @JsonInclude(JsonInclude.Include.ALWAYS) List<UninstallPlanEntry> stays,
            List<String> notes) {}

    UninstallCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        try (KubeClient kube = options.cluster.connect()) {
            var uninstallRequest =
                    new UninstallRequest(options.namespace(kube), names, deleteOperands, deleteCrds, prune);
            UninstallPlan uninstall = new OperatorChangeRunner(terminal, options)
                    .prepare(() -> UninstallPlan.prepare(kube, uninstallRequest));
            uninstall.notes().forEach(terminal::warn);
            Ending ending = run(
                    uninstall,
                    uninstallRequest.namespace(),
                    options.dryRun
                            ? List.of()
                            : UninstallPlan.missingPermissions(new AccessReviewer(kube), uninstallRequest.namespace()));
            var report = new Report(
                    uninstall.packages(),
                    uninstallRequest.namespace(),
                    ending.result,
                    ending.message,
                    uninstall.toDelete(),
                    uninstall.toKeep(),
                    uninstall.notes());
            options.output.print(terminal, report, () -> {});
            return ending.exit;
        }
    }

    private record Ending(String result, String message, int exit) {}

    private Ending run(UninstallPlan uninstall, String namespace, List<String> lacks) throws InterruptedException {
        String packages = String.join(", ", uninstall.packages());
        Optional<String> refusal = lacks.isEmpty()
                ? uninstall.refusal()
                : Optional.of(String.join(" ", lacks) + " Ask for the edit role there");
        if (refusal.isPresent()) {
            terminal.error(
                    "cannot uninstall, and nothing was changed: " + UntrustedTextFormatter.oneLine(refusal.get()));
            return new Ending(UninstallResult.Ending.Refused.name(), refusal.get(), ExitCode.FAILED);
        }
        options.previewTerminal(terminal)
                .ifPresent(shown ->
                        shown.print(UninstallPlanPrinter.of(uninstall.toDelete(), uninstall.toKeep(), namespace)));
        if (uninstall.toDelete().isEmpty()) {
            terminal.note("Nothing to do: " + packages + " is no longer installed in namespace " + namespace + ".");
            return new Ending(OperatorChangeJsonReport.UNCHANGED, "", ExitCode.DONE);
        }
        if (options.dryRun) {
            terminal.note("Dry run: nothing was changed.");
            return new Ending(OperatorChangeJsonReport.DRY_RUN, "", ExitCode.DONE);
        }
        if (!options.confirms(terminal, "Uninstall " + packages + " from namespace " + namespace + "?")) {
            return new Ending(OperatorChangeJsonReport.DECLINED, "", ExitCode.FAILED);
        }
        UninstallResult result = execute(uninstall);
        if (result.ending() != UninstallResult.Ending.Succeeded) {
            terminal.error("the uninstall did not finish in time (--timeout); "
                    + UntrustedTextFormatter.oneLine(result.message()));
            return new Ending(result.ending().name(), result.message(), ExitCode.FAILED);
        }
        terminal.note(TextStyle.GOOD, "Succeeded:", "uninstalled " + packages + ".");
        return new Ending(result.ending().name(), "", ExitCode.DONE);
    }

    private UninstallResult execute(UninstallPlan uninstall) throws InterruptedException {
        var stepLog = new TimedStepPrinter(terminal);
        String interruptMessage =
                "Interrupted. Deletions that have started continue, and the rest is kept; run the same command again to finish.";
        try (var unused = new CtrlCNoticePrinter(terminal, interruptMessage);
                ProgressIndicator progress = terminal.progress("Uninstalling")) {
            return uninstall.execute(options.timeout, event -> {
                if (event instanceof UninstallProgressEvent.Removed removed) {
                    stepLog.step("Removed " + UninstallPlanPrinter.tally(removed.items()));
                } else if (event instanceof UninstallProgressEvent.Blocked blocked) {
                    terminal.warn(blocked.message());
                } else if (event instanceof UninstallProgressEvent.Waiting waiting) {
                    progress.update("Waiting for " + waiting.item().describe() + " to be deleted"
                            + (waiting.finalizers().isEmpty()
                                    ? ""
                                    : ", blocked by " + String.join(", ", waiting.finalizers())));
                }
            });
        }
    }
}
