package dev.jolm.sandbox;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Poller;
import dev.jolm.sandbox.binaries.ControlPlaneBinaries;
import dev.jolm.sandbox.process.ChildProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs etcd, kube-apiserver and kube-controller-manager, and notices when one dies. */
final class ControlPlane implements AutoCloseable {
    /** A socket in the private directory. Unlike a port, it needs no TLS to keep other users out. */
    private static final String ETCD_SOCKET = "etcd:0";

    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);
    private static final int PORT_ATTEMPTS = 5;

    /** Only GOMAXPROCS is inherited, because a proxy or an ETCD_* variable would change how the daemons behave. */
    private static final Map<String, String> ENVIRONMENT =
            Map.of("GOGC", "200", "GOMAXPROCS", System.getenv().getOrDefault("GOMAXPROCS", ""));

    private final ControlPlaneBinaries binaries;
    private final SandboxDirectory sandboxDirectory;
    private final CloseableStack daemons = new CloseableStack();
    private final CompletableFuture<SandboxException> failure = new CompletableFuture<>();
    private @Nullable ChildProcess latest;
    private @Nullable Running apiServer;
    private final Set<ChildProcess> killed = ConcurrentHashMap.newKeySet();

    private record Running(ChildProcess daemon, List<String> flags, StartingApiServer api) {}

    ControlPlane(ControlPlaneBinaries binaries, SandboxDirectory sandboxDirectory) {
        this.binaries = binaries;
        this.sandboxDirectory = sandboxDirectory;
    }

    static int freePort() {
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void startEtcd() {
        watch(start(
                binaries.etcd(),
                List.of(
                        "--data-dir=data",
                        "--listen-client-urls=unix://" + ETCD_SOCKET,
                        "--advertise-client-urls=unix://" + ETCD_SOCKET,
                        "--listen-peer-urls=unix://etcd-peer:0",
                        "--enable-grpc-gateway=false",
                        "--unsafe-no-fsync",
                        "--heartbeat-interval=20",
                        "--election-timeout=100",
                        "--quota-backend-bytes=8000000000")));
    }

    /**
     * Returns once the server accepts CRDs, which is a second or two before it is ready.
     *
     * @param connect creates the client, which is slow and so overlaps with server startup
     */
    StartingApiServer startApiServer(
            List<String> moreFlags, IntSupplier ports, Function<String, StartingApiServer> connect) {
        List<String> flags = new ArrayList<>(List.of(
                "--etcd-servers=unix://" + ETCD_SOCKET,
                "--bind-address=" + LOOPBACK,
                "--advertise-address=" + LOOPBACK,
                "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=127.200.0.0/16",
                "--authorization-mode=RBAC",
                "--allow-privileged=true",
                "--enable-priority-and-fairness=false",
                "--profiling=false"));
        flags.addAll(moreFlags);
        await(() -> Files.exists(sandboxDirectory.state().resolve(ETCD_SOCKET)));
        for (int attempt = 1; ; attempt++) {
            int port = ports.getAsInt();
            List<String> all = Stream.concat(flags.stream(), Stream.of("--secure-port=" + port))
                    .toList();
            ChildProcess server = start(binaries.apiServer(), all);
            StartingApiServer api = connect.apply("https://" + LOOPBACK + ":" + port);
            await(() -> server.exit().isDone() || api.acceptsCrds());
            if (!server.exit().isDone()) {
                watch(server);
                apiServer = new Running(server, all, api);
                return api;
            }
            daemons.requireOpen();
            String death = exitReport(server);
            if (attempt == PORT_ATTEMPTS || !death.contains("address already in use")) {
                throw new SandboxException(death);
            }
        }
    }

    synchronized void restartApiServer() {
        Running old = requireNonNull(apiServer);
        killed.add(old.daemon);
        old.daemon.close();
        ChildProcess server = start(binaries.apiServer(), old.flags);
        watch(server);
        apiServer = new Running(server, old.flags, old.api);
        await(old.api::isReady);
    }

    void startControllers(Path kubeconfig) {
        watch(start(
                binaries.controllerManager(),
                List.of(
                        "--kubeconfig=" + kubeconfig,
                        "--controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation",
                        "--leader-elect=false",
                        "--secure-port=0",
                        "--kube-api-qps=500",
                        "--kube-api-burst=500")));
    }

    /** Waits until the most recently started daemon meets a condition. Fails if any daemon exits first. */
    void await(BooleanSupplier done) {
        ChildProcess childProcess = requireNonNull(latest);
        if (!new Poller(START_TIMEOUT, POLL_INTERVAL).poll(() -> isDoneOrFail(done), ready -> ready)) {
            throw new SandboxException(
                    Thread.currentThread().isInterrupted()
                            ? "interrupted while starting " + childProcess.name()
                            : childProcess.report("was not ready after " + START_TIMEOUT.toSeconds() + " s"));
        }
    }

    private boolean isDoneOrFail(BooleanSupplier done) {
        if (done.getAsBoolean()) {
            return true;
        }
        daemons.requireOpen();
        if (failure.isDone()) {
            throw failure.join();
        }
        return false;
    }

    CompletableFuture<SandboxException> failure() {
        return failure.copy();
    }

    private ChildProcess start(Path program, List<String> flags) {
        List<String> command =
                Stream.concat(Stream.of(program.toString()), flags.stream()).toList();
        Path log = sandboxDirectory.log(program.getFileName().toString());
        latest = daemons.add(() -> ChildProcess.start(command, sandboxDirectory.state(), ENVIRONMENT, log));
        return latest;
    }

    private void watch(ChildProcess childProcess) {
        var unused = childProcess.exit().thenRun(() -> {
            if (!daemons.isClosed() && !killed.contains(childProcess)) {
                failure.complete(new SandboxException(exitReport(childProcess)));
            }
        });
    }

    private static String exitReport(ChildProcess childProcess) {
        return childProcess.report("exited with status " + childProcess.exit().join());
    }

    @Override
    public void close() {
        daemons.close();
    }
}
