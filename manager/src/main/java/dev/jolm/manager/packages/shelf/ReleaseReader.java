package dev.jolm.manager.packages.shelf;

import static java.util.Objects.requireNonNull;

import dev.jolm.catalog.Bundle;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.model.Key;
import dev.jolm.model.Threads;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.packages.PackageReleases.Contents;
import dev.jolm.model.packages.ReleaseDescription;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Reads what only a bundle itself tells, such as its permissions. A slow pull goes on after the request has its answer. */
public final class ReleaseReader implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final int PULLS = 2;
    private static final int WAITING = 16;

    private final BundleStore store;
    private final ThreadPoolExecutor pulls = new ThreadPoolExecutor(
            PULLS, PULLS, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(WAITING), Threads.named("packages-pull"));

    public ReleaseReader(BundleStore store) {
        this.store = store;
        pulls.allowCoreThreadTimeOut(true);
    }

    /** None if the package has no release of this name. */
    public Optional<Contents> read(Offered offered, String release) {
        return offered.content().bundle(release).map(bundle -> read(offered, bundle));
    }

    private Contents read(Offered offered, Bundle bundle) {
        Bundle.Details listed = bundle.details().get();
        Function<Bundle.Details, ReleaseDescription> describe = details -> Presentation.of(
                        bundle, details, () -> offered.content().display().get().description())
                .description();
        String problem;
        try {
            ClusterServiceVersion csv =
                    fetch(offered.source().key(), bundle).get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            ReleaseDescription own =
                    describe.apply(new Bundle.Details(List.of(csv.json()), null, listed.relatedImages()));
            return new Contents(
                    bundle.name(), own, csv.spec().permissions(), csv.spec().clusterPermissions(), "");
        } catch (ExecutionException e) {
            problem = Objects.toString(requireNonNull(e.getCause()).getMessage(), "its bundle cannot be read");
        } catch (TimeoutException | RejectedExecutionException e) {
            problem = "bundle " + bundle.name() + " has not been pulled yet; ask again in a moment";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            problem = "the request was cut short";
        }
        return new Contents(bundle.name(), describe.apply(listed), List.of(), List.of(), problem);
    }

    /** A bundle that the catalog carries does not queue behind pulls. */
    private Future<ClusterServiceVersion> fetch(Key catalog, Bundle bundle) {
        return CompletableFuture.supplyAsync(
                () -> store.fetch(catalog, bundle).manifests().csv(),
                bundle.image().isEmpty() ? Runnable::run : pulls);
    }

    @Override
    public void close() {
        pulls.shutdownNow();
    }
}
