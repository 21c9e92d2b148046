package dev.jolm.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** {@code jolm run} as the launcher starts it, with its CPU and memory usage as reported by Linux. */
final class ManagerProcess implements AutoCloseable {
    private final Process process;
    private final Path log;

    /** Returns once it has read the cluster and manages it. */
    ManagerProcess(Path launcher, Sandbox sandbox, String namespace) throws IOException {
        log = sandbox.directory().resolve("manager.log");
        var command = new ProcessBuilder(
                launcher.toString(),
                "run",
                "--kubeconfig=" + sandbox.managerKubeconfig(),
                "--namespace=" + namespace,
                "--cache-dir=" + sandbox.directory().resolve("cache"));
        command.environment().put("JOLM_NO_BUILD", "1");
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        BenchmarkTiming.await("the manager's start", () -> hasLogged("Managing operators"));
    }

    boolean hasLogged(String text) {
        String logged = read(log);
        if (!process.isAlive()) {
            throw new IllegalStateException("the manager has exited:\n" + logged);
        }
        return logged.contains(text);
    }

    Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    ObjectNode memory() {
        String status = read(Path.of("/proc", Long.toString(process.pid()), "status"));
        return Json.object().put("rss_mib", mebibytes(status, "VmRSS")).put("peak_rss_mib", mebibytes(status, "VmHWM"));
    }

    private static long mebibytes(String status, String field) {
        return Long.parseLong(status.replaceFirst("(?s).*" + field + ":\\s*(\\d+).*", "$1")) >> 10;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
