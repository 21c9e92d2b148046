package dev.jolm.manager.packages;

import static java.util.Objects.requireNonNull;

import dev.jolm.kube.control.Reconciler;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.packages.auth.Authenticator;
import dev.jolm.manager.packages.auth.Reviews;
import dev.jolm.manager.packages.http.Listener;
import dev.jolm.manager.packages.shelf.ReleaseReader;
import dev.jolm.manager.packages.shelf.Shelves;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The package API of one replica. It listens from the start, and answers once its reconcilers run. */
public final class PackageApi implements AutoCloseable {
    /** How long a replica stays unready for the sake of catalogs that it has not read yet. */
    private static final Duration CATCHING_UP = Duration.ofMinutes(2);

    private final Authenticator authenticator;
    private final Shelves shelves;
    private final ReleaseReader reader;
    private final Listener listener;
    private final Registration registration;
    private final long started = System.nanoTime();
    private volatile boolean caughtUp;

    /** @throws InputException if the port is taken */
    public PackageApi(
            Cluster cluster,
            ManagerSettings settings,
            Catalogs catalogs,
            BundleStore store,
            List<Subresource> subresources) {
        PackageApiSettings own = requireNonNull(settings.packageApi());
        var reviews = new Reviews(cluster.kube());
        authenticator = new Authenticator(cluster.kube(), reviews);
        shelves = new Shelves(
                cluster,
                catalogs,
                settings.namespace(),
                settings.registries().cacheDir().resolve("spools"));
        reader = new ReleaseReader(store);
        try {
            listener = new Listener(
                    own.address(),
                    new Routes(authenticator, reviews, new Reads(shelves, reader, cluster::now), subresources));
        } catch (IOException e) {
            throw new InputException(
                    "cannot listen on port " + own.address().getPort() + ": " + e.getMessage()
                            + "; choose another with --package-api-port",
                    e);
        }
        registration = new Registration(cluster, listener, settings.namespace(), own.besideApiServer());
    }

    public List<Reconciler> reconcilers() {
        return List.of(shelves, registration);
    }

    /** Completes once it knows whom the API server trusts. */
    public CompletableFuture<?> start() {
        return authenticator.start();
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    /** Why this replica should get no requests yet. */
    public Optional<String> obstacle() {
        if (!listener.hasCertificate()) {
            return Optional.of("waiting for the leader to issue the package API's certificate");
        }
        Optional<Key> lagging =
                caughtUp || System.nanoTime() - started > CATCHING_UP.toNanos() ? Optional.empty() : shelves.lagging();
        caughtUp = lagging.isEmpty();
        return lagging.map(catalog -> "reading CatalogSource " + catalog);
    }

    @Override
    public void close() {
        listener.close();
        reader.close();
        authenticator.close();
    }
}
