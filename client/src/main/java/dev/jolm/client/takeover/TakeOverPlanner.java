package dev.jolm.client.takeover;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.client.setup.SetupProgressListener;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.engine.render.WebhookDeployment;
import dev.jolm.kube.KubeClient;
import dev.jolm.registry.oci.ImageClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Computes what a take-over would change, without writing anything. */
record TakeOverPlanner(KubeClient kube, ImageClient images, SetupProgressListener report) {
    /** How long before expiry the manager renews a certificate. */
    private static final Duration RENEWAL_MARGIN = Duration.ofDays(30);

    TakeOverPlan plan(String globalNamespace) throws InterruptedException {
        report.waiting("Reading the cluster");
        UpstreamOlmInstallation upstream = UpstreamOlmInstallation.on(kube);
        OlmObjectsSnapshot olmObjects = OlmObjectsSnapshot.of(kube);
        try (DiskSpool spool = DiskSpool.temporary()) {
            List<CatalogReadabilityCheck.Result> catalogs = readCatalogs(olmObjects, globalNamespace, spool);
            List<TakeOverPlan.CatalogState> inUse = catalogs.stream()
                    .map(CatalogReadabilityCheck.Result::state)
                    .filter(state -> !users(state.catalog(), olmObjects).isEmpty())
                    .toList();
            List<NamespaceTakeOverPlanner> overPlans = namespacePlans(olmObjects, catalogs, globalNamespace);
            return new TakeOverPlan(
                    upstream.controllers().stream().map(Resource::describe).toList(),
                    Stream.concat(
                                    upstream.packageServers().stream(),
                                    UpstreamLeftoverFinder.on(kube).stream()
                                            .map(UpstreamLeftoverFinder.Leftover::object))
                            .map(Resource::describe)
                            .toList(),
                    inUse,
                    olmObjects.csvs().stream().map(Resource::key).toList(),
                    overPlans.stream()
                            .flatMap(takeOverPlan -> takeOverPlan.changes().stream())
                            .toList(),
                    Stream.concat(
                                    overPlans.stream().flatMap(takeOverPlan -> takeOverPlan.warnings().stream()),
                                    olmObjects.csvs().stream().flatMap(TakeOverPlanner::warnings))
                            .toList(),
                    Stream.concat(
                                    TakeOverBlockerFinder.of(upstream, globalNamespace, isOpenShift()).stream(),
                                    unreadable(inUse, olmObjects))
                            .toList());
        }
    }

    /**
     * Includes catalogs that no Subscription refers to, because a dependency can come from any catalog available to the
     * namespace.
     */
    private List<CatalogReadabilityCheck.Result> readCatalogs(
            OlmObjectsSnapshot olmObjects, String globalNamespace, DiskSpool spool) throws InterruptedException {
        var check = new CatalogReadabilityCheck(kube, images, spool);
        Map<ObjectKey, CatalogReadabilityCheck.Result> results = new TreeMap<>();
        for (CatalogSource source : olmObjects.catalogs()) {
            if (olmObjects.subscriptions().stream()
                    .anyMatch(one -> one.catalog().equals(source.key())
                            || olmObjects.sees(one.namespace(), source.key(), globalNamespace))) {
                report.waiting("Reading " + source.describe());
                results.put(source.key(), check.check(source, olmObjects.catalogs()));
            }
        }
        olmObjects
                .subscriptions()
                .forEach(subscription ->
                        results.computeIfAbsent(subscription.catalog(), CatalogReadabilityCheck::missing));
        return List.copyOf(results.values());
    }

    private List<NamespaceTakeOverPlanner> namespacePlans(
            OlmObjectsSnapshot olmObjects, List<CatalogReadabilityCheck.Result> catalogs, String globalNamespace) {
        Version version = Version.parseTolerant(kube.version().replaceFirst("[-+].*", ""));
        return olmObjects.subscriptions().stream()
                .map(Resource::namespace)
                .distinct()
                .map(namespace -> new NamespaceTakeOverPlanner(
                        namespace,
                        olmObjects,
                        catalogs.stream()
                                .map(CatalogReadabilityCheck.Result::visible)
                                .filter(catalog -> olmObjects.sees(namespace, catalog.key(), globalNamespace))
                                .toList(),
                        version))
                .toList();
    }

    private static Stream<String> unreadable(List<TakeOverPlan.CatalogState> catalogs, OlmObjectsSnapshot olmObjects) {
        return catalogs.stream()
                .filter(state -> state.access() == TakeOverPlan.Access.UNREADABLE)
                .map(state -> "CatalogSource " + state.catalog() + " cannot be read: " + state.detail()
                        + "; fix it, or point Subscription "
                        + UntrustedTextFormatter.list(users(state.catalog(), olmObjects), 3)
                        + " at another catalog");
    }

    private static List<ObjectKey> users(ObjectKey catalog, OlmObjectsSnapshot olmObjects) {
        return olmObjects.subscriptions().stream()
                .filter(one -> one.catalog().equals(catalog))
                .map(Resource::key)
                .toList();
    }

    private static Stream<String> warnings(ClusterServiceVersion csv) {
        Optional<String> renewal = KubeTimeFormat.parse(csv.text("/status/certsRotateAt"))
                .filter(due -> !WebhookDeployment.of(csv).isEmpty()
                        && due.minus(RENEWAL_MARGIN).isBefore(Instant.now()))
                .map(due -> "the certificate of " + csv.key()
                        + " expires within a month, so jolm will renew it, which restarts its pods");
        Optional<String> unhealthy = Optional.of(csv.text("/status/phase"))
                .filter(phase -> !csv.isIn(CsvPhase.Succeeded))
                .map(phase -> csv.key() + " is in phase '" + phase
                        + "', so jolm will try to finish or repair it, which may restart its pods");
        return Stream.concat(renewal.stream(), unhealthy.stream());
    }

    private boolean isOpenShift() {
        return kube.discover("config.openshift.io/v1").stream()
                .anyMatch(type -> type.kind().equals("ClusterVersion"));
    }
}
