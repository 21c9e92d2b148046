package dev.jolm.admin.takeover;

import dev.jolm.admin.setup.Report;
import dev.jolm.catalog.Spool;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Times;
import dev.jolm.model.Version;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.planner.render.WebhookServer;
import dev.jolm.registry.oci.Images;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out what a take-over would change, and writes nothing. */
record Surveyor(Kube kube, Images images, Report report) {
    /** As early as the manager renews a certificate. */
    private static final Duration RENEWAL_MARGIN = Duration.ofDays(30);

    Survey survey(String globalNamespace) throws InterruptedException {
        report.waiting("Reading the cluster");
        Upstream upstream = Upstream.on(kube);
        Inventory inventory = Inventory.of(kube);
        try (Spool spool = Spool.temporary()) {
            List<CatalogCheck.Result> catalogs = readCatalogs(inventory, globalNamespace, spool);
            List<Survey.CatalogState> inUse = catalogs.stream()
                    .map(CatalogCheck.Result::state)
                    .filter(state -> !users(state.catalog(), inventory).isEmpty())
                    .toList();
            List<Outlook> outlooks = outlooks(inventory, catalogs, globalNamespace);
            return new Survey(
                    upstream.controllers().stream().map(Resource::describe).toList(),
                    Stream.concat(
                                    upstream.packageServers().stream(),
                                    Leftovers.on(kube).stream().map(Leftovers.Leftover::object))
                            .map(Resource::describe)
                            .toList(),
                    inUse,
                    inventory.csvs().stream().map(Resource::key).toList(),
                    outlooks.stream()
                            .flatMap(outlook -> outlook.changes().stream())
                            .toList(),
                    Stream.concat(
                                    outlooks.stream().flatMap(outlook -> outlook.warnings().stream()),
                                    inventory.csvs().stream().flatMap(Surveyor::warnings))
                            .toList(),
                    Stream.concat(
                                    Obstacles.of(upstream, globalNamespace, isOpenShift()).stream(),
                                    unreadable(inUse, inventory))
                            .toList());
        }
    }

    /** Also those that no Subscription names, since a dependency may come from any that a namespace sees. */
    private List<CatalogCheck.Result> readCatalogs(Inventory inventory, String globalNamespace, Spool spool)
            throws InterruptedException {
        var check = new CatalogCheck(kube, images, spool);
        Map<Key, CatalogCheck.Result> results = new TreeMap<>();
        for (CatalogSource source : inventory.catalogs()) {
            if (inventory.subscriptions().stream()
                    .anyMatch(one -> one.catalog().equals(source.key())
                            || inventory.sees(one.namespace(), source.key(), globalNamespace))) {
                report.waiting("Reading " + source.describe());
                results.put(source.key(), check.check(source, inventory.catalogs()));
            }
        }
        inventory
                .subscriptions()
                .forEach(subscription -> results.computeIfAbsent(subscription.catalog(), CatalogCheck::missing));
        return List.copyOf(results.values());
    }

    private List<Outlook> outlooks(Inventory inventory, List<CatalogCheck.Result> catalogs, String globalNamespace) {
        Version version = Version.parseTolerant(kube.version().replaceFirst("[-+].*", ""));
        return inventory.subscriptions().stream()
                .map(Resource::namespace)
                .distinct()
                .map(namespace -> new Outlook(
                        namespace,
                        inventory,
                        catalogs.stream()
                                .map(CatalogCheck.Result::visible)
                                .filter(catalog -> inventory.sees(namespace, catalog.key(), globalNamespace))
                                .toList(),
                        version))
                .toList();
    }

    private static Stream<String> unreadable(List<Survey.CatalogState> catalogs, Inventory inventory) {
        return catalogs.stream()
                .filter(state -> state.access() == Survey.Access.UNREADABLE)
                .map(state -> "CatalogSource " + state.catalog() + " cannot be read: " + state.detail()
                        + "; mend it, or point Subscription " + Text.list(users(state.catalog(), inventory), 3)
                        + " at another");
    }

    private static List<Key> users(Key catalog, Inventory inventory) {
        return inventory.subscriptions().stream()
                .filter(one -> one.catalog().equals(catalog))
                .map(Resource::key)
                .toList();
    }

    private static Stream<String> warnings(ClusterServiceVersion csv) {
        Optional<String> renewal = Times.parse(csv.text("/status/certsRotateAt"))
                .filter(due -> !WebhookServer.of(csv).isEmpty()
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
