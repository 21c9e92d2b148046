package dev.jolm.client.create;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs the user's own helm, kustomize or kubectl. */
final class RendererProgram {
    private static final int MAX_OUTPUT = 64 << 20;
    private static final Executor OWN_THREAD = task -> {
        var thread = new Thread(task, "renderer");
        thread.setDaemon(true);
        thread.start();
    };

    private final List<String> command;
    private final Process process;
    private final CompletableFuture<byte[]> out;
    private final CompletableFuture<byte[]> err;

    private RendererProgram(List<String> command) throws IOException {
        this.command = command;
        process = new ProcessBuilder(command).start();
        process.getOutputStream().close();
        out = drain(process.getInputStream());
        err = drain(process.getErrorStream());
    }

    /** Empty if the program is not installed. */
    static Optional<RendererProgram> start(List<String> command) {
        try {
            return Optional.of(new RendererProgram(command));
        } catch (IOException notInstalled) {
            return Optional.empty();
        }
    }

    /**
     * Waits for the program's output.
     *
     * @param warnings receives what a successful program says on stderr
     * @throws InputException with the program's own message, if it fails
     */
    byte[] finish(String source, Consumer<String> warnings) {
        byte[] printed = out.join();
        String messages = UntrustedTextFormatter.oneLine(new String(err.join(), UTF_8).strip());
        if (process.onExit().join().exitValue() != 0) {
            throw new InputException(command.get(0) + " " + command.get(1) + " failed for " + source + ": " + messages);
        }
        if (!messages.isEmpty()) {
            warnings.accept(messages);
        }
        return printed;
    }

    private static CompletableFuture<byte[]> drain(InputStream stream) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try (stream) {
                        return stream.readNBytes(MAX_OUTPUT);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                OWN_THREAD);
    }
}
