package dev.jolm.kube.control;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Backoff;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.election.Leadership;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Runs one reconciler. A key is queued once however often it is added, and runs again if added while it runs. */
public final class WorkQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
    private static final Backoff RETRY = new Backoff(Duration.ofMillis(50), Duration.ofMinutes(1));
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(5);

    /** Notified of each finished reconcile. */
    public interface Observer {
        void reconciled(String reconciler, Duration took, boolean failed);
    }

    private final Reconciler reconciler;
    private final Observer observer;
    private final ReconcilePriority reconcilePriority;
    private final ScheduledThreadPoolExecutor workers;

    // All guarded by this.
    private final Map<ObjectKey, String> causes = new LinkedHashMap<>();
    private final Set<ObjectKey> running = new HashSet<>();
    private final Map<ObjectKey, Integer> failures = new HashMap<>();
    private final Map<ObjectKey, ScheduledFuture<?>> timers = new HashMap<>();
    private final Set<ObjectKey> submitted = new HashSet<>();
    private Leadership leadership = Leadership.SOLE;
    private boolean open;

    /** Collects keys from now on, and holds them until {@link #start}. */
    public WorkQueue(Reconciler reconciler, Observer observer, ReconcilePriority reconcilePriority) {
        this.reconcilePriority = reconcilePriority;
        this.reconciler = reconciler;
        this.observer = observer;
        this.workers = new ScheduledThreadPoolExecutor(reconciler.workers(), DaemonThreads.named(reconciler.name()));
        workers.setRemoveOnCancelPolicy(true);
        workers.setKeepAliveTime(1, TimeUnit.MINUTES);
        workers.allowCoreThreadTimeOut(true);
        reconciler.watch(new ReconcileTriggers(this));
    }

    /** On a standby replica the keys stay queued, unless the reconciler also runs on standbys. */
    public synchronized void start(Leadership replica) {
        leadership = reconciler.runsOnStandby() ? Leadership.SOLE : replica;
        leadership.onChange(this::resume);
        open = !workers.isShutdown();
        resume();
    }

    private synchronized void resume() {
        causes.keySet().stream().filter(key -> !running.contains(key)).forEach(this::submit);
    }

    /** Whether nothing is running or ready to run. */
    public synchronized boolean isIdle() {
        return causes.isEmpty() && running.isEmpty();
    }

    synchronized void add(ObjectKey key, String cause) {
        if (causes.putIfAbsent(key, cause) == null && !running.contains(key)) {
            submit(key);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void submit(ObjectKey key) {
        if (open && leadership.isLeading() && submitted.add(key)) {
            long now = System.nanoTime();
            workers.schedule(() -> run(key, now), reconciler.debounce().toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void run(ObjectKey key, long queuedAt) {
        try {
            reconcilePriority.yieldToInstalls(reconciler.maxYield(Duration.ofNanos(System.nanoTime() - queuedAt)));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
            return;
        }
        String cause = begin(key);
        if (cause == null) {
            return;
        }
        MDC.put("reconciler", reconciler.name());
        MDC.put("object", key.toString());
        MDC.put("trigger", cause);
        recordStep();
        long started = System.nanoTime();
        Requeue requeue = Requeue.BACK_OFF;
        boolean failed = true;
        try {
            requeue = reconciler.reconcile(key);
            failed = false;
        } catch (RuntimeException | Error e) {
            log(e);
        } finally {
            observer.reconciled(reconciler.name(), Duration.ofNanos(System.nanoTime() - started), failed);
            recordStep();
            end(key, requeue);
            MDC.clear();
        }
    }

    private void recordStep() {
        if (reconciler.advancesInstalls()) {
            reconcilePriority.recordInstallStep();
        }
    }

    private void log(Throwable failure) {
        if (workers.isShutdown()
                || (failure instanceof ApiException refusal && (refusal.isConflict() || refusal.isNotFound()))) {
            LOG.debug("The object changed concurrently, retrying: {}", failure.getMessage());
        } else if (failure instanceof ApiException || failure instanceof InputException) {
            LOG.warn("Reconcile failed, retrying: {}", failure.getMessage());
        } else {
            LOG.error("Reconcile failed, retrying", failure);
        }
    }

    /** Why the key was queued; null if leadership was lost while it waited. */
    private synchronized @Nullable String begin(ObjectKey key) {
        submitted.remove(key);
        if (!leadership.isLeading()) {
            return null;
        }
        running.add(key);
        Optional.ofNullable(timers.remove(key)).ifPresent(timer -> timer.cancel(false));
        return requireNonNull(causes.remove(key));
    }

    private synchronized void end(ObjectKey key, Requeue requeue) {
        running.remove(key);
        if (requeue instanceof Requeue.BackOff) {
            later(key, RETRY.delay(failures.merge(key, 1, Integer::sum)), "retry");
        } else {
            failures.remove(key);
        }
        if (requeue instanceof Requeue.After after) {
            later(key, after.delay(), "timer");
        }
        if (causes.containsKey(key)) {
            submit(key);
        }
    }

    private void later(ObjectKey key, Duration delay, String cause) {
        if (open) {
            timers.put(key, workers.schedule(() -> add(key, cause), delay.toMillis(), TimeUnit.MILLISECONDS));
        }
    }

    @Override
    public void close() {
        synchronized (this) {
            open = false;
            workers.shutdownNow();
        }
        try {
            workers.awaitTermination(SHUTDOWN_GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        reconciler.close();
    }
}
