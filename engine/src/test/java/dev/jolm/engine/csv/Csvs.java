package dev.jolm.engine.csv;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.Yaml;
import java.util.stream.Stream;

/** CSVs in the namespace {@code team}. */
final class Csvs {
    private Csvs() {}

    static ClusterServiceVersion csv(String name, String spec) {
        return csv(name, spec, "{}");
    }

    static ClusterServiceVersion csv(String name, String spec, String status) {
        return ClusterServiceVersion.of(Yaml.object(
                "{kind: ClusterServiceVersion, metadata: {name: %s, namespace: team, uid: %s-uid}, spec: {%s}, status: %s}"
                        .formatted(name, name, spec, status)));
    }

    static CsvReplacementRelations lineage(ClusterServiceVersion csv, ClusterServiceVersion... others) {
        return new CsvReplacementRelations(
                csv, Stream.concat(Stream.of(csv), Stream.of(others)).toList(), any -> false);
    }
}
