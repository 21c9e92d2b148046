package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Backoff;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.resolve.BundleChoice;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Fetches resolved bundles in the background, so that a slow registry does not block other namespaces. */
final class BundleUnpacker implements AutoCloseable {
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    /** The state of a bundle fetch. */
    sealed interface Result {}

    record Unpacked(BundleRef ref, BundleClusterRequirements needs) implements Result {}

    record Pending() implements Result {}

    record Failed(String message, Instant retryAt) implements Result {}

    /** {@code earlier} is the previous attempt's failure, which is reported until this attempt ends. */
    private record Attempt(Bundle bundle, CompletableFuture<Result> result, int number, Result earlier) {}

    private final BundleStore store;
    private final Supplier<Instant> clock;
    private final Map<BundleId, Attempt> attempts = new ConcurrentHashMap<>();
    private final ExecutorService pulls = Executors.newCachedThreadPool(DaemonThreads.named("unpack"));

    BundleUnpacker(BundleStore store, Supplier<Instant> clock) {
        this.store = store;
        this.clock = clock;
    }

    void prefetch(BundleChoice choice) {
        start(choice);
    }

    /** Fetches a bundle that is not needed yet, without retrying. */
    void prefetchOnce(BundleChoice choice) {
        attempts.computeIfAbsent(choice.id(), id -> attempt(choice, 0, new Pending()));
    }

    /** Waits for a bundle. If the wait times out, {@code whenDone} runs when the fetch ends. */
    Result unpack(BundleChoice choice, Duration timeout, Runnable whenDone) {
        Attempt attempt = start(choice);
        try {
            return attempt.result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException slow) {
            var unused = attempt.result.thenRun(whenDone);
            return attempt.earlier;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return attempt.earlier;
        } catch (ExecutionException e) {
            attempts.remove(choice.id(), attempt);
            throw new IllegalStateException(
                    "could not unpack " + choice.bundle().name(), e.getCause());
        }
    }

    /** The cluster requirements of the bundles fetched so far. */
    Map<BundleId, BundleClusterRequirements> knownRequirements() {
        Map<BundleId, BundleClusterRequirements> needs = new HashMap<>();
        attempts.forEach((id, attempt) -> {
            if (outcome(attempt) instanceof Unpacked unpacked) {
                needs.put(id, unpacked.needs);
            }
        });
        return needs;
    }

    /** Discards a catalog's results, because its content or credentials have changed. */
    void forget(ObjectKey catalog) {
        attempts.keySet().removeIf(id -> id.catalog().equals(catalog));
    }

    /** A bundle from a Subscription's history is a new instance in each resolution, so it is compared by digest. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Bundle one, Bundle other) {
        return one == other || (one.image().contains("@") && one.image().equals(other.image()));
    }

    private Attempt start(BundleChoice choice) {
        return attempts.compute(choice.id(), (id, last) -> {
            if (last == null || !isSame(last.bundle, choice.bundle())) {
                return attempt(choice, 0, new Pending());
            }
            return outcome(last) instanceof Failed failed && !clock.get().isBefore(failed.retryAt)
                    ? attempt(choice, last.number + 1, failed)
                    : last;
        });
    }

    private Attempt attempt(BundleChoice choice, int number, Result earlier) {
        return new Attempt(
                choice.bundle(), CompletableFuture.supplyAsync(() -> fetch(choice, number), pulls), number, earlier);
    }

    private Result fetch(BundleChoice choice, int number) {
        try {
            BundleStore.Fetched fetched = store.fetch(choice.catalog(), choice.bundle());
            return new Unpacked(
                    fetched.ref(),
                    BundleClusterRequirements.of(fetched.manifests().csv().spec()));
        } catch (BundleUnavailableException | ApiException e) {
            return new Failed(Objects.toString(e.getMessage()), clock.get().plus(RETRY.delay(number + 1)));
        }
    }

    private static Result outcome(Attempt attempt) {
        return attempt.result.isCompletedExceptionally() ? new Pending() : attempt.result.getNow(new Pending());
    }

    @Override
    public void close() {
        pulls.shutdownNow();
    }
}
