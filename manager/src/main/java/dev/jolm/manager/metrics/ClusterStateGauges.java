package dev.jolm.manager.metrics;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ContestedObject;
import dev.jolm.manager.cluster.OlmCaches;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gauges of the cluster's current state. */
final class ClusterStateGauges {
    private ClusterStateGauges() {}

    static List<GaugeSnapshot> of(OlmCaches olm, Leadership leadership) {
        List<ClusterServiceVersion> csvs =
                olm.csvs.all().stream().filter(csv -> !csv.isCopy()).toList();
        return List.of(
                gauge(
                        "jolm_leader",
                        "Whether this replica is the leader",
                        Stream.of(flag(Labels.EMPTY, leadership.isLeading()))),
                count("csv_count", "ClusterServiceVersions, excluding copies", csvs),
                count("install_plan_count", "InstallPlans", olm.plans.keys()),
                count("subscription_count", "Subscriptions", olm.subscriptions.keys()),
                count("catalog_source_count", "CatalogSources", olm.catalogSources.keys()),
                gauge(
                        "csv_succeeded",
                        "Whether a CSV is in phase Succeeded",
                        csvs.stream().map(csv -> flag(release(csv), csv.isIn(CsvPhase.Succeeded)))),
                gauge(
                        "csv_abnormal",
                        "The phase and reason of each CSV that is not Succeeded",
                        csvs.stream()
                                .filter(csv -> !csv.isIn(CsvPhase.Succeeded)
                                        && !csv.status().phase().isEmpty())
                                .map(csv -> flag(
                                        release(csv)
                                                .add("phase", csv.status().phase())
                                                .add("reason", csv.status().reason()),
                                        true))),
                gauge(
                        "jolm_operator_health",
                        "The health and reason of each Subscription's operator, as jolm list shows them",
                        olm.subscriptions.all().stream().map(subscription -> health(olm, subscription))),
                gauge(
                        "catalogsource_ready",
                        "Whether a CatalogSource is READY",
                        olm.catalogSources.all().stream()
                                .map(source ->
                                        flag(identity(source.key()), source.isIn(CatalogConnectionState.READY)))));
    }

    static GaugeSnapshot contested(List<ContestedObject> objects) {
        return gauge(
                "jolm_contested_object",
                "Objects that jolm is backing off from, and who else writes them",
                objects.stream()
                        .map(object -> identity(object.key())
                                .add("kind", object.kind())
                                .add("cause", object.cause().name())
                                .add("field_manager", String.join(",", object.fieldManagers())))
                        .distinct()
                        .map(labels -> flag(labels, true)));
    }

    static Labels identity(ObjectKey key) {
        return Labels.of("namespace", key.namespace(), "name", key.name());
    }

    private static GaugeDataPointSnapshot health(OlmCaches olm, Subscription subscription) {
        List<ClusterServiceVersion> csvs = Stream.of(
                        subscription.status().currentCSV(),
                        subscription.status().installedCSV())
                .distinct()
                .flatMap(name -> olm.csvs.get(subscription.namespace(), name).stream())
                .toList();
        OperatorHealth health = OperatorHealth.of(Optional.of(subscription), Optional.of(csvs));
        return flag(
                identity(subscription.key())
                        .add("health", health.status().name())
                        .add("reason", health.state().reason()),
                true);
    }

    private static Labels release(ClusterServiceVersion csv) {
        return identity(csv.key()).add("version", csv.spec().version());
    }

    private static GaugeSnapshot count(String name, String what, List<?> objects) {
        return gauge(
                name,
                "Number of " + what,
                Stream.of(GaugeDataPointSnapshot.builder().value(objects.size()).build()));
    }

    private static GaugeDataPointSnapshot flag(Labels labels, boolean holds) {
        return GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(holds ? 1 : 0)
                .build();
    }

    private static GaugeSnapshot gauge(String name, String help, Stream<GaugeDataPointSnapshot> points) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        points.forEach(gauge::dataPoint);
        return gauge.build();
    }
}
