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
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs etcd, kube-apiserver and kube-controller-manager, and notices when one dies. */
final class ControlPlane implements AutoCloseable {
    /** A socket in the private directory. Unlike a port, it needs no TLS to keep other users out. */
    private static final String ETCD_SOCKET = "etcd:0";

    private static final String ETCD_PEER_SOCKET = "etcd-peer:0";
    private static final String ETCD_DATA = "data";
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
    private @Nullable Daemon etcd;
    private @Nullable Daemon apiServer;
    private @Nullable Daemon controllers;
    private @Nullable ApiServerStartupProbe apiProbe;

    /** A program that fails the control plane when it exits, unless it was killed in order to be started again. */
    private final class Daemon {
        private final Path program;
        private final List<String> flags;
        private volatile @Nullable ChildProcess process;

        Daemon(Path program, List<String> flags) {
            this.program = program;
            this.flags = flags;
        }

        Daemon start() {
            return adopt(launch(program, flags));
        }

        Daemon adopt(ChildProcess started) {
            process = started;
            var unused = started.exit().thenRun(() -> {
                if (!daemons.isClosed() && started.equals(process)) {
                    failure.complete(new SandboxException(exitReport(started)));
                }
            });
            return this;
        }

        void kill() {
            ChildProcess old = requireNonNull(process);
            process = null;
            old.close();
        }
    }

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
        etcd = new Daemon(
                        binaries.etcd(),
                        List.of(
                                "--data-dir=" + ETCD_DATA,
                                "--listen-client-urls=unix://" + ETCD_SOCKET,
                                "--advertise-client-urls=unix://" + ETCD_SOCKET,
                                "--listen-peer-urls=unix://" + ETCD_PEER_SOCKET,
                                "--enable-grpc-gateway=false",
                                "--unsafe-no-fsync",
                                "--heartbeat-interval=20",
                                "--election-timeout=100",
                                "--quota-backend-bytes=8000000000"))
                .start();
    }

    /**
     * Returns once the server accepts CRDs, which is a second or two before it is ready.
     *
     * @param connect creates the client, which is slow and so overlaps with server startup
     */
    ApiServerStartupProbe startApiServer(
            List<String> moreFlags, IntSupplier ports, Function<String, ApiServerStartupProbe> connect) {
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
            ChildProcess server = launch(binaries.apiServer(), all);
            ApiServerStartupProbe api = connect.apply("https://" + LOOPBACK + ":" + port);
            await(() -> server.exit().isDone() || api.acceptsCrds());
            if (!server.exit().isDone()) {
                apiServer = new Daemon(binaries.apiServer(), all).adopt(server);
                apiProbe = api;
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
        requireNonNull(apiServer).kill();
        apiServer.start();
        awaitApiServer();
    }

    synchronized EtcdSnapshot snapshotEtcd() {
        killEtcd();
        EtcdSnapshot snapshot = EtcdSnapshot.of(etcdData(), sandboxDirectory.state());
        requireNonNull(etcd).start();
        awaitApiServer();
        return snapshot;
    }

    synchronized void restoreEtcd(EtcdSnapshot snapshot) {
        whileKubernetesIsStopped(() -> replaceEtcdData(snapshot));
    }

    synchronized void restoreEtcdOnly(EtcdSnapshot snapshot) {
        replaceEtcdData(snapshot);
        awaitApiServer();
    }

    synchronized void restartKubernetes() {
        whileKubernetesIsStopped(() -> {});
    }

    private void whileKubernetesIsStopped(Runnable action) {
        requireNonNull(controllers).kill();
        requireNonNull(apiServer).kill();
        action.run();
        apiServer.start();
        awaitApiServer();
        controllers.start();
    }

    private void replaceEtcdData(EtcdSnapshot snapshot) {
        killEtcd();
        snapshot.restoreTo(etcdData());
        requireNonNull(etcd).start();
    }

    /** Some versions of etcd do not start if their sockets exist. */
    private void killEtcd() {
        requireNonNull(etcd).kill();
        for (String socket : List.of(ETCD_SOCKET, ETCD_PEER_SOCKET)) {
            FileUtils.deleteQuietly(sandboxDirectory.state().resolve(socket).toFile());
        }
    }

    private Path etcdData() {
        return sandboxDirectory.state().resolve(ETCD_DATA);
    }

    private void awaitApiServer() {
        await(requireNonNull(apiProbe)::isReady);
    }

    void startControllers(Path kubeconfig) {
        controllers = new Daemon(
                        binaries.controllerManager(),
                        List.of(
                                "--kubeconfig=" + kubeconfig,
                                "--controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation",
                                "--leader-elect=false",
                                "--secure-port=0",
                                "--kube-api-qps=500",
                                "--kube-api-burst=500"))
                .start();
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

    private ChildProcess launch(Path program, List<String> flags) {
        List<String> command =
                Stream.concat(Stream.of(program.toString()), flags.stream()).toList();
        Path log = sandboxDirectory.log(program.getFileName().toString());
        latest = daemons.add(() -> ChildProcess.start(command, sandboxDirectory.state(), ENVIRONMENT, log));
        return latest;
    }

    private static String exitReport(ChildProcess childProcess) {
        return childProcess.report("exited with status " + childProcess.exit().join());
    }

    @Override
    public void close() {
        daemons.close();
    }
}
