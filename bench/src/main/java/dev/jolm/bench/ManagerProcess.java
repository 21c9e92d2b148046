package dev.jolm.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** {@code jolm run} as the launcher starts it, with its CPU and memory usage as reported by Linux. */
final class ManagerProcess implements AutoCloseable {
    private static final Duration QUIET = Duration.ofSeconds(3);
    private static final Duration BUSY_CPU = Duration.ofMillis(150);

    private final Sandbox sandbox;
    private final Process process;
    private final Path log;

    /** Returns once it has read the cluster and manages it. */
    ManagerProcess(Path launcher, Sandbox sandbox, String... javaOptions) throws IOException {
        this.sandbox = sandbox;
        log = sandbox.directory().resolve("manager.log");
        var command = new ProcessBuilder(
                launcher.toString(),
                "run",
                "--kubeconfig=" + sandbox.managerKubeconfig(),
                "--namespace=" + BenchmarkWorkloads.GLOBAL,
                "--cache-dir=" + sandbox.directory().resolve("cache"));
        command.environment().put("JOLM_NO_BUILD", "1");
        command.environment().merge("JOLM_JAVA_OPTS", String.join(" ", javaOptions), (given, own) -> own + " " + given);
        process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        BenchmarkTiming.await("the manager's start", () -> hasLogged("Managing operators"));
    }

    boolean hasLogged(String text) {
        requireAlive();
        return read(log).contains(text);
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("the manager has exited:\n" + read(log));
        }
    }

    void awaitIdle() {
        BenchmarkTiming.await("the manager to become idle", () -> {
            ManagerAuditLog audit = sandbox.audit();
            Duration before = cpu();
            BenchmarkTiming.pause(QUIET);
            return audit.writes().isEmpty() && cpu().minus(before).compareTo(BUSY_CPU) < 0;
        });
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
