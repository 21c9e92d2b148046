package dev.jolm.manager.v0.bundle;

import dev.jolm.api.ObjectKey;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.plan.PlanFinding;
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
            List<PlanFinding> obstacles,
            List<PlanFinding> storage,
            List<String> skippedAddOns,
            List<ConversionNote> converted) {}

    private final Map<ObjectKey, Report> reports = new ConcurrentHashMap<>();
    private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();

    /** None until the CSV has been looked at. */
    public Optional<Report> of(ObjectKey csv) {
        return Optional.ofNullable(reports.get(csv));
    }

    public void onChange(Consumer<ObjectKey> listener) {
        listeners.add(listener);
    }

    List<ObjectKey> where(Predicate<Report> test) {
        return reports.entrySet().stream()
                .filter(entry -> test.test(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    void put(ObjectKey csv, Report report) {
        if (!report.equals(reports.put(csv, report))) {
            listeners.forEach(listener -> listener.accept(csv));
        }
    }

    void remove(ObjectKey csv) {
        reports.remove(csv);
    }
}
