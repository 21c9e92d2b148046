package dev.jolm.manager.copy;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.planner.group.CopyRules;
import dev.jolm.planner.group.CopyTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** Decides when a change of an original is passed on to its copies: at once if it has succeeded, else once it has lasted. */
final class TemplateReconciler implements Reconciler {
    private final OlmCaches olm;
    private final Copies copies;
    private final boolean full;
    private final Map<Key, Published> published = new ConcurrentHashMap<>();
    private final Map<Key, Long> unsettledSince = new ConcurrentHashMap<>();
    private final List<BiConsumer<Key, List<Key>>> listeners = new CopyOnWriteArrayList<>();

    /** All that decides an original's copies. */
    private record Published(CopyTemplate template, List<String> targets, boolean spreads) {}

    TemplateReconciler(OlmCaches olm, Copies copies, boolean full) {
        this.olm = olm;
        this.copies = copies;
        this.full = full;
    }

    /** Empty until the original has first settled. */
    Optional<CopyTemplate> of(Key original) {
        return Optional.ofNullable(published.get(original)).map(Published::template);
    }

    /** Tells of each original whose copies should be looked at, and of their keys. */
    void onChange(BiConsumer<Key, List<Key>> listener) {
        listeners.add(listener);
    }

    @Override
    public String name() {
        return "copy-template";
    }

    @Override
    public int workers() {
        return 1;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(olm.csvs);
    }

    @Override
    public Next reconcile(Key key) {
        Published next = olm.csvs
                .get(key)
                .filter(this::mayHaveCopies)
                .map(csv -> new Published(CopyTemplate.of(csv, full), CopyRules.targets(csv), CopyRules.spreads(csv)))
                .orElse(null);
        if (next != null && !next.equals(published.get(key))) {
            Duration wait = untilSettled(key);
            if (wait.compareTo(Duration.ZERO) > 0) {
                return Next.after(wait);
            }
        }
        unsettledSince.remove(key);
        Published last = next == null ? published.remove(key) : published.put(key, next);
        if (next == null || !next.equals(last)) {
            List<Key> concerned = copies.concerned(key);
            listeners.forEach(listener -> listener.accept(key, concerned));
        }
        return Next.ON_CHANGE;
    }

    private boolean mayHaveCopies(ClusterServiceVersion csv) {
        return CopyRules.targets(csv).stream().anyMatch(target -> !target.equals(csv.namespace()));
    }

    private Duration untilSettled(Key key) {
        return olm.csvs
                .get(key)
                .filter(csv -> !csv.isIn(CsvPhase.Succeeded))
                .map(csv -> {
                    long since = unsettledSince.computeIfAbsent(key, unused -> System.nanoTime());
                    return CopyRules.settling(copies.places(csv).size()).minusNanos(System.nanoTime() - since);
                })
                .orElse(Duration.ZERO);
    }
}
