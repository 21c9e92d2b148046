package dev.jolm.cli.change;

import dev.jolm.admin.install.ChangeResult;
import dev.jolm.admin.install.PreparedChange;
import dev.jolm.cli.Exit;
import dev.jolm.cli.local.Timeline;
import dev.jolm.cli.preview.PreviewText;
import dev.jolm.cli.terminal.Progress;
import dev.jolm.cli.terminal.Style;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.why.ChainText;
import dev.jolm.model.Problem;
import dev.jolm.model.Text;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes a prepared change through its preview, the question, the wait and the verdict. */
record ChangeRun(Terminal terminal, ChangeOptions options) {
    <T> T prepare(Supplier<T> preparation) {
        try (Progress unused = terminal.progress("Working out what would happen")) {
            return preparation.get();
        }
    }

    /** Asks first, and does nothing where nothing would change. */
    int propose(PreparedChange change, String question) throws InterruptedException {
        if (change.changesNothing() && !change.isRefused()) {
            change.preview().notes().forEach(note -> terminal.note(Text.oneLine(note.message())));
            terminal.note("Nothing to do: " + change.packageName() + " stays as it is.");
            return report(ChangeReport.of(change, ChangeReport.UNCHANGED), Exit.DONE);
        }
        return run(change, () -> options.confirms(terminal, question));
    }

    int run(PreparedChange change, BooleanSupplier agreed) throws InterruptedException {
        options.audience(terminal).ifPresent(shown -> show(shown, change));
        if (change.isRefused()) {
            complain(terminal, change);
            return report(ChangeReport.of(change, "Refused"), Exit.FAILED);
        }
        change.warning().ifPresent(terminal::warn);
        change.stopsShort().ifPresent(terminal::warn);
        if (options.dryRun) {
            terminal.note("Dry run: nothing was changed.");
            return report(
                    ChangeReport.of(change, ChangeReport.DRY_RUN),
                    change.stopsShort().isPresent() ? Exit.FAILED : Exit.DONE);
        }
        if (!agreed.getAsBoolean()) {
            return report(ChangeReport.of(change, ChangeReport.DECLINED), Exit.FAILED);
        }
        ChangeResult result = carryOut(change);
        options.output.print(
                terminal, ChangeReport.of(change, result), () -> OperatorsTable.print(terminal, result.operators()));
        conclude(change, result);
        return result.succeeded() ? Exit.DONE : Exit.FAILED;
    }

    int report(ChangeReport report, int exit) {
        options.output.print(terminal, report, () -> {});
        return exit;
    }

    static void complain(Terminal terminal, PreparedChange refused) {
        Problem problem = refused.preview().problems().get(0);
        terminal.error(
                "refused, and nothing was changed. " + Text.oneLine(problem.reason() + ": " + problem.message()));
    }

    private static void show(Terminal shown, PreparedChange change) {
        if (change.changesNothing()) {
            return;
        }
        List<String> writes = Stream.concat(change.edits().stream(), change.approvals().stream())
                .toList();
        if (!change.isRefused() && !writes.isEmpty()) {
            shown.print(Style.HEADING, "Edits");
            writes.forEach(edit -> shown.print("  " + Text.oneLine(edit)));
            shown.print("");
        }
        PreviewText.print(shown, change.preview());
        shown.print("");
    }

    private ChangeResult carryOut(PreparedChange change) throws InterruptedException {
        var timeline = new Timeline(terminal);
        String parting = "Stopped waiting. What was written stays, and the manager goes on with it; a plan that needs"
                + " approval waits for 'jolm approve'. To see how it stands: " + why(change);
        try (var unused = new Parting(terminal, parting);
                Progress progress = terminal.progress("Waiting for the manager")) {
            return change.carryOut(options.timeout, event -> timeline.show(event, progress));
        }
    }

    private void conclude(PreparedChange change, ChangeResult result) {
        result.why().forEach(operator -> terminal.note(ChainText.of(operator) + "\n"));
        String cause = Text.oneLine(result.reason() + ": " + result.message());
        switch (result.ending()) {
            case Succeeded -> terminal.note(Style.GOOD, "Succeeded:", success(change, result));
            case TimedOut ->
                terminal.error(change.packageName() + " was not ready in time (--timeout). " + cause
                        + ". The manager goes on; to see how it stands: " + why(change));
            case RequiresApproval ->
                terminal.error(
                        "a plan needs an approval that this command does not give. " + Text.oneLine(result.message()));
            case Failed -> terminal.error(change.packageName() + " has failed. " + cause);
        }
    }

    private static String success(PreparedChange change, ChangeResult result) {
        return result.operators().stream()
                .findFirst()
                .map(operator -> operator.csv() + " runs in namespace "
                        + change.subscription().namespace() + "."
                        + (operator.heldBack().isEmpty() ? "" : "\n" + Text.oneLine(operator.heldBack())))
                .orElse(change.packageName() + " keeps its release.");
    }

    private static String why(PreparedChange change) {
        return "jolm why " + change.subscription().name() + " -n "
                + change.subscription().namespace();
    }
}
