package dev.jolm.kube.control;

import dev.jolm.api.DaemonThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of many tenants, so that none can hold up another. Tenants take turns, each may use only some of the
 * workers, and a slow task gives its worker back and counts only against its own tenant.
 */
public final class FairExecutor implements AutoCloseable {
    /** Bounds the threads when the tasks of many tenants are slow at once. */
    private static final int MAX_RUNNING = 64;

    private static final int BUSY_TENANTS = 3;
    private static final int BUSY_TASKS = 3;
    private static final Duration STAYS_BUSY = Duration.ofMillis(750);
    private static final Duration STAYS_ACTIVE = Duration.ofMillis(200);
    private static final Duration DEFERRAL_CHECK = Duration.ofMillis(100);

    static final Duration STUCK_AFTER = Duration.ofMinutes(5);
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(5);
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.named("timer"));

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    /**
     * The limits of one executor.
     *
     * @param privileged the tenants that never wait for the shared workers
     * @param slowAfter how long a task waits or runs before it is reported as delayed
     * @param stuckAfter how long a task may make no progress
     */
    public record Limits(
            int workers, int perTenant, Predicate<String> privileged, Duration slowAfter, Duration stuckAfter) {
        public static Limits of(int workers, int perTenant) {
            return new Limits(workers, perTenant, tenant -> false, Duration.ofSeconds(3), STUCK_AFTER);
        }

        /** A tenant may use half of the workers. */
        public static Limits of(int workers) {
            return of(workers, Math.max(1, workers / 2));
        }

        public Limits favouring(String tenant) {
            return new Limits(workers, perTenant, tenant::equals, slowAfter, stuckAfter);
        }
    }

    /** Why a task has not finished yet. */
    public enum Delay {
        Queued,
        Slow
    }

    /** One submitted task. */
    public final class Task {
        private final Tenant tenant;
        private final String description;
        private final Runnable work;
        private final Consumer<Delay> onDelay;

        // All guarded by the executor.
        private long sinceNanos = System.nanoTime();
        private boolean delayed;
        private boolean cancelled;
        private @Nullable Thread thread;
        private @Nullable ThreadWatchdog watchdog;

        private Task(Tenant tenant, String description, Runnable work, Consumer<Delay> onDelay) {
            this.tenant = tenant;
            this.description = description;
            this.work = work;
            this.onDelay = onDelay;
        }

        /** Drops the task if it is queued, and interrupts it if it is running. */
        public void cancel() {
            synchronized (FairExecutor.this) {
                cancelled = true;
                if (thread != null) {
                    thread.interrupt();
                } else if (tenant.queued.remove(this)) {
                    update(tenant);
                }
            }
        }
    }

    private static final class Tenant {
        final String name;
        final boolean privileged;
        final Set<Task> queued = new LinkedHashSet<>();
        int running;

        Tenant(String name, boolean privileged) {
            this.name = name;
            this.privileged = privileged;
        }
    }

    private final Limits limits;
    private final Function<Duration, Predicate<String>> defers;
    private final ExecutorService threads;

    // All guarded by this.
    private final Map<String, Tenant> tenants = new HashMap<>();
    private final Set<Task> running = new LinkedHashSet<>();
    private final Set<Tenant> privilegedTurns = new LinkedHashSet<>();
    private final Set<Tenant> turns = new LinkedHashSet<>();
    private long busyUntilNanos = System.nanoTime();
    private long activeUntilNanos = System.nanoTime();
    private boolean ticking;
    private boolean retrying;
    private long lastIdleNanos;

    public FairExecutor(String name, Limits limits) {
        this(name, limits, waited -> tenant -> false);
    }

    /** @param defers the tenants that may start no task yet, given how long ago the executor was last idle */
    FairExecutor(String name, Limits limits, Function<Duration, Predicate<String>> defers) {
        this.limits = limits;
        this.defers = defers;
        this.threads = Executors.newCachedThreadPool(DaemonThreads.named(name));
    }

    /** Runs an action that does not block, after a delay. */
    public static Future<?> later(Duration delay, Runnable action) {
        return TIMER.schedule(action, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /**
     * Queues a task behind those of the same tenant.
     *
     * @param description names the task if it gets stuck
     * @param onDelay must not block, and may be called just after the task has ended
     */
    public synchronized Task submit(String tenant, String description, Runnable work, Consumer<Delay> onDelay) {
        if (isIdle()) {
            lastIdleNanos = System.nanoTime();
        }
        Tenant owner = tenants.computeIfAbsent(tenant, name -> new Tenant(name, limits.privileged.test(name)));
        var task = new Task(owner, description, work, onDelay);
        owner.queued.add(task);
        update(owner);
        startAll();
        keepTicking();
        return task;
    }

    /** The number of a tenant's tasks that have not started. */
    public synchronized int backlog(String tenant) {
        Tenant found = tenants.get(tenant);
        return found == null ? 0 : found.queued.size();
    }

    public synchronized boolean isIdle() {
        return tenants.isEmpty();
    }

    /** Whether several tenants run tasks that are not slow, or did so a moment ago. */
    synchronized boolean isBusy() {
        return runsSeveralTenants() || System.nanoTime() - busyUntilNanos < 0;
    }

    /** The tenants that have several tasks, of which one runs and is not slow. */
    synchronized List<String> busyTenants() {
        return running.stream()
                .filter(task -> !task.delayed && task.tenant.running + task.tenant.queued.size() >= BUSY_TASKS)
                .map(task -> task.tenant.name)
                .toList();
    }

    /** Whether a task that is not slow runs, or ended a moment ago. */
    synchronized boolean isActive() {
        return running.stream().anyMatch(task -> !task.delayed) || System.nanoTime() - activeUntilNanos < 0;
    }

    private boolean runsSeveralTenants() {
        return running.stream()
                        .filter(task -> !task.delayed)
                        .map(task -> task.tenant)
                        .distinct()
                        .count()
                >= BUSY_TENANTS;
    }

    /** The description of a task that makes no progress and has ignored an interrupt. */
    public synchronized Optional<String> stuckTask() {
        return running.stream()
                .filter(task -> task.watchdog != null && task.watchdog.isStuck())
                .map(task -> task.description)
                .findFirst();
    }

    /** A tenant waits for a turn exactly while it has a queued task that its own limit allows. */
    private void update(Tenant tenant) {
        if (!tenant.queued.isEmpty() && tenant.running < limits.perTenant) {
            turnsOf(tenant).add(tenant);
        } else {
            turnsOf(tenant).remove(tenant);
        }
        if (tenant.queued.isEmpty() && tenant.running == 0) {
            tenants.remove(tenant.name);
        }
    }

    private Set<Tenant> turnsOf(Tenant tenant) {
        return tenant.privileged ? privilegedTurns : turns;
    }

    private void startAll() {
        for (Task next = takeNext(); next != null; next = takeNext()) {
            Task first = next;
            threads.execute(() -> runFrom(first));
        }
    }

    private @Nullable Task takeNext() {
        Set<Tenant> waiting = privilegedTurns.isEmpty() && hasFreeWorker() ? turns : privilegedTurns;
        if (waiting.isEmpty() || threads.isShutdown()) {
            return null;
        }
        Predicate<String> deferred = defers.apply(Duration.ofNanos(System.nanoTime() - lastIdleNanos));
        Tenant tenant = waiting.stream()
                .filter(next -> !deferred.test(next.name))
                .findFirst()
                .orElse(null);
        if (tenant == null) {
            retryDeferred();
            return null;
        }
        Task task = tenant.queued.iterator().next();
        waiting.remove(tenant);
        tenant.queued.remove(task);
        tenant.running++;
        update(tenant);
        task.sinceNanos = System.nanoTime();
        task.delayed = false;
        running.add(task);
        return task;
    }

    private void retryDeferred() {
        if (!retrying) {
            retrying = true;
            var unused = later(DEFERRAL_CHECK, () -> {
                synchronized (this) {
                    retrying = false;
                    startAll();
                }
            });
        }
    }

    private boolean hasFreeWorker() {
        return running.size() < MAX_RUNNING
                && running.stream()
                                .filter(task -> !task.delayed && !task.tenant.privileged)
                                .count()
                        < limits.workers;
    }

    private void runFrom(Task first) {
        for (Task task = first; task != null; task = finish(task)) {
            try {
                if (begin(task)) {
                    task.work.run();
                }
            } catch (RuntimeException | Error e) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
            }
        }
    }

    private synchronized boolean begin(Task task) {
        task.thread = Thread.currentThread();
        return !task.cancelled;
    }

    /** Returns this thread's next task. */
    private synchronized @Nullable Task finish(Task task) {
        task.thread = null;
        // A cancellation must not reach the next task.
        var unused = Thread.interrupted();
        if (runsSeveralTenants()) {
            busyUntilNanos = System.nanoTime() + STAYS_BUSY.toNanos();
        }
        if (!task.delayed) {
            activeUntilNanos = System.nanoTime() + STAYS_ACTIVE.toNanos();
        }
        running.remove(task);
        task.tenant.running--;
        update(task.tenant);
        Task next = takeNext();
        startAll();
        return next;
    }

    private void keepTicking() {
        if (!ticking && !tenants.isEmpty() && !threads.isShutdown()) {
            ticking = true;
            var unused = later(limits.slowAfter.dividedBy(6), this::tick);
        }
    }

    /** Listeners are called outside the lock, because they take their own. */
    private void tick() {
        List<Runnable> notices = new ArrayList<>();
        synchronized (this) {
            ticking = false;
            keepTicking();
            running.forEach(task -> noteDelay(task, Delay.Slow, notices));
            startAll();
            tenants.values().forEach(tenant -> tenant.queued.forEach(task -> noteDelay(task, Delay.Queued, notices)));
            running.forEach(this::checkProgress);
        }
        notices.forEach(Runnable::run);
    }

    private void noteDelay(Task task, Delay delay, List<Runnable> notices) {
        if (!task.delayed && System.nanoTime() - task.sinceNanos > limits.slowAfter.toNanos()) {
            task.delayed = true;
            notices.add(() -> task.onDelay.accept(delay));
        }
    }

    private void checkProgress(Task task) {
        if (task.delayed && task.thread != null) {
            if (task.watchdog == null) {
                task.watchdog = new ThreadWatchdog(task.thread, task.description, limits.stuckAfter);
            }
            task.watchdog.check();
        }
    }

    /** Interrupts the running tasks, and waits briefly for them to end. */
    @Override
    public void close() {
        synchronized (this) {
            running.forEach(Task::cancel);
            threads.shutdownNow();
        }
        try {
            threads.awaitTermination(SHUTDOWN_GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
