package dev.jolm.cli;

import dev.jolm.cli.terminal.Terminal;
import dev.jolm.model.InputException;
import java.util.Set;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever goes wrong into one message and an exit code. */
record Failures(Terminal terminal, BooleanSupplier debug) {
    int usage(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        if (mistake.getMessage() != null && mistake.getMessage().startsWith("Missing required subcommand")) {
            command.usage(terminal.err());
            return Exit.BAD_INPUT;
        }
        terminal.error(mistake instanceof UnmatchedArgumentException unknown ? describe(unknown) : message(mistake));
        terminal.note("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return Exit.BAD_INPUT;
    }

    int report(Throwable failure) {
        boolean traced = debug.getAsBoolean();
        if (traced) {
            terminal.trace(failure);
        }
        if (failure instanceof InputException) {
            terminal.error(message(failure));
            return Exit.BAD_INPUT;
        }
        if (failure instanceof OutOfMemoryError) {
            terminal.error("out of memory; allow more, as with JOLM_JAVA_OPTS=-Xmx4g");
        } else {
            terminal.error(message(failure) + (traced ? "" : " (--debug shows the details)"));
        }
        return Exit.FAILED;
    }

    private static String describe(UnmatchedArgumentException unknown) {
        String word = unknown.getUnmatched().get(0);
        CommandLine command = unknown.getCommandLine();
        if (unknown.isUnknownOption()) {
            return "unknown option '" + word + "'"
                    + Suggestion.among(command.getCommandSpec().optionsMap().keySet(), word.split("=", 2)[0]);
        }
        Set<String> commands = command.getSubcommands().keySet();
        return commands.isEmpty()
                ? "unexpected argument '" + word + "'"
                : "unknown command '" + word + "'" + Suggestion.among(commands, word);
    }

    private static String message(Throwable failure) {
        String message = failure.getMessage();
        return message == null ? failure.toString() : message;
    }
}
