package dev.jolm.kube.control;

import static java.util.stream.Collectors.toSet;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Defers a queue while a queue of higher priority runs the tasks of three namespaces or cluster-scoped keys at once. The
 * API server is the bottleneck then, and deferred work is merged into fewer writes. A namespace that has three such tasks
 * defers only its own work. A task stops counting once it is slow.
 */
public final class QueuePriority {
    private static final Duration MAX_DEFERRAL = Duration.ofSeconds(15);

    /** A queue's priority, highest first. */
    public enum Level {
        HIGH,
        MEDIUM,
        LOW,
        /** Loads the API server fully by itself, so it also waits while a single {@link #HIGH} task runs. */
        BULK,
        /** Is never deferred, and defers no other queue. */
        EXEMPT
    }

    private final Map<FairExecutor, Level> levels = new ConcurrentHashMap<>();
    private final Duration maxDeferral;

    public QueuePriority() {
        this(MAX_DEFERRAL);
    }

    QueuePriority(Duration maxDeferral) {
        this.maxDeferral = maxDeferral;
    }

    FairExecutor newExecutor(String name, FairExecutor.Limits limits, Level level) {
        if (level == Level.EXEMPT) {
            return new FairExecutor(name, limits);
        }
        var executor = new FairExecutor(
                name, limits, waited -> waited.compareTo(maxDeferral) < 0 ? deferredTenants(level) : tenant -> false);
        levels.put(executor, level);
        return executor;
    }

    /** The caller holds its executor's lock. Locks are taken only from lower to higher priority, so none deadlock. */
    private Predicate<String> deferredTenants(Level level) {
        if (isBusyAbove(level)) {
            return tenant -> true;
        }
        return levels.entrySet().stream()
                .filter(entry -> entry.getValue().compareTo(level) < 0)
                .flatMap(entry -> entry.getKey().busyTenants().stream())
                .collect(toSet())::contains;
    }

    private boolean isBusyAbove(Level level) {
        return levels.entrySet().stream()
                .anyMatch(entry -> (level == Level.BULK && entry.getValue() == Level.HIGH)
                        ? entry.getKey().isActive()
                        : entry.getValue().compareTo(level) < 0
                                && entry.getKey().isBusy());
    }
}
