package dev.jolm.cli.terminal;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import java.io.Console;
import java.util.Optional;

/** Asks the user a yes/no question on the terminal. */
public final class ConfirmationPrompt {
    private ConfirmationPrompt() {}

    /** The answer. Throws {@link InputException} if there is no terminal. */
    public static boolean require(String question) {
        return ask(question)
                .orElseThrow(
                        () -> new InputException(
                                "cannot ask for confirmation without a terminal, so nothing was changed; add --yes to proceed, or --dry-run to preview"));
    }

    /** The answer; empty if there is no terminal. */
    @SuppressWarnings("SystemConsoleNull")
    public static Optional<Boolean> ask(String question) {
        Console console = System.console();
        if (console == null || !isTerminal(console)) {
            return Optional.empty();
        }
        String answer = console.readLine("%s [y/N] ", UntrustedTextFormatter.oneLine(question));
        return Optional.of(answer != null && answer.strip().matches("(?i)y|yes"));
    }

    /** Java 22 to 24 return a console for pipes too, and add an {@code isTerminal} method. */
    private static boolean isTerminal(Console console) {
        try {
            return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
