package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.sandbox.binaries.ControlPlaneBinaries;
import dev.jolm.sandbox.process.JvmExitWatchdog;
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
    private final CloseableStack closeableStack;
    private final SandboxDirectory sandboxDirectory;
    private final ControlPlane plane;
    private final KubeClient kube;
    private final SimulatedNode node;
    private final String adminKubeconfig;
    private final CertificateKeyPair authority;

    /**
     * Returns once everything is ready.
     *
     * @throws InputException if the binaries cannot be found or installed, or the directory cannot be used
     * @throws SandboxException if a component does not start
     */
    public static Sandbox start(SandboxOptions options) {
        JvmExitWatchdog.requireShell();
        return start(
                options,
                ControlPlaneBinaries.locate(options.kubernetes(), System.getenv(), options.progress()),
                ControlPlane::freePort);
    }

    static Sandbox start(SandboxOptions options, ControlPlaneBinaries binaries, IntSupplier ports) {
        var closeableStack = new CloseableStack();
        try {
            closeableStack.closeOnExit();
            return new Sandbox(options, binaries, ports, closeableStack);
        } catch (RuntimeException e) {
            closeableStack.close();
            throw e;
        }
    }

    private Sandbox(
            SandboxOptions options, ControlPlaneBinaries binaries, IntSupplier ports, CloseableStack closeableStack) {
        this.options = options;
        this.closeableStack = closeableStack;
        sandboxDirectory = closeableStack.add(() -> SandboxDirectory.create(options.directory()));
        LoopbackEgressProxy gate = closeableStack.add(
                () -> new LoopbackEgressProxy(sandboxDirectory.state().resolve("gate")));
        plane = closeableStack.add(() -> new ControlPlane(binaries, sandboxDirectory));

        options.progress().accept("Starting etcd and kube-apiserver");
        plane.startEtcd();
        var credentials = new SandboxCredentials();
        authority = credentials.authority();
        CompletableFuture<List<ObjectNode>> crds =
                CompletableFuture.supplyAsync(() -> options.crds() ? OlmCrds.all() : List.of());
        ApiServerStartupProbe api = plane.startApiServer(
                apiServerFlags(credentials, gate), ports, address -> connect(credentials, address));
        kube = api.kube();
        // The garbage collector looks for new kinds at its start, and then only every 30 s.
        new CrdInstaller(kube, plane).install(crds.join());
        plane.await(api::isReady);
        options.kubernetes()
                .filter(release -> !release.includes(kube.version()))
                .ifPresent(release -> {
                    throw new InputException(binaries.apiServer() + " is Kubernetes " + kube.version() + ", not "
                            + release.minor() + "; unset JOLM_KUBE_BIN to install that version automatically");
                });

        options.progress().accept("Starting kube-controller-manager");
        plane.startControllers(sandboxDirectory.write(
                "controllers.kubeconfig", credentials.kubeconfig(SandboxCredentials.CONTROLLERS, kube.server())));
        node = new SimulatedNode(kube);
        closeableStack.add(node::run);
        plane.await(() -> kube.get(BuiltInTypes.SERVICE_ACCOUNT, new ObjectKey("default", "default"))
                .isPresent());

        sandboxDirectory.write(managerKubeconfig(), credentials.kubeconfig(SandboxCredentials.MANAGER, kube.server()));
        adminKubeconfig = credentials.kubeconfig(SandboxCredentials.ADMIN, kube.server());
        if (!options.deferredKubeconfig()) {
            publishKubeconfig();
        }
        var unused = plane.failure().thenAccept(failure -> LOG.error(failure.getMessage()));
        options.progress().accept(SimulatedNode.NOTICE);
    }

    private ApiServerStartupProbe connect(SandboxCredentials credentials, String address) {
        Path kubeconfig =
                sandboxDirectory.write("own.kubeconfig", credentials.kubeconfig(SandboxCredentials.ADMIN, address));
        return new ApiServerStartupProbe(closeableStack.add(() -> KubeClient.connect(kubeconfig)), credentials);
    }

    private List<String> apiServerFlags(SandboxCredentials credentials, LoopbackEgressProxy gate) {
        List<String> flags = new ArrayList<>(credentials.apiServerFlags(sandboxDirectory));
        flags.add("--egress-selector-config-file=" + sandboxDirectory.write("egress.json", gate.configuration()));
        if (options.audit()) {
            flags.addAll(ManagerAuditLog.apiServerFlags(sandboxDirectory));
        }
        if (!options.admissionWebhooks()) {
            flags.add("--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook");
        }
        return flags;
    }

    /** An administrator's kubeconfig. It appears when the sandbox is ready, and refers to no other file. */
    public Path kubeconfig() {
        return sandboxDirectory.kubeconfig();
    }

    /** Writes {@link #kubeconfig()}, for a caller that deferred it until its own additions were ready. */
    public void publishKubeconfig() {
        sandboxDirectory.write(kubeconfig(), adminKubeconfig);
    }

    /** The same permissions under another user name, whose requests {@link #audit()} records. */
    public Path managerKubeconfig() {
        return sandboxDirectory.managerKubeconfig();
    }

    /** The API server's certificate, which is also the CA of client certificates. */
    public CertificateKeyPair authority() {
        return authority;
    }

    /** An administrator's client, which the sandbox closes. */
    public KubeClient kube() {
        return kube;
    }

    public SimulatedNode node() {
        return node;
    }

    /** Holds the kubeconfigs, and the daemons' logs in {@code sandbox-logs}. */
    public Path directory() {
        return sandboxDirectory.directory();
    }

    /** The manager's requests from this call on. */
    public ManagerAuditLog audit() {
        if (!options.audit()) {
            throw new IllegalStateException("this sandbox was started without SandboxOptions.withAudit()");
        }
        return new ManagerAuditLog(sandboxDirectory.log("audit"));
    }

    /** Kills kube-apiserver, and returns once another is ready at its address. */
    public void restartApiServer() {
        plane.restartApiServer();
    }

    /** Stops etcd for a moment to copy its data. The API server keeps running, and its requests wait. */
    public EtcdSnapshot snapshotEtcd() {
        return plane.snapshotEtcd();
    }

    /**
     * Restores etcd without a revision bump, so resource versions go backwards and are used again. The API server and
     * the controllers are stopped meanwhile, as Kubernetes' documentation asks.
     */
    public void restoreEtcd(EtcdSnapshot snapshot) {
        plane.restoreEtcd(snapshot);
    }

    /** As above, under a running API server. Its watch cache is then wrong until {@link #restartKubernetes}. */
    public void restoreEtcdOnly(EtcdSnapshot snapshot) {
        plane.restoreEtcdOnly(snapshot);
    }

    /** Restarts kube-apiserver and kube-controller-manager. */
    public void restartKubernetes() {
        plane.restartKubernetes();
    }

    /** Completes if a daemon dies while the sandbox is open, with the exception to show or throw. */
    public CompletableFuture<SandboxException> failure() {
        return plane.failure();
    }

    /** Returns once the processes have ended and the cluster's data is deleted. */
    @Override
    public void close() {
        closeableStack.close();
    }
}
