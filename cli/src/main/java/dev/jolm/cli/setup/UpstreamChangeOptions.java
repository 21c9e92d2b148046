package dev.jolm.cli.setup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.setup.SetupProgressListener;
import dev.jolm.client.takeover.UpstreamChangePlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options, review and report that {@code hand-back} and {@code clean-up} share. */
final class UpstreamChangeOptions {
    @Option(names = "--dry-run", description = "Show each change and validate it on the API server, without making it.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Skip the confirmation prompt. Required without a terminal.")
    boolean yes;

    @Mixin
    OutputFormatOption output;

    @Mixin
    KubeconfigOptions cluster;

    enum Result {
        Succeeded,
        Unchanged,
        DryRun,
        Refused,
        Declined,
        TimedOut
    }

    @JsonInclude(JsonInclude.Include.ALWAYS)
    record Report(
            Result result,
            String message,
            List<UpstreamChangePlan.Change> changes,
            List<UpstreamChangePlan.Change> kept,
            List<String> risks,
            List<String> notes) {}

    /** When stdout has JSON or YAML, a user who is prompted must still see the plan. */
    void show(Terminal terminal, UpstreamChangePlan plan) {
        if (output.isText() || !(dryRun || yes)) {
            Consumer<String> line = output.isText() ? terminal::print : terminal::note;
            Stream.concat(plan.changes().stream(), plan.kept().stream())
                    .forEach(change ->
                            line.accept(change.action() + " " + UntrustedTextFormatter.oneLine(change.describe())));
        }
        Stream.concat(plan.notes().stream(), plan.risks().stream())
                .map(UntrustedTextFormatter::oneLine)
                .forEach(terminal::warn);
    }

    /** How the command ends if it is not to make the changes. */
    Optional<Result> stops(String question) {
        if (dryRun) {
            return Optional.of(Result.DryRun);
        }
        return yes || ConfirmationPrompt.require(question) ? Optional.empty() : Optional.of(Result.Declined);
    }

    /** Returns the exit code. */
    int report(Terminal terminal, UpstreamChangePlan plan, Result result, String message) {
        if (result == Result.Refused || result == Result.TimedOut) {
            terminal.error(message);
        } else {
            terminal.note(message);
        }
        output.print(
                terminal,
                new Report(result, message, plan.changes(), plan.kept(), plan.risks(), plan.notes()),
                () -> {});
        return switch (result) {
            case Succeeded, Unchanged, DryRun -> ExitCode.DONE;
            case Refused, Declined, TimedOut -> ExitCode.FAILED;
        };
    }

    /** The plan has listed the objects already, and stdout may be JSON. */
    static SetupProgressListener listener(Terminal terminal, ProgressIndicator progress) {
        return new SetupProgressListener() {
            @Override
            public void result(String line) {
                terminal.note(line);
            }

            @Override
            public void waiting(String activity) {
                progress.update(activity);
            }

            @Override
            public void warn(String text) {
                terminal.warn(text);
            }
        };
    }
}
