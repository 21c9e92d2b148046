package dev.jolm.manager.metrics;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.cache.ObjectCache;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A counter with one series per object. A series resets when a label changes, and is removed with its object. */
final class PerObjectCounter {
    private final String name;
    private final String help;
    private final ObjectCache<?> objects;
    private final Map<ObjectKey, Series> series = new ConcurrentHashMap<>();

    private record Series(Labels labels, double count) {}

    <T extends Resource> PerObjectCounter(String name, String help, ObjectCache<T> objects) {
        this.name = name;
        this.help = help;
        this.objects = objects;
        objects.onChange((before, after) -> {
            if (before != null && after == null) {
                series.remove(before.key());
            }
        });
    }

    /** @param labels alternating names and values, in addition to the object's namespace and name */
    void increment(ObjectKey key, String... labels) {
        Labels all = Gauges.identity(key).merge(Labels.of(labels));
        series.compute(
                key,
                (unused, last) -> objects.get(key).isEmpty()
                        ? null
                        : new Series(all, last != null && last.labels.equals(all) ? last.count + 1 : 1));
    }

    CounterSnapshot snapshot() {
        CounterSnapshot.Builder counter = CounterSnapshot.builder().name(name).help(help);
        series.values()
                .forEach(one -> counter.dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .labels(one.labels)
                        .value(one.count)
                        .build()));
        return counter.build();
    }
}
