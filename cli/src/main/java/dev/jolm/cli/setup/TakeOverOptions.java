package dev.jolm.cli.setup;

import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.takeover.TakeOverPlan;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What {@code jolm setup} may be told about upstream OLM. */
final class TakeOverOptions {
    @Option(names = "--take-over", description = "Replace the upstream OLM that runs here, and adopt its operators.")
    boolean wanted;

    @Option(
            names = {"-y", "--yes"},
            description = "Take over without asking. It asks only on a terminal.")
    boolean yes;

    /** Shows the survey, and throws {@link CancellationException} if the person then says no. */
    Consumer<TakeOverPlan> review(Terminal terminal, ProgressIndicator progress, boolean dryRun) {
        return overPlan -> progress.pause(() -> {
            TakeOverPrinter.print(terminal, overPlan);
            if (!yes
                    && !dryRun
                    && overPlan.obstacles().isEmpty()
                    && !ConfirmationPrompt.ask("Take over?").orElse(true)) {
                throw new CancellationException();
            }
        });
    }
}
