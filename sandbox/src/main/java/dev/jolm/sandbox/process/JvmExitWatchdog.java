package dev.jolm.sandbox.process;

import dev.jolm.api.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A shell script that waits for end of input. This JVM holds the other end of the pipe, which the kernel closes even
 * after SIGKILL, when no shutdown hook runs.
 */
public final class JvmExitWatchdog implements AutoCloseable {
    private static final Path SHELL = Path.of("/bin/sh");
    private static final long PATIENCE_SECONDS = 20;

    private final Process process;
    private final CompletableFuture<Integer> exit;

    JvmExitWatchdog(ProcessBuilder shell) {
        try {
            process = shell.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        exit = process.onExit().thenApply(Process::exitValue);
    }

    /** Deletes files and directories on close, or when this JVM exits. */
    public static JvmExitWatchdog removing(List<Path> paths) {
        // After SIGKILL of the JVM, a daemon may still be writing during the first attempt.
        String script = "read -r _; rm -rf -- \"$@\" || { sleep 1; rm -rf -- \"$@\"; }";
        ProcessBuilder shell = shell(script, paths.stream().map(Path::toString).toList());
        shell.environment().merge("PATH", "/usr/bin:/bin", (given, standard) -> standard + ":" + given);
        return new JvmExitWatchdog(shell.redirectOutput(ProcessBuilder.Redirect.DISCARD));
    }

    /** Fails on systems without a POSIX shell. */
    public static void requireShell() {
        if (!Files.isExecutable(SHELL)) {
            throw new InputException("the sandbox needs " + SHELL + "; on Windows, run it in WSL");
        }
    }

    static ProcessBuilder shell(String script, List<String> arguments) {
        List<String> command = new ArrayList<>();
        // With the script in its own session, Ctrl-C reaches only the JVM, which then shuts down in order.
        Stream.of("/usr/bin/setsid", "/bin/setsid")
                .filter(setsid -> Files.isExecutable(Path.of(setsid)))
                .findFirst()
                .ifPresent(command::add);
        command.addAll(List.of(SHELL.toString(), "-c", "trap '' HUP INT\n" + script, "jolm-sandbox"));
        command.addAll(arguments);
        return new ProcessBuilder(command).redirectErrorStream(true);
    }

    CompletableFuture<Integer> exit() {
        return exit.copy();
    }

    /** Closes the pipe and waits for the script to finish, even if this thread was interrupted. */
    @Override
    public void close() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        exit().completeOnTimeout(-1, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }
}
