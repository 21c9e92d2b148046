package dev.jolm.manager.v0.bundle;

import dev.jolm.api.ObjectKey;
import dev.jolm.engine.convert.ConversionNote;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.preview.SignatureCheck;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The latest drift repair result of each installed CSV, for its Subscription's status. */
public final class DriftRepairResultStore {

    /**
     * The result of one drift repair.
     *
     * @param obstacles why some objects cannot be restored
     * @param storage why some CRDs cannot change their storage version or migrate their objects
     * @param skippedAddOns the objects whose API is not served yet
     * @param converted how the bundle was converted from removed APIs
     * @param signature empty without a signature policy, or if the bundle cannot be read
     */
    public record Report(
            List<InstallPlanProblem> obstacles,
            List<InstallPlanProblem> storage,
            List<String> skippedAddOns,
            List<ConversionNote> converted,
            Optional<SignatureCheck> signature) {}

    private final Map<ObjectKey, Report> reports = new ConcurrentHashMap<>();
    private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();

    /** Empty until the CSV has been reconciled. */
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
