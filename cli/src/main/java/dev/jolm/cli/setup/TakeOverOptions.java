package dev.jolm.cli.setup;

import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.takeover.TakeOverPlan;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The {@code jolm setup} options for replacing upstream OLM. */
final class TakeOverOptions {
    @Option(names = "--take-over", description = "Replace the upstream OLM in this cluster, and adopt its operators.")
    boolean wanted;

    @Option(
            names = {"-y", "--yes"},
            description = "Skip the take-over confirmation prompt, which appears only on a terminal.")
    boolean yes;

    /** Prints the plan, and throws {@link CancellationException} if the user declines. */
    Consumer<TakeOverPlan> review(Terminal terminal, ProgressIndicator progress, boolean dryRun) {
        return plan -> progress.pause(() -> {
            TakeOverPlanPrinter.print(terminal, plan);
            if (!yes
                    && !dryRun
                    && plan.obstacles().isEmpty()
                    && !ConfirmationPrompt.ask("Take over?").orElse(true)) {
                throw new CancellationException();
            }
        });
    }
}
