package dev.jolm.manager.metrics;

import dev.jolm.api.memory.MemoryBudget;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.List;
import java.util.Map;

/** The size and use of the memory budget. */
final class MemoryBudgetGauges {
    private MemoryBudgetGauges() {}

    static List<MetricSnapshot> of(MemoryBudget budget) {

        return List.of(
                gauge(
                        "jolm_memory_budget_bytes",
                        "Memory for parsing and for loaded content",
                        "pool",
                        Map.of("parsing", budget.parseCapacity(), "content", budget.contentCapacity())),
                gauge(
                        "jolm_memory_budget_used_bytes",
                        "Estimated use of that memory",
                        "pool",
                        Map.of("parsing", budget.parseBytes(), "content", budget.contentBytes())),
                gauge(
                        "jolm_content_memory_bytes",
                        "Estimated memory of a namespace's catalogs",
                        "namespace",
                        budget.contentBytesByNamespace()));
    }

    private static MetricSnapshot gauge(String name, String help, String label, Map<String, Long> values) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        values.forEach((key, bytes) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(Labels.of(label, key))
                .value(bytes.doubleValue())
                .build()));
        return gauge.build();
    }
}
