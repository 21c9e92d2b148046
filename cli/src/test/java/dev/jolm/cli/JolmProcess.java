package dev.jolm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The real {@code ./jolm}, in a process of its own, run from the repository's root. */
public final class JolmProcess implements AutoCloseable {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final Process process;
    private final Path out;
    private final Path err;

    private JolmProcess(Map<String, String> environment, Object... args) throws IOException {
        out = Files.createTempFile("jolm", ".out");
        err = Files.createTempFile("jolm", ".err");
        var builder = new ProcessBuilder(Stream.concat(Stream.of(ROOT.resolve("jolm")), Stream.of(args))
                .map(Object::toString)
                .toList());
        builder.environment().put("JOLM_NO_BUILD", "1");
        builder.environment().put("KUBECONFIG", "/dev/null");
        builder.environment().putAll(environment);
        process = builder.directory(ROOT.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    public static JolmProcess start(Object... args) throws IOException {
        return new JolmProcess(Map.of(), args);
    }

    public static JolmProcess startWith(Map<String, String> environment, Object... args) throws IOException {
        return new JolmProcess(environment, args);
    }

    public static CommandResult run(Object... args) throws IOException {
        return runWith(Map.of(), args);
    }

    public static CommandResult runWith(Map<String, String> environment, Object... args) throws IOException {
        try (var jolmProcess = new JolmProcess(environment, args)) {
            return jolmProcess.finish();
        }
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    /** Waits until the command has done something, and fails with its output if it ends first. */
    public void awaitThat(Callable<Boolean> done) {
        await().atMost(PATIENCE).until(() -> {
            assertThat(process.isAlive()).as(err()).isTrue();
            return done.call();
        });
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Sends a signal such as {@code TERM}, and waits for the end. */
    public CommandResult stop(String signal) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + process.pid()).start();
        return finish();
    }

    public CommandResult finish() throws IOException {
        await().atMost(PATIENCE).until(() -> !process.isAlive());
        return new CommandResult(process.exitValue(), out(), err());
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
    }
}
