package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.crd.Crds;
import dev.jolm.sandbox.binaries.Binaries;
import dev.jolm.sandbox.process.Tether;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A real etcd, kube-apiserver and kube-controller-manager on this machine, with a {@link SimulatedNode}. It stops on
 * {@link #close()}, and when the JVM exits for any reason.
 */
public final class Sandbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sandbox.class);

    private final SandboxOptions options;
    private final Parts parts;
    private final Workspace workspace;
    private final ControlPlane plane;
    private final Kube kube;
    private final SimulatedNode node;
    private final String adminKubeconfig;

    /**
     * Returns once everything is ready.
     *
     * @throws InputException if the binaries cannot be found or installed, or the directory cannot be used
     * @throws SandboxException if a component does not start
     */
    public static Sandbox start(SandboxOptions options) {
        Tether.requireShell();
        return start(options, Binaries.locate(System.getenv(), options.progress()), ControlPlane::freePort);
    }

    static Sandbox start(SandboxOptions options, Binaries binaries, IntSupplier ports) {
        var parts = new Parts();
        try {
            parts.closeOnExit();
            return new Sandbox(options, binaries, ports, parts);
        } catch (RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    private Sandbox(SandboxOptions options, Binaries binaries, IntSupplier ports, Parts parts) {
        this.options = options;
        this.parts = parts;
        workspace = parts.add(() -> Workspace.create(options.directory()));
        LoopbackGate gate = parts.add(() -> new LoopbackGate(workspace.state().resolve("gate")));
        plane = parts.add(() -> new ControlPlane(binaries, workspace));

        options.progress().accept("Starting etcd and kube-apiserver");
        plane.startEtcd();
        var credentials = new Credentials();
        CompletableFuture<List<ObjectNode>> crds =
                CompletableFuture.supplyAsync(() -> options.crds() ? Crds.all() : List.of());
        ApiServer api = plane.startApiServer(
                apiServerFlags(credentials, gate), ports, address -> connect(credentials, address));
        kube = api.kube();
        // The garbage collector looks for new kinds at its start, and then only every 30 s.
        new CrdInstaller(kube, plane).install(crds.join());
        plane.await(api::isReady);

        options.progress().accept("Starting kube-controller-manager");
        plane.startControllers(workspace.write(
                "controllers.kubeconfig", credentials.kubeconfig(Credentials.CONTROLLERS, kube.server())));
        node = new SimulatedNode(kube);
        parts.add(node::run);
        plane.await(() ->
                kube.get(Types.SERVICE_ACCOUNT, new Key("default", "default")).isPresent());

        workspace.write(managerKubeconfig(), credentials.kubeconfig(Credentials.MANAGER, kube.server()));
        adminKubeconfig = credentials.kubeconfig(Credentials.ADMIN, kube.server());
        if (!options.deferredKubeconfig()) {
            publishKubeconfig();
        }
        var unused = plane.failure().thenAccept(failure -> LOG.error(failure.getMessage()));
        options.progress().accept(SimulatedNode.NOTICE);
    }

    private ApiServer connect(Credentials credentials, String address) {
        Path kubeconfig = workspace.write("own.kubeconfig", credentials.kubeconfig(Credentials.ADMIN, address));
        return new ApiServer(parts.add(() -> Kube.connect(kubeconfig)), credentials);
    }

    private List<String> apiServerFlags(Credentials credentials, LoopbackGate gate) {
        List<String> flags = new ArrayList<>(credentials.apiServerFlags(workspace));
        flags.add("--egress-selector-config-file=" + workspace.write("egress.json", gate.configuration()));
        if (options.audit()) {
            flags.addAll(AuditLog.apiServerFlags(workspace));
        }
        return flags;
    }

    /** An administrator's kubeconfig. It appears when the sandbox is ready, and refers to no other file. */
    public Path kubeconfig() {
        return workspace.kubeconfig();
    }

    /** Writes {@link #kubeconfig()}, for a caller that deferred it until its own additions were ready. */
    public void publishKubeconfig() {
        workspace.write(kubeconfig(), adminKubeconfig);
    }

    /** The same permissions under another user name, whose requests {@link #audit()} records. */
    public Path managerKubeconfig() {
        return workspace.managerKubeconfig();
    }

    /** An administrator's client, which the sandbox closes. */
    public Kube kube() {
        return kube;
    }

    public SimulatedNode node() {
        return node;
    }

    /** Holds the kubeconfigs, and the daemons' logs in {@code sandbox-logs}. */
    public Path directory() {
        return workspace.directory();
    }

    /** The manager's requests from this call on. */
    public AuditLog audit() {
        if (!options.audit()) {
            throw new IllegalStateException("this sandbox was started without SandboxOptions.withAudit()");
        }
        return new AuditLog(workspace.log("audit"));
    }

    /** Kills kube-apiserver, and returns once another is ready at its address. */
    public void restartApiServer() {
        plane.restartApiServer();
    }

    /** Completes if a daemon dies while the sandbox is open, with the exception to show or throw. */
    public CompletableFuture<SandboxException> failure() {
        return plane.failure();
    }

    /** Returns once the processes have ended and the cluster's data is deleted. */
    @Override
    public void close() {
        parts.close();
    }
}
