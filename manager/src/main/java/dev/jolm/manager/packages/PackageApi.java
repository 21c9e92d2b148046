package dev.jolm.manager.packages;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.packages.auth.DelegatingAuthenticator;
import dev.jolm.manager.packages.auth.DelegatingAuthorizer;
import dev.jolm.manager.packages.cache.PackageManifestCache;
import dev.jolm.manager.packages.cache.ReleasesSubresourceBuilder;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The package API server of one replica. It listens immediately, and serves requests once its reconcilers run. */
public final class PackageApi implements AutoCloseable {
    /** How long a replica stays unready while it waits for catalogs to load. */
    private static final Duration MAX_CATALOG_WAIT = Duration.ofMinutes(2);

    /** Shorter, because a tenant's slow registry must not keep the API from everyone. */
    private static final Duration MAX_TENANT_CATALOG_WAIT = Duration.ofSeconds(15);

    private static final int MAX_THREADS = 64;

    /** The aggregator sends a header for each of the user's groups. */
    private static final int MAX_HEADER_BYTES = 384 << 10;

    private final DelegatingAuthenticator authenticator;
    private final PackageManifestCache cache;

    private final EmbeddedHttpServer server;
    private final PackageApiCertificateReconciler apiService;
    private final long started = System.nanoTime();
    private volatile boolean caughtUp;

    /**
     * @param namespace the manager's namespace, whose catalogs are global
     * @param scratch a directory for the rendered packages
     * @throws InputException if the port is in use
     */
    public PackageApi(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            Clock clock,
            PackageApiSettings settings,
            String namespace,
            Path scratch,
            CatalogStore catalogStore,
            BundleStore store,
            MemoryBudgetedLoader loader,
            List<PostSubresourceHandler> subresources,
            ManagerMetrics metrics) {
        authenticator = new DelegatingAuthenticator(kube);
        cache = new PackageManifestCache(olm, catalogStore, namespace, scratch, loader);

        try {
            // Handshakes fail until the reconciler has loaded a certificate.
            server = EmbeddedHttpServer.named("packages")
                    .maxThreads(MAX_THREADS)
                    .maxHeaderBytes(MAX_HEADER_BYTES)
                    .tls(TlsContextFactory.create(null, TlsContextFactory.TRUST_ALL))
                    .gzip()
                    .bind(settings.address())
                    .start(new PackageApiHandler(
                            authenticator,
                            new DelegatingAuthorizer(kube),
                            new PackageManifestEndpoint(cache, new ReleasesSubresourceBuilder(store), clock::instant),
                            subresources,
                            metrics));
        } catch (IOException e) {
            throw new InputException(
                    "cannot listen on port " + settings.address().getPort() + ": " + e.getMessage()
                            + "; choose another with --package-api-port",
                    e);
        }
        apiService = new PackageApiCertificateReconciler(
                builtIn, kube, writer, leadership, clock, server, namespace, settings.besideApiServer());
        metrics.observeCertificate(apiService.secret());
    }

    public List<Reconciler> reconcilers() {
        return List.of(cache, apiService);
    }

    /** Completes once the API server's authentication configuration is loaded. */
    public CompletableFuture<?> start() {
        return authenticator.start();
    }

    public InetSocketAddress address() {
        return server.address();
    }

    /** Why this replica is not ready for requests. */
    public Optional<String> notReadyReason() {
        if (!apiService.hasCertificate()) {
            return Optional.of("waiting for the leader to issue the package API's certificate");
        }
        Optional<ObjectKey> lagging = caughtUp || System.nanoTime() - started > MAX_CATALOG_WAIT.toNanos()
                ? Optional.empty()
                : cache.lagging(System.nanoTime() - started > MAX_TENANT_CATALOG_WAIT.toNanos());
        caughtUp = lagging.isEmpty();
        return lagging.map(catalog -> "reading CatalogSource " + catalog);
    }

    @Override
    public void close() {
        server.close();

        authenticator.close();
    }
}
