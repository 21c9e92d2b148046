package dev.jolm.cli.change;

import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.cli.inspect.TroubleshootingPrinter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TextStyle;
import dev.jolm.cli.terminal.TimedStepPrinter;
import dev.jolm.client.install.OperatorChangeResult;
import dev.jolm.client.install.PreparedOperatorChange;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Previews a prepared change, asks for confirmation, waits for it and prints the result. */
record OperatorChangeRunner(
        Terminal terminal, OperatorChangeOptions options, Consumer<OperatorChangeJsonReport> reports) {
    /** Prints the report at once. */
    OperatorChangeRunner(Terminal terminal, OperatorChangeOptions options) {
        this(terminal, options, report -> options.output.print(terminal, report, () -> {}));
    }

    <T> T prepare(Supplier<T> preparation) {
        try (ProgressIndicator unused = terminal.progress("Previewing the change")) {
            return preparation.get();
        }
    }

    /** Asks for confirmation first, and does nothing if nothing would change. */
    int propose(PreparedOperatorChange change, String question) throws InterruptedException {
        if (change.changesNothing() && !change.isRefused()) {
            if (options.output.isMarkdown()) {
                MarkdownPreviewPrinter.print(terminal, change);
            }
            change.preview().notes().forEach(note -> terminal.note(UntrustedTextFormatter.oneLine(note.message())));
            terminal.note("Nothing to do: " + change.packageName() + " is unchanged.");
            return report(OperatorChangeJsonReport.of(change, OperatorChangeJsonReport.UNCHANGED), ExitCode.DONE);
        }
        return run(change, () -> options.confirms(terminal, question));
    }

    int run(PreparedOperatorChange change, BooleanSupplier agreed) throws InterruptedException {
        if (options.output.isMarkdown()) {
            MarkdownPreviewPrinter.print(terminal, change);
        } else {
            options.previewTerminal(terminal).ifPresent(shown -> PreviewPrinter.print(shown, change));
        }
        if (change.isRefused()) {
            if (options.output.isText() && terminal.showsBothStreams() && !change.changesNothing()) {
                terminal.error("the change was rejected for the problems above, and nothing was changed");
            } else {
                printRejection(terminal, change);
            }
            return report(OperatorChangeJsonReport.of(change, OperatorChangeJsonReport.REFUSED), ExitCode.FAILED);
        }
        change.warning().ifPresent(terminal::warn);
        change.earlyStopReason().ifPresent(terminal::warn);
        if (options.dryRun) {
            terminal.note("Dry run: nothing was changed.");
            return report(
                    OperatorChangeJsonReport.of(change, OperatorChangeJsonReport.DRY_RUN),
                    change.earlyStopReason().isPresent() ? ExitCode.FAILED : ExitCode.DONE);
        }
        if (!agreed.getAsBoolean()) {
            return report(OperatorChangeJsonReport.of(change, OperatorChangeJsonReport.DECLINED), ExitCode.FAILED);
        }
        OperatorChangeResult result = execute(change);
        reports.accept(OperatorChangeJsonReport.of(change, result));
        if (options.output.isText()) {
            OperatorTablePrinter.print(terminal, result.operators());
        }
        printResult(change, result);
        return result.succeeded() ? ExitCode.DONE : ExitCode.FAILED;
    }

    int report(OperatorChangeJsonReport report, int exit) {
        reports.accept(report);
        return exit;
    }

    static void printRejection(Terminal terminal, PreparedOperatorChange refused) {
        Problem problem = refused.preview().problems().get(0);
        terminal.error("the change was rejected, and nothing was changed. "
                + UntrustedTextFormatter.oneLine(problem.reason() + ": " + problem.message()));
    }

    private OperatorChangeResult execute(PreparedOperatorChange change) throws InterruptedException {
        var stepLog = new TimedStepPrinter(terminal);
        String interruptMessage =
                "Stopped waiting. The manager continues with the changes already made; an InstallPlan that needs"
                        + " approval waits for 'jolm approve'. To check the status: " + why(change);
        try (var unused = new CtrlCNoticePrinter(terminal, interruptMessage);
                ProgressIndicator progress = terminal.progress("Waiting for the manager")) {
            return change.execute(options.timeout, event -> stepLog.show(event, progress));
        }
    }

    private void printResult(PreparedOperatorChange change, OperatorChangeResult result) {
        result.why().forEach(operator -> terminal.note(TroubleshootingPrinter.of(operator) + "\n"));
        String cause = UntrustedTextFormatter.oneLine(result.reason() + ": " + result.message());
        switch (result.ending()) {
            case Succeeded -> terminal.note(TextStyle.GOOD, "Succeeded:", success(change, result));
            case TimedOut ->
                terminal.error(change.packageName() + " was not ready in time (--timeout). " + cause
                        + ". The manager continues; to check the status: " + why(change));
            case RequiresApproval ->
                terminal.error("an InstallPlan needs a separate approval. "
                        + UntrustedTextFormatter.oneLine(result.message()));
            case Failed ->
                terminal.error(change.packageName()
                        + (result.reason().equals(CsvReason.ScaledToZero.name())
                                ? " is not running. "
                                : " has failed. ")
                        + cause);
        }
    }

    private static String success(PreparedOperatorChange change, OperatorChangeResult result) {
        return result.operators().stream()
                .findFirst()
                .map(operator -> operator.csv() + " is running in namespace "
                        + change.subscription().namespace() + "."
                        + (operator.heldBack().isEmpty()
                                ? ""
                                : "\n" + UntrustedTextFormatter.oneLine(operator.heldBack())))
                .orElse(change.packageName() + " stays at its current release.");
    }

    private static String why(PreparedOperatorChange change) {
        return "jolm why " + change.subscription().name() + " -n "
                + change.subscription().namespace();
    }
}
