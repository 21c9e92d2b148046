package dev.jolm.sandbox.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A child process with a log file. It is killed on close, and when this JVM exits for any reason. */
public final class ChildProcess implements AutoCloseable {
    private static final int TAIL_BYTES = 8192;
    private static final int TAIL_LINES = 10;
    private static final int TAIL_LINE_LENGTH = 400;

    private static final String SUPERVISE = """
            exec 3<&0
            "$@" </dev/null 3<&- &
            program=$!
            { read -r _ <&3; kill -9 $program; } 2>/dev/null &
            watcher=$!
            wait $program 2>/dev/null
            status=$?
            { kill -9 $watcher; wait $watcher; } 2>/dev/null
            exit $status
            """;

    private final String name;
    private final Path log;
    private final JvmExitWatchdog shellWatchdog;

    private ChildProcess(String name, Path log, JvmExitWatchdog shellWatchdog) {
        this.name = name;
        this.log = log;
        this.shellWatchdog = shellWatchdog;
    }

    /** Starts a command in a directory, with exactly the given environment. */
    public static ChildProcess start(List<String> command, Path directory, Map<String, String> environment, Path log) {
        ProcessBuilder shell = JvmExitWatchdog.shell(SUPERVISE, command)
                .directory(directory.toFile())
                .redirectOutput(log.toFile());
        shell.environment().clear();
        shell.environment().putAll(environment);
        return new ChildProcess(Path.of(command.get(0)).getFileName().toString(), log, new JvmExitWatchdog(shell));
    }

    public String name() {
        return name;
    }

    /** Completes with the program's exit status. */
    public CompletableFuture<Integer> exit() {
        return shellWatchdog.exit();
    }

    /** What happened, followed by the last lines of the log, which are safe to print. */
    public String report(String event) {
        List<String> lines = tail().lines().filter(line -> !line.isBlank()).toList();
        if (lines.isEmpty()) {
            return name + " " + event + ", and logged nothing";
        }
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line ->
                        "\n  " + UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(line), TAIL_LINE_LENGTH))
                .collect(joining("", name + " " + event + "; its log ends:", ""));
    }

    private String tail() {
        try (var file = new RandomAccessFile(log.toFile(), "r")) {
            long length = file.length();
            byte[] end = new byte[(int) Math.min(length, TAIL_BYTES)];
            file.seek(length - end.length);
            file.readFully(end);
            return new String(end, UTF_8);
        } catch (IOException e) {
            return "(cannot read " + log + ")";
        }
    }

    @Override
    public void close() {
        shellWatchdog.close();
    }
}
