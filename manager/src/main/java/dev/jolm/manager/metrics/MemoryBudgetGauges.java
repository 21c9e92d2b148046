package dev.jolm.manager.metrics;

import static dev.jolm.manager.metrics.Gauges.gauge;

import dev.jolm.api.memory.MemoryBudget;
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
}
