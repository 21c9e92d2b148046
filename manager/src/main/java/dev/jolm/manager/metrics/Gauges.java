package dev.jolm.manager.metrics;

import dev.jolm.api.ObjectKey;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;
import java.util.stream.Stream;

/** Builds gauges whose values are read at each scrape. */
final class Gauges {
    private Gauges() {}

    static GaugeSnapshot gauge(String name, String help, Stream<GaugeDataPointSnapshot> points) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        points.forEach(gauge::dataPoint);
        return gauge.build();
    }

    /** A gauge with one label, whose values are the map's keys. */
    static GaugeSnapshot gauge(String name, String help, String label, Map<String, ? extends Number> values) {
        return gauge(
                name,
                help,
                values.entrySet().stream()
                        .map(entry -> point(
                                Labels.of(label, entry.getKey()),
                                entry.getValue().doubleValue())));
    }

    static GaugeDataPointSnapshot point(Labels labels, double value) {
        return GaugeDataPointSnapshot.builder().labels(labels).value(value).build();
    }

    static GaugeDataPointSnapshot flag(Labels labels, boolean holds) {
        return point(labels, holds ? 1 : 0);
    }

    static Labels identity(ObjectKey key) {
        return Labels.of("namespace", key.namespace(), "name", key.name());
    }
}
