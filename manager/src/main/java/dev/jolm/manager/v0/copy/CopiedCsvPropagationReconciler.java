package dev.jolm.manager.v0.copy;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.group.CopiedCsvTemplate;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/**
 * Decides when a CSV's change propagates to its copies: immediately if the CSV is Succeeded, otherwise once it is
 * stable.
 */
final class CopiedCsvPropagationReconciler implements Reconciler {
    private final OlmCaches olm;
    private final CopiedCsvIndex csvIndex;
    private final boolean full;
    private final Map<ObjectKey, Published> published = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Long> unsettledSince = new ConcurrentHashMap<>();
    private final List<BiConsumer<ObjectKey, List<ObjectKey>>> listeners = new CopyOnWriteArrayList<>();

    /** Everything that determines a CSV's copies. */
    private record Published(CopiedCsvTemplate template, List<String> targets, boolean spreads) {}

    CopiedCsvPropagationReconciler(OlmCaches olm, CopiedCsvIndex csvIndex, boolean full) {
        this.olm = olm;
        this.csvIndex = csvIndex;
        this.full = full;
    }

    /** Empty until the original CSV first becomes stable. */
    Optional<CopiedCsvTemplate> of(ObjectKey original) {
        return Optional.ofNullable(published.get(original)).map(Published::template);
    }

    /** Calls the listener with each original CSV whose copies need reconciling, and their keys. */
    void onChange(BiConsumer<ObjectKey, List<ObjectKey>> listener) {
        listeners.add(listener);
    }

    @Override
    public String name() {
        return "copy-template";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(1);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.csvs);
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        Published next = olm.csvs
                .get(key)
                .filter(this::mayHaveCopies)
                .map(csv -> new Published(
                        CopiedCsvTemplate.of(csv, full),
                        CopiedCsvPlacementPolicy.targets(csv),
                        CopiedCsvPlacementPolicy.shouldCreateCopies(csv)))
                .orElse(null);
        if (next != null && !next.equals(published.get(key))) {
            Duration wait = untilSettled(key);
            if (wait.compareTo(Duration.ZERO) > 0) {
                return Requeue.after(wait);
            }
        }
        unsettledSince.remove(key);
        Published last = next == null ? published.remove(key) : published.put(key, next);
        if (next == null || !next.equals(last)) {
            List<ObjectKey> concerned = csvIndex.affectedKeys(key);
            listeners.forEach(listener -> listener.accept(key, concerned));
        }
        return Requeue.ON_CHANGE;
    }

    private boolean mayHaveCopies(ClusterServiceVersion csv) {
        return CopiedCsvPlacementPolicy.targets(csv).stream().anyMatch(target -> !target.equals(csv.namespace()));
    }

    private Duration untilSettled(ObjectKey key) {
        return olm.csvs
                .get(key)
                .filter(csv -> !csv.isIn(CsvPhase.Succeeded))
                .map(csv -> {
                    long since = unsettledSince.computeIfAbsent(key, unused -> System.nanoTime());
                    return CopiedCsvPlacementPolicy.debounceDelay(
                                    csvIndex.desiredKeys(csv).size())
                            .minusNanos(System.nanoTime() - since);
                })
                .orElse(Duration.ZERO);
    }
}
