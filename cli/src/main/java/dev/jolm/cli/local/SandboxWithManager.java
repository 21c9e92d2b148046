package dev.jolm.cli.local;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Catalog;
import dev.jolm.cli.terminal.LoggingConfigurator;
import dev.jolm.cli.terminal.ShellQuoting;
import dev.jolm.cli.terminal.ShutdownSignalHandler;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.setup.ClusterSetupSteps;
import dev.jolm.console.Console;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.packages.PackageApiSettings;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.sandbox.SimulatedNode;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A sandbox with a manager and catalog servers, all in this process. */
final class SandboxWithManager implements AutoCloseable {
    static final String CATALOG_NAMESPACE = "olm";
    static final String OPERATOR_NAMESPACE = "operators";

    private static final Duration PACKAGE_API_TIMEOUT = Duration.ofSeconds(30);

    private final Sandbox sandbox;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private SandboxWithManager(Sandbox sandbox) {
        this.sandbox = sandbox;
        closers.push(sandbox::close);
    }

    /** Returns once the manager is running. The kubeconfig is not written until {@link #serveUntilStopped}. */
    static SandboxWithManager start(SandboxOptions options, RegistrySettings registries, Consumer<String> progress) {
        var cluster = new SandboxWithManager(
                Sandbox.start(options.withProgress(progress).withDeferredKubeconfig()));
        try {
            progress.accept("Starting the manager");
            cluster.startManager(registries);
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private void startManager(RegistrySettings registries) {
        LoggingConfigurator.toFile(managerLog());
        var setup = new ClusterSetupSteps(kube());
        setup.createNamespace(CATALOG_NAMESPACE);
        setup.applyUserRoles();
        KubeClient own = KubeClient.connect(sandbox.managerKubeconfig());
        closers.push(own::close);
        // The catalogs that the sandbox serves over gRPC were verified when this command read them.
        RegistrySettings settings =
                registries.withSignatures(registries.signatures().withUnsignedCatalogsIn(CATALOG_NAMESPACE));
        Manager manager =
                Manager.start(own, ManagerSettings.defaults(settings).withPackageApi(PackageApiSettings.onLoopback()));
        closers.push(manager::close);
        awaitOrFail(manager.ready());
    }

    /** Serves each catalog on loopback under its name, and waits until the manager has loaded them all. */
    void serveCatalogs(Map<String, Catalog> catalogs) throws InterruptedException, TimeoutException {
        var setup = new ClusterSetupSteps(kube());
        catalogs.forEach((name, catalog) -> {
            GrpcCatalogServer server =
                    GrpcCatalogServer.start(catalog, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            // Closed last, so that the catalogs outlive the manager.
            closers.addLast(server::close);
            setup.addCatalog(new ObjectKey(CATALOG_NAMESPACE, name), server.address(), name);
        });
        for (String name : catalogs.keySet()) {
            setup.awaitCatalog(new ObjectKey(CATALOG_NAMESPACE, name));
        }
    }

    /** Serves the web console until this is closed. */
    Console console(int port) {
        Console console = Console.start(kube(), port, SimulatedNode.NOTICE);
        closers.push(console::close);
        return console;
    }

    /** Writes the kubeconfig, prints how to use it, and returns on Ctrl-C. */
    void serveUntilStopped(Terminal terminal, List<String> suggestions) {
        try (var stop = new ShutdownSignalHandler()) {
            if (!new PackageApiClient(kube()).awaitServed(PACKAGE_API_TIMEOUT)) {
                terminal.warn("the package API is not responding; see " + managerLog());
            }
            sandbox.publishKubeconfig();
            terminal.note("\nThe sandbox runs until you press Ctrl-C. In another terminal, try:\n");
            terminal.note("export KUBECONFIG="
                    + ShellQuoting.quote(sandbox.kubeconfig().toString()));
            suggestions.forEach(terminal::note);
            terminal.note("\nThe manager's log is " + managerLog());
            stop.await(sandbox.failure());
        }
    }

    /** Waits for the work, but fails immediately if a control plane process exits. */
    <T> T awaitOrFail(CompletableFuture<T> work) {
        BackgroundTask.join(CompletableFuture.anyOf(work, sandbox.failure()));
        if (sandbox.failure().isDone()) {
            throw sandbox.failure().join();
        }
        return BackgroundTask.join(work);
    }

    KubeClient kube() {
        return sandbox.kube();
    }

    String describe() {
        return "Kubernetes " + kube().version() + " is running at " + kube().server();
    }

    private Path managerLog() {
        return sandbox.directory().resolve("manager.log");
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
