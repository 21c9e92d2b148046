package dev.jolm.kube.control;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Backoff;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.election.Leadership;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * Runs one reconciler, fairly between namespaces. A key is queued once however often it is added, and runs again if
 * added while it runs.
 */
public final class WorkQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(50), Duration.ofMinutes(1));
    private static final int MAX_MESSAGE_LENGTH = 900;

    /** A failure counts as lasting once it has gone on for this many times the limit for a slow reconcile. */
    private static final int LASTING_FACTOR = 4;

    /** Notified of each finished reconcile. */
    public interface Observer {
        void reconciled(String reconciler, Duration took, boolean failed);
    }

    private final Reconciler reconciler;
    private final Observer observer;
    private final ReconcileDelayTracker delays;
    private final FairExecutor workers;

    // All guarded by this.
    private final Map<ObjectKey, String> causes = new LinkedHashMap<>();
    private final Set<ObjectKey> submitted = new HashSet<>();
    private final Map<ObjectKey, FairExecutor.Task> tasks = new HashMap<>();
    private final Set<ObjectKey> running = new HashSet<>();
    private final Map<ObjectKey, Integer> retries = new HashMap<>();
    private final Map<ObjectKey, Long> failingSinceNanos = new HashMap<>();
    private final Map<ObjectKey, Future<?>> timers = new HashMap<>();
    private Leadership leadership = Leadership.SOLE;
    private boolean started;
    private volatile boolean closed;

    /** Collects keys from now on, and holds them until {@link #start}. */
    public WorkQueue(Reconciler reconciler, Observer observer, ReconcileDelayTracker delays, QueuePriority priority) {
        this.reconciler = reconciler;
        this.observer = observer;
        this.delays = delays;
        this.workers = priority.newExecutor(reconciler.name(), reconciler.limits(), reconciler.priority());
        reconciler.watch(new ReconcileTriggers(this));
    }

    /** On a standby replica the keys stay queued, unless the reconciler also runs on standbys. */
    public synchronized void start(Leadership replica) {
        leadership = reconciler.runsOnStandby() ? Leadership.SOLE : replica;
        leadership.onChange(this::resume);
        started = true;
        resume();
    }

    private synchronized void resume() {
        causes.keySet().stream().filter(key -> !running.contains(key)).forEach(this::submit);
    }

    /** Whether nothing is running or ready to run. */
    public synchronized boolean isIdle() {
        return causes.isEmpty() && running.isEmpty();
    }

    /**
     * @param waiting the keys that are due and have not started
     * @param failing the keys whose reconciles have been failing for long
     */
    public record Stats(String reconciler, int waiting, int running, int failing) {}

    public synchronized Stats stats() {
        long failing = leadership.isLeading()
                ? failingSinceNanos.keySet().stream()
                        .filter(this::isFailureLasting)
                        .count()
                : 0;
        return new Stats(reconciler.name(), submitted.size(), running.size(), (int) failing);
    }

    /** Names a reconcile that only a restart can end. */
    public Optional<String> stuckReconcile() {
        return workers.stuckTask();
    }

    synchronized void add(ObjectKey key, String cause) {
        if (causes.putIfAbsent(key, cause) == null && !running.contains(key)) {
            submit(key);
        }
    }

    synchronized void interrupt(ObjectKey key) {
        FairExecutor.Task task = tasks.get(key);
        if (task != null && running.contains(key)) {
            task.cancel();
        }
    }

    private void submit(ObjectKey key) {
        if (started && !closed && leadership.isLeading() && submitted.add(key)) {
            if (reconciler.debounce().isZero()) {
                enqueue(key);
            } else {
                var unused = FairExecutor.later(reconciler.debounce(), () -> enqueue(key));
            }
        }
    }

    private synchronized void enqueue(ObjectKey key) {
        tasks.put(
                key,
                workers.submit(
                        reconciler.tenantOf(key),
                        "reconciler " + reconciler.name() + " on " + key,
                        () -> run(key),
                        delay -> delayed(key, delay)));
    }

    private void run(ObjectKey key) {
        String cause = begin(key);
        if (cause == null) {
            return;
        }
        MDC.put("reconciler", reconciler.name());
        MDC.put("object", key.toString());
        MDC.put("trigger", cause);
        long startedNanos = System.nanoTime();
        Requeue requeue = Requeue.BACK_OFF;
        Throwable failure = null;
        try {
            requeue = reconciler.reconcile(key);
        } catch (RuntimeException | StackOverflowError e) {
            failure = e;
            if (e instanceof ApiException delayed && delayed.isContested()) {
                requeue = Requeue.after(delayed.backoff());
            }
        } finally {
            observer.reconciled(reconciler.name(), Duration.ofNanos(System.nanoTime() - startedNanos), failure != null);
            report(key, requeue, failure);
            end(key, requeue);
            MDC.clear();
        }
    }

    /** Why the key was queued; null if leadership was lost while it waited. */
    private synchronized @Nullable String begin(ObjectKey key) {
        submitted.remove(key);
        if (!leadership.isLeading()) {
            tasks.remove(key);
            return null;
        }
        running.add(key);
        Optional.ofNullable(timers.remove(key)).ifPresent(timer -> timer.cancel(false));
        return requireNonNull(causes.remove(key));
    }

    private synchronized void delayed(ObjectKey key, FairExecutor.Delay delay) {
        if (tasks.containsKey(key) && !isFailureLasting(key)) {
            delays.set(
                    reconciler.name(),
                    key,
                    Optional.of(
                            new Problem(
                                    delay,
                                    delay == FairExecutor.Delay.Queued
                                            ? "it is waiting for its turn behind other work"
                                            : "its requests are slow; check the admission webhooks for the objects that it writes")));
        }
    }

    /** A 404 or 409 normally means that a cache was a moment behind, so it is reported only if it lasts. */
    private void report(ObjectKey key, Requeue requeue, @Nullable Throwable failure) {
        boolean lasting = recordOutcome(key, requeue, failure);
        if (failure == null) {
            return;
        }
        boolean stale = failure instanceof ApiException rejected && (rejected.isConflict() || rejected.isNotFound());
        if (closed || Thread.currentThread().isInterrupted() || (stale && !lasting)) {
            LOG.debug("Reconcile failed, retrying: {}", failure.getMessage());
        } else if (failure instanceof ApiException || failure instanceof InputException) {
            LOG.warn("Reconcile failed, retrying: {}", failure.getMessage());
        } else {
            LOG.error("Reconcile failed, retrying", failure);
        }
    }

    /** Returns whether the key has been failing for long. */
    private synchronized boolean recordOutcome(ObjectKey key, Requeue requeue, @Nullable Throwable failure) {
        tasks.remove(key);
        if (requeue instanceof Requeue.Pending && failingSinceNanos.containsKey(key)) {
            return false;
        }
        if (failure == null) {
            failingSinceNanos.remove(key);
        } else {
            failingSinceNanos.putIfAbsent(key, System.nanoTime());
        }
        boolean lasting = isFailureLasting(key);
        // Any other failure leaves the delay as it is, so that a slow reconcile's status does not flap between
        // attempts.
        if (failure == null || lasting) {
            delays.set(reconciler.name(), key, Optional.ofNullable(failure).map(WorkQueue::retrying));
        }
        return lasting;
    }

    private static Problem retrying(Throwable failure) {
        String message = UntrustedTextFormatter.oneLine(Objects.toString(failure.getMessage(), failure.toString()));
        return new Problem(
                ReconcileDelayTracker.RETRYING,
                "it keeps failing: " + UntrustedTextFormatter.shorten(message, MAX_MESSAGE_LENGTH)
                        + (failure instanceof ApiException error && error.isWebhookFailure()
                                ? "; repair or remove that webhook"
                                : ""));
    }

    private boolean isFailureLasting(ObjectKey key) {
        Long since = failingSinceNanos.get(key);
        return since != null
                && System.nanoTime() - since
                        > LASTING_FACTOR * reconciler.limits().slowAfter().toNanos();
    }

    private synchronized void end(ObjectKey key, Requeue requeue) {
        running.remove(key);
        if (requeue instanceof Requeue.BackOff) {
            later(key, RETRY.delay(retries.merge(key, 1, Integer::sum)), "retry");
        } else if (!(requeue instanceof Requeue.Pending)) {
            retries.remove(key);
        }
        if (requeue instanceof Requeue.After after) {
            later(key, after.delay(), "timer");
        }
        if (causes.containsKey(key)) {
            submit(key);
        }
    }

    private void later(ObjectKey key, Duration delay, String cause) {
        if (!closed) {
            timers.put(key, FairExecutor.later(delay, () -> add(key, cause)));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            timers.values().forEach(timer -> timer.cancel(false));
        }
        workers.close();
        reconciler.close();
    }
}
