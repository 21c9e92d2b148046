package dev.jolm.kube.control;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The keys whose reconciles are queued, slow or failing for more than a moment, so that a status can say so. */
public final class ReconcileDelayTracker {
    /** The reason of a reconcile that keeps failing. The others are those of {@link FairExecutor.Delay}. */
    public static final String RETRYING = "Retrying";

    private final Map<ObjectKey, Map<String, Problem>> delays = new HashMap<>();
    private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();

    /** The delay of the first of these reconcilers that has one for the key. */
    public synchronized Optional<Problem> of(ObjectKey key, List<String> reconcilers) {
        return Optional.ofNullable(delays.get(key)).stream()
                .flatMap(
                        found -> reconcilers.stream().filter(found::containsKey).map(found::get))
                .findFirst();
    }

    /** The listener must not block. */
    public void onChange(Consumer<ObjectKey> listener) {
        listeners.add(listener);
    }

    synchronized void set(String reconciler, ObjectKey key, Optional<Problem> delay) {
        if (of(key, List.of(reconciler)).equals(delay)) {
            return;
        }
        Map<String, Problem> byReconciler = delays.computeIfAbsent(key, any -> new HashMap<>());
        byReconciler.compute(reconciler, (name, earlier) -> delay.orElse(null));
        if (byReconciler.isEmpty()) {
            delays.remove(key);
        }
        // The caller holds its queue's lock, and listeners wake other queues.
        var unused = FairExecutor.later(Duration.ZERO, () -> listeners.forEach(listener -> listener.accept(key)));
    }
}
