package dev.jolm.manager.bundle;

import dev.jolm.model.Key;
import dev.jolm.planner.convert.Change;
import dev.jolm.planner.plan.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What the drift repair of each installed CSV last found, for its Subscription to show. */
public final class DriftReports {

    /**
     * The outcome of one drift repair.
     *
     * @param obstacles why some objects cannot be restored
     * @param storage why the storage versions of some CRDs cannot move, or their objects cannot be migrated
     * @param skippedAddOns the objects that wait for their API
     * @param converted what was done to the bundle to rid it of removed APIs
     */
    public record Report(
            List<Finding> obstacles, List<Finding> storage, List<String> skippedAddOns, List<Change> converted) {}

    private final Map<Key, Report> reports = new ConcurrentHashMap<>();
    private final List<Consumer<Key>> listeners = new CopyOnWriteArrayList<>();

    /** None until the CSV has been looked at. */
    public Optional<Report> of(Key csv) {
        return Optional.ofNullable(reports.get(csv));
    }

    public void onChange(Consumer<Key> listener) {
        listeners.add(listener);
    }

    List<Key> where(Predicate<Report> test) {
        return reports.entrySet().stream()
                .filter(entry -> test.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    void put(Key csv, Report report) {
        if (!report.equals(reports.put(csv, report))) {
            listeners.forEach(listener -> listener.accept(csv));
        }
    }

    void remove(Key csv) {
        reports.remove(csv);
    }
}
