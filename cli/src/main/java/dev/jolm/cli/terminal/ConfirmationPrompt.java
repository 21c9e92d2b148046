package dev.jolm.cli.terminal;

import dev.jolm.api.DisplayText;
import java.io.Console;
import java.util.Optional;

/** Asks the person at the terminal. */
public final class ConfirmationPrompt {
    private ConfirmationPrompt() {}

    /** Whether they say yes; none if there is nobody to ask. */
    @SuppressWarnings("SystemConsoleNull")
    public static Optional<Boolean> ask(String question) {
        Console console = System.console();
        if (console == null || !isTerminal(console)) {
            return Optional.empty();
        }
        String answer = console.readLine("%s [y/N] ", DisplayText.oneLine(question));
        return Optional.of(answer != null && answer.strip().matches("(?i)y|yes"));
    }

    /** Java 22 to 24 give a console for pipes too, and have a method that tells. */
    private static boolean isTerminal(Console console) {
        try {
            return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }
}
