package dev.jolm.kube.cache;

import static java.util.Comparator.comparingLong;

import dev.jolm.api.DaemonThreads;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
import dev.jolm.kube.WatchHealth;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Relists every watch when an essential one breaks off or resource versions go backwards. Until that is done, some
 * caches may be from before an etcd restore and others from after it, and nothing may act on them.
 *
 * <p>The other watches cannot start this or hold it up for long, because a tenant can break them.
 */
final class CacheRelistCoordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CacheRelistCoordinator.class);
    private static final Duration WAIT_FOR_OTHERS = Duration.ofSeconds(5);

    private final KubeClient kube;
    private final List<ListWatcher> essential = new CopyOnWriteArrayList<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("version-check"));
    private volatile boolean running;
    private long round;
    private long beganNanos;
    private String lastCause = "";

    CacheRelistCoordinator(KubeClient kube) {
        this.kube = kube;
    }

    /** @param watches starts the essential watches, which may call {@link #begin} at once */
    synchronized List<ListWatcher> start(Supplier<List<ListWatcher>> watches) {
        essential.addAll(watches.get());
        long period = kube.timeout().toMillis();
        // A watch cache that is ahead of etcd replays its undone changes right after the first list, so check soon.
        var unused = allOf(essential.stream().map(ListWatcher::listed).toList())
                .thenRunAsync(this::checkVersions, CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, timer));
        var unusedToo = timer.scheduleWithFixedDelay(
                () -> {
                    lastingReason().ifPresent(reason -> LOG.warn("Still not reconciling: {}", reason));
                    checkVersions();
                },
                period,
                period,
                TimeUnit.MILLISECONDS);
        return List.copyOf(essential);
    }

    boolean isRunning() {
        return running;
    }

    /** Prefers the failure that holds the relist up to the cause that began it. */
    synchronized Optional<String> lastingReason() {
        if (!running || System.nanoTime() - beganNanos < kube.timeout().toNanos()) {
            return Optional.empty();
        }
        return Optional.of("writes are paused until every cache has been listed again: "
                + essential.stream()
                        .flatMap(watch -> watch.health().listFailure().stream())
                        .findFirst()
                        .orElse(lastCause));
    }

    /** The listener runs when a relist begins and when it ends. */
    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** If only etcd was replaced, no connection breaks. One request covers all kinds, since etcd has one revision. */
    private void checkVersions() {
        try {
            if (!running
                    && essential.stream()
                            .max(comparingLong(ListWatcher::version))
                            .filter(ListWatcher::isAheadOfServer)
                            .isPresent()) {
                begin("resource versions have gone backwards");
            }
        } catch (ApiException e) {
            LOG.debug("Cannot check the server's resource version: {}", e.getMessage());
        } catch (RuntimeException | Error e) {
            DaemonThreads.reportUncaught(e);
        }
    }

    /** Starts again if it is running, because the lists so far may be outdated too. */
    void begin(String cause) {
        boolean wasRunning;
        long thisRound;
        List<CompletableFuture<?>> required = new ArrayList<>();
        List<CompletableFuture<?>> others = new ArrayList<>();
        synchronized (this) {
            wasRunning = running;
            running = true;
            beganNanos = wasRunning ? beganNanos : System.nanoTime();
            lastCause = cause;
            thisRound = ++round;
            kube.watches().forEach(watch -> (essential.contains(watch) ? required : others).add(watch.relist()));
        }
        if (!wasRunning) {
            LOG.warn("Pausing until every cache has been listed again: {}", cause);
            listeners.forEach(Runnable::run);
        }
        var unused = allOf(required)
                .thenCompose(listed ->
                        allOf(others).completeOnTimeout(null, WAIT_FOR_OTHERS.toMillis(), TimeUnit.MILLISECONDS))
                .thenRun(() -> end(thisRound))
                .whenComplete(
                        (ended, failure) -> Optional.ofNullable(failure).ifPresent(DaemonThreads::reportUncaught));
    }

    private static CompletableFuture<Void> allOf(List<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture[]::new));
    }

    private void end(long endedRound) {
        synchronized (this) {
            if (endedRound != round || timer.isShutdown()) {
                return;
            }
            running = false;
        }
        LOG.info("The caches are current again");
        listeners.forEach(Runnable::run);
    }

    Optional<String> stuckWatch() {
        List<WatchHealth> healths = essential.stream().map(ListWatcher::health).toList();
        return kube.watches().stream()
                .flatMap(watch -> watch.health().stoppedReason().stream())
                .findFirst()
                .or(() -> healths.stream()
                        .flatMap(health -> health.keepsFailingReason().stream())
                        .findFirst()
                        .filter(failure -> healths.stream().anyMatch(WatchHealth::hasServerAnswered)));
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
