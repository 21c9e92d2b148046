package dev.jolm.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.CommandResult;
import dev.jolm.cli.JolmProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the programs that an administrator would. */
final class Programs {
    static final Path CHART = JolmProcess.ROOT.resolve("charts/jolm");

    private Programs() {}

    /** Its stdout; it must succeed. */
    static String run(Object... command) throws IOException, InterruptedException {
        return output(attempt(Map.of(), command));
    }

    static String output(CommandResult result) {
        assertThat(result.exit()).as(result.out() + result.err()).isZero();
        return result.out();
    }

    static CommandResult attempt(Map<String, String> environment, Object... command)
            throws IOException, InterruptedException {
        Path err = Files.createTempFile("program", ".err");
        try {
            var builder =
                    new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
            builder.environment().put("KUBECONFIG", "/dev/null");
            builder.environment().putAll(environment);
            Process process = builder.redirectError(err.toFile()).start();
            String out = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new CommandResult(process.waitFor(), out, Files.readString(err));
        } finally {
            Files.delete(err);
        }
    }

    static boolean has(String program) throws IOException, InterruptedException {
        return attempt(Map.of(), "sh", "-c", "command -v " + program).exit() == 0;
    }
}
