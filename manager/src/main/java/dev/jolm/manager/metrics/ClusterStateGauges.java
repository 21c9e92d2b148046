package dev.jolm.manager.metrics;

import static dev.jolm.manager.metrics.Gauges.flag;
import static dev.jolm.manager.metrics.Gauges.gauge;
import static dev.jolm.manager.metrics.Gauges.identity;
import static dev.jolm.manager.metrics.Gauges.point;

import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ContestedObject;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.cluster.OlmCaches;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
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
                        "catalogsource_ready",
                        "Whether a CatalogSource is READY",
                        olm.catalogSources.all().stream()
                                .map(source ->
                                        flag(identity(source.key()), source.isIn(CatalogConnectionState.READY)))),
                gauge(
                        "jolm_catalogsource_stale",
                        "CatalogSources that serve their last good content, because an update fails",
                        olm.catalogSources.all().stream()
                                .flatMap(source -> source.updateFailure().stream()
                                        .map(failure ->
                                                flag(identity(source.key()).add("reason", failure.reason()), true)))));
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

    /** Only the Secrets that jolm maintains, since a tenant can label any other like them. */
    static GaugeSnapshot certificates(OlmCaches olm, ObjectCache<KubeObject> cache, List<ObjectKey> own) {
        Stream<ObjectKey> ofOperators = olm.csvs.all().stream()
                .filter(csv -> !csv.isCopy())
                .flatMap(csv -> WebhookDeployment.of(csv).stream())
                .map(WebhookDeployment::secret);
        List<KubeObject> secrets = Stream.concat(own.stream(), ofOperators)
                .distinct()
                .flatMap(key -> cache.get(key).stream())
                .toList();
        return gauge(
                "jolm_certificate_expiration_timestamp_seconds",
                "When the serving certificate in a Secret expires",
                secrets.stream()
                        .flatMap(secret -> ServingCertificate.expiryOf(
                                Json.textMap(secret.json().path("data")))
                                .map(expiry -> point(identity(secret.key()), (double) expiry.getEpochSecond()))
                                .stream()));
    }

    private static Labels release(ClusterServiceVersion csv) {
        return identity(csv.key()).add("version", csv.spec().version());
    }

    private static GaugeSnapshot count(String name, String what, List<?> objects) {
        return gauge(name, "Number of " + what, Stream.of(point(Labels.EMPTY, objects.size())));
    }
}
