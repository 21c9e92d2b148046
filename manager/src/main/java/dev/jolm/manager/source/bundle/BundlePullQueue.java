package dev.jolm.manager.source.bundle;

import dev.jolm.api.Backoff;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.FairExecutor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pulls bundles in the background, fairly between the namespaces that ask for them. Requesters share a pull and its
 * result, and the pull is cancelled when none of them wants it any more.
 */
final class BundlePullQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BundlePullQueue.class);
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final int WORKERS = 8;

    /** @param id equal for each reconcile of the same object */
    record Requester(String namespace, Object id) {}

    /** The state of a pull. */
    sealed interface State {
        default boolean isUnderWay() {
            return this instanceof Pending || (this instanceof Failed failed && failed.retrying);
        }
    }

    /** @param retained the content, if the disk cache lost it after an earlier pull */
    record Ready(BundleRef ref, Optional<BundleStore.Fetched> retained) implements State {}

    record Pending(Optional<FairExecutor.Delay> delay) implements State {}

    /** @param retrying whether the next attempt is under way */
    record Failed(String message, Instant retryAt, boolean retrying, boolean lacksMemory) implements State {}

    private static final class Pull {
        final BundleRef ref;
        final Map<Requester, Runnable> requesters = new HashMap<>();

        /** Queued once for each requesting namespace, so that none waits behind another's backlog. */
        final Map<String, FairExecutor.Task> tasks = new HashMap<>();

        State state = new Pending(Optional.empty());
        boolean claimed;
        boolean retain;
        int failures;

        Pull(BundleRef ref) {
            this.ref = ref;
        }
    }

    private final Function<BundleRef, BundleStore.Fetched> puller;
    private final Consumer<BundleRef> cleanUp;
    private final Clock clock;
    private final FairExecutor workers = new FairExecutor("bundle-pull", FairExecutor.Limits.of(WORKERS));

    // Guarded by this.
    private final Map<BundleRef, Pull> pulls = new HashMap<>();

    /** @param cleanUp runs in the background when nobody wants an unfinished pull any more */
    BundlePullQueue(Function<BundleRef, BundleStore.Fetched> puller, Consumer<BundleRef> cleanUp, Clock clock) {
        this.cleanUp = cleanUp;
        this.puller = puller;
        this.clock = clock;
    }

    /**
     * Starts a pull unless there is one, or retries it if that is due. A failure is reported until the retry ends.
     *
     * @param wake runs when the state changes, and must not block
     */
    synchronized State get(BundleRef ref, Requester requester, Runnable wake) {
        Pull pull = pulls.computeIfAbsent(ref, Pull::new);
        pull.requesters.put(requester, wake);
        if (pull.state instanceof Failed failed && !clock.instant().isBefore(failed.retryAt)) {
            pull.state = new Failed(failed.message, failed.retryAt, true, failed.lacksMemory);
        }
        if (pull.state.isUnderWay() && !pull.claimed) {
            pull.tasks.computeIfAbsent(
                    requester.namespace,
                    namespace -> workers.submit(
                            namespace,
                            "the pull of bundle " + ref.name(),
                            () -> run(pull, namespace),
                            delay -> delayed(pull, delay)));
        }
        return pull.state;
    }

    /** For a finished pull whose content is not on disk. It is then kept in memory, so a tiny cache still works. */
    synchronized State again(BundleRef ref, Requester requester, Runnable wake) {
        Pull pull = pulls.get(ref);
        if (pull != null && pull.state instanceof Ready ready && ready.retained.isEmpty()) {
            pull.state = new Pending(Optional.empty());
            pull.retain = true;
        }
        return get(ref, requester, wake);
    }

    /** Ends a requester's interest in all pulls but these. */
    synchronized void retainOnly(Requester requester, Set<BundleRef> wanted) {
        for (Pull pull : List.copyOf(pulls.values())) {
            if (!wanted.contains(pull.ref) && pull.requesters.remove(requester) != null && pull.requesters.isEmpty()) {
                drop(pull);
                if (!(pull.state instanceof Ready)) {
                    workers.submit(
                            requester.namespace,
                            "the clean-up of bundle " + pull.ref.name(),
                            () -> cleanUp.accept(pull.ref),
                            delay -> {});
                }
            }
        }
    }

    /** Starts over after a catalog's content or credentials have changed. A running pull by digest is still right. */
    void forget(ObjectKey catalog) {
        List<Runnable> wakes = new ArrayList<>();
        synchronized (this) {
            for (Pull pull : List.copyOf(pulls.values())) {
                if (pull.ref.catalogKey().equals(catalog) && !(pull.state instanceof Pending && isByDigest(pull.ref))) {
                    drop(pull);
                    wakes.addAll(pull.requesters.values());
                }
            }
        }
        wakes.forEach(Runnable::run);
    }

    FairExecutor workers() {
        return workers;
    }

    private static boolean isByDigest(BundleRef ref) {
        return !ref.digest().isEmpty() || ref.image().contains("@");
    }

    private void drop(Pull pull) {
        pulls.remove(pull.ref);
        pull.tasks.values().forEach(FairExecutor.Task::cancel);
    }

    private void run(Pull pull, String namespace) {
        if (!claim(pull, namespace)) {
            return;
        }
        Supplier<State> result =
                () -> failed(pull, "pulling bundle " + pull.ref.name() + " failed; see the manager's log", false);
        try {
            BundleStore.Fetched fetched = puller.apply(pull.ref);
            result = () -> new Ready(fetched.ref(), Optional.of(fetched).filter(any -> pull.retain));
        } catch (InputException | ApiException e) {
            result = () -> failed(pull, String.valueOf(e.getMessage()), false);
        } catch (BundlePendingException e) {
            result = () -> failed(pull, e.getMessage(), true);
        } catch (RuntimeException e) {
            if (!Thread.interrupted()) {
                LOG.error("Failed to pull bundle {}", pull.ref.name(), e);
            }
        } finally {
            finish(pull, result);
        }
    }

    private Failed failed(Pull pull, String message, boolean lacksMemory) {
        return new Failed(message, clock.instant().plus(RETRY.delay(++pull.failures)), false, lacksMemory);
    }

    /** The first namespace whose turn it is runs the pull. */
    private synchronized boolean claim(Pull pull, String namespace) {
        if (pull.claimed || Thread.currentThread().isInterrupted()) {
            return false;
        }
        pull.claimed = true;
        pull.tasks.entrySet().stream()
                .filter(task -> !task.getKey().equals(namespace))
                .forEach(task -> task.getValue().cancel());
        return true;
    }

    private void finish(Pull pull, Supplier<State> result) {
        update(pull, () -> {
            pull.claimed = false;
            pull.tasks.clear();
            return result.get();
        });
    }

    private void delayed(Pull pull, FairExecutor.Delay delay) {
        update(pull, () -> pull.state instanceof Pending ? new Pending(Optional.of(delay)) : pull.state);
    }

    private void update(Pull pull, Supplier<State> next) {
        List<Runnable> wakes;
        synchronized (this) {
            pull.state = next.get();
            wakes = List.copyOf(pull.requesters.values());
        }
        wakes.forEach(Runnable::run);
    }

    @Override
    public void close() {
        workers.close();
    }
}
