package dev.jolm.cli;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.PreviewUnavailableException;
import dev.jolm.client.catalog.PackageApiException;
import dev.jolm.kube.ApiException;
import dev.jolm.registry.RegistryException;
import dev.jolm.sandbox.SandboxException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns any failure into one message and an exit code. */
record ErrorHandler(Terminal terminal, BooleanSupplier debug) {
    /** Exceptions whose message needs no stack trace. */
    private static final List<Class<?>> EXPECTED = List.of(
            ApiException.class,
            PackageApiException.class,
            PreviewUnavailableException.class,
            RegistryException.class,
            SandboxException.class,
            TimeoutException.class);

    int usage(ParameterException usageError) {
        CommandLine command = usageError.getCommandLine();
        if (usageError.getMessage() != null && usageError.getMessage().startsWith("Missing required subcommand")) {
            command.usage(terminal.err());
            return ExitCode.BAD_INPUT;
        }
        terminal.error(
                usageError instanceof UnmatchedArgumentException unknown ? describe(unknown) : message(usageError));
        terminal.note("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.BAD_INPUT;
    }

    int report(Throwable failure) {
        if (isShuttingDown()) {
            return ExitCode.FAILED;
        }
        boolean traced = debug.getAsBoolean();
        if (traced) {
            terminal.trace(failure);
        }
        if (failure instanceof InputException) {
            terminal.error(message(failure));
            return ExitCode.BAD_INPUT;
        }
        if (failure instanceof OutOfMemoryError) {
            terminal.error("out of memory; increase the heap, for example with JOLM_JAVA_OPTS=-Xmx4g");
        } else if (EXPECTED.stream().anyMatch(type -> type.isInstance(failure))) {
            terminal.error(message(failure));
        } else {
            terminal.error(message(failure) + (traced ? "" : " (--debug shows the details)"));
        }
        return ExitCode.FAILED;
    }

    /** Failures after Ctrl-C are caused by the shutdown itself. */
    private static boolean isShuttingDown() {
        try {
            return Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException shuttingDown) {
            return true;
        }
    }

    private static String describe(UnmatchedArgumentException unknown) {
        String word = unknown.getUnmatched().get(0);
        CommandLine command = unknown.getCommandLine();
        if (unknown.isUnknownOption()) {
            return "unknown option '" + word + "'"
                    + hint(command.getCommandSpec().optionsMap().keySet(), word.split("=", 2)[0]);
        }
        Set<String> commands = command.getSubcommands().keySet();
        return commands.isEmpty()
                ? "unexpected argument '" + word + "'"
                : "unknown command '" + word + "'" + hint(commands, word);
    }

    private static String hint(Set<String> known, String typed) {
        return UntrustedTextFormatter.nearest(typed, known)
                .map(closest -> "; did you mean '" + closest + "'?")
                .orElse("");
    }

    private static String message(Throwable failure) {
        String message = failure.getMessage();
        return message == null ? failure.toString() : message;
    }
}
