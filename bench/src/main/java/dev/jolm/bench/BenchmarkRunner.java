package dev.jolm.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;

/** Runs the workloads one after another on one sandbox, and prints a line of JSON for each. */
public final class BenchmarkRunner {
    private static final Duration IDLE = Duration.ofSeconds(20);
    private static final int COMMAND_STARTS = 9;

    private final Path launcher;
    private final Sandbox sandbox;

    private BenchmarkRunner(Path launcher, Sandbox sandbox) {
        this.launcher = launcher;
        this.sandbox = sandbox;
    }

    /** The launcher's path, and perhaps {@code --scale N}, {@code isolation} or {@code mirror}. */
    public static void main(String[] args) throws IOException {
        if (args.length == 2 && args[1].equals("mirror")) {
            MirrorBenchmark.run(Path.of(args[0]));
            return;
        }
        boolean scaled = args.length == 3 && args[1].equals("--scale") && args[2].matches("[1-9][0-9]?");
        boolean onlyIsolation = args.length == 2 && args[1].equals("isolation");
        if (args.length != 1 && !scaled && !onlyIsolation) {
            System.err.println(
                    "usage: bench/run [--scale 1..99] | bench/run isolation | bench/run mirror | bench/run jmh [JMH-OPTIONS]");
            System.exit(2);
        }
        Path launcher = Path.of(args[0]);
        if (!onlyIsolation) {
            try (Sandbox sandbox = startSandbox();
                    LocalRegistry registry = LocalRegistry.start();
                    var workloads =
                            new BenchmarkWorkloads(sandbox.kube(), registry, scaled ? Integer.parseInt(args[2]) : 1)) {
                new BenchmarkRunner(launcher, sandbox).run(workloads);
            }
        }
        if (!scaled) {
            try (Sandbox sandbox = startSandbox();
                    LocalRegistry registry = LocalRegistry.start()) {
                IsolationBenchmark.run(launcher, sandbox, registry);
            }
        }
    }

    private static Sandbox startSandbox() {
        return Sandbox.start(SandboxOptions.defaults().withAudit());
    }

    private void run(BenchmarkWorkloads workloads) throws IOException {
        try (var manager = new ManagerProcess(launcher, sandbox)) {
            measure("catalog", manager, workloads::catalog);
            measure("install", manager, workloads::install);
            measure("upgrade", manager, workloads::upgrade);
            measure("burst", manager, workloads::burst);
            measure("fanout", manager, workloads::fanOut);
            measure(
                    "idle",
                    manager,
                    () -> Json.object().put("wall_s", BenchmarkTiming.seconds(() -> BenchmarkTiming.pause(IDLE))));
        }
        ManagerAuditLog audit = sandbox.audit();
        long began = System.nanoTime();
        try (var manager = new ManagerProcess(launcher, sandbox)) {
            report(
                    "restart",
                    Json.object().put("ready_s", BenchmarkTiming.secondsSince(began)),
                    manager,
                    audit,
                    Duration.ZERO);
        }
        double start = BenchmarkTiming.median(DoubleStream.generate(() -> BenchmarkTiming.seconds(this::runCommand))
                .limit(COMMAND_STARTS));
        System.out.println(Json.object().put("workload", "command").put("median_s", start));
    }

    private void measure(String name, ManagerProcess manager, Supplier<ObjectNode> workload) {
        ManagerAuditLog audit = sandbox.audit();
        Duration cpu = manager.cpu();
        report(name, workload.get(), manager, audit, cpu);
    }

    /** Includes the work that the manager does after the workload ends. */
    private void report(
            String name, ObjectNode times, ManagerProcess manager, ManagerAuditLog audit, Duration cpuBefore) {
        manager.awaitIdle();
        List<ManagerAuditLog.Request> requests = audit.requests().stream()
                .filter(request -> !request.verb().equals("watch"))
                .toList();
        ObjectNode line = Json.object().put("workload", name).setAll(times);
        line.put("requests", requests.size())
                .put(
                        "writes",
                        requests.stream()
                                .filter(ManagerAuditLog.Request::isWrite)
                                .count())
                .put("cpu_s", manager.cpu().minus(cpuBefore).toMillis() / 1000.0)
                .setAll(manager.memory());
        System.out.println(line);
    }

    private void runCommand() {
        var command =
                new ProcessBuilder(launcher.toString(), "version").redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("KUBECONFIG", "/dev/null");
        try {
            int status = command.start().onExit().join().exitValue();
            if (status != 0) {
                throw new IllegalStateException("jolm version exited with status " + status);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
