package dev.jolm.manager.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.manager.pod.CatalogPods;
import dev.jolm.manager.pod.Nodes;
import dev.jolm.manager.tenant.ConfigMapGuard;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads each CatalogSource into {@link Catalogs}, and writes its status. */
public final class CatalogReconciler implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReconciler.class);
    private static final Duration CLUSTER_VERSION_CHECK = Duration.ofMinutes(15);

    private final Cluster cluster;
    private final Catalogs catalogs;
    private final Tenancy tenancy;
    private final ConfigMapGuard configMapGuard;
    private final Pulls pulls;
    private final Nodes nodes;
    private final Path scratch;
    private final Metrics metrics;
    private final Map<Key, Follower> followers = new ConcurrentHashMap<>();
    private Consumer<Key> wake = key -> {};

    public CatalogReconciler(
            Cluster cluster,
            Catalogs catalogs,
            Tenancy tenancy,
            ConfigMapGuard configMapGuard,
            Pulls pulls,
            Nodes nodes,
            Path scratch,
            Metrics metrics) {
        this.cluster = cluster;
        this.catalogs = catalogs;
        this.tenancy = tenancy;
        this.configMapGuard = configMapGuard;
        this.pulls = pulls;
        this.nodes = nodes;
        this.scratch = scratch;
        this.metrics = metrics;
    }

    @Override
    public String name() {
        return "catalog";
    }

    /** Many, since each may wait long for a slow registry. */
    @Override
    public int workers() {
        return 16;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(cluster.catalogSources, this::matters, source -> List.of(source.key()));
        CatalogPods.watch(cluster, triggers);
        wake = key -> triggers.wake(key, "its origin");
        cluster.leadership()
                .onChange(() -> cluster.catalogSources.keys().forEach(key -> triggers.wake(key, "the election")));
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Next reconcile(Key key) {
        Optional<CatalogSource> found = cluster.catalogSources.get(key);
        if (followers.containsKey(key)
                && found.filter(followers.get(key)::follows).isEmpty()) {
            catalogs.put(key, Catalogs.State.UNREAD);
            followers.remove(key).close();
        }
        return found.map(this::follow).orElse(Next.ON_CHANGE);
    }

    private Next follow(CatalogSource source) {
        Optional<ImageTemplate> template = Optional.of(source)
                .filter(ImageTemplate::isOn)
                .map(templated ->
                        ImageTemplate.resolve(templated, cluster.apis().version()));
        if (template.isPresent()
                && template.get().isResolved()
                && !template.get().image().equals(source.spec().image())) {
            if (!cluster.leadership().isLeading()) {
                return Next.ON_CHANGE;
            }
            cluster.writer()
                    .patch(
                            source,
                            Json.object()
                                    .set(
                                            "spec",
                                            Json.object()
                                                    .put("image", template.get().image())));
            return Next.ON_CHANGE;
        }
        Follower follower = followers.computeIfAbsent(
                source.key(), key -> new Follower(source.uid(), scratch, origin -> feed(key, origin)));
        follower.aimAt(Origin.of(source));
        catalogs.put(source.key(), follower.state());
        if (source.status().connectionState() == null) {
            report(source, follower, template);
        }
        if (follower.refresh(source)) {
            metrics.snapshotFetched(source.key());
            LOG.info(
                    "Read {} packages",
                    requireNonNull(follower.state().content()).packages().size());
        }
        catalogs.put(source.key(), follower.state());
        if (!follower.state().isBeingRead()) {
            cluster.catalogSources
                    .get(source.key())
                    .filter(follower::follows)
                    .ifPresent(current -> report(current, follower, template));
        }
        if (!follower.keepsPods(source)) {
            CatalogPods.remove(nodes, source);
        }
        if (follower.isRetrying()) {
            return Next.BACK_OFF;
        }
        return Stream.concat(
                        follower.untilNextCheck(source).stream(), template.map(any -> CLUSTER_VERSION_CHECK).stream())
                .min(Duration::compareTo)
                .map(Next::after)
                .orElse(Next.ON_CHANGE);
    }

    private void report(CatalogSource source, Follower follower, Optional<ImageTemplate> template) {
        if (!cluster.leadership().isLeading()) {
            return;
        }
        var status = new SourceStatus(source, cluster.now());
        follower.describe(source, status);
        template.ifPresent(resolved -> status.add(resolved.conditions()));
        CatalogSource.Status next = status.build();
        cluster.writer().status(source, next);
        if (!next.reason().isEmpty() && !next.message().equals(source.status().message())) {
            cluster.events().warning(source, next.reason(), next.message());
        }
    }

    private Feed feed(Key key, Origin origin) {
        Runnable changed = () -> wake.accept(key);
        if (origin instanceof Origin.Address address) {
            return new AddressFeed(address, tenancy.reach(key), cluster::now, changed);
        }
        if (origin instanceof Origin.Image image) {
            return new ImageFeed(new ImageReader(image, cluster, pulls, nodes), cluster, changed);
        }
        if (origin instanceof Origin.ConfigMap configMap) {
            return new ConfigMapFeed(configMap, cluster.kube(), configMapGuard, changed);
        }
        throw new InputException(((Origin.Invalid) origin).problem());
    }

    /** Its own status writes must not cut a back-off short. A standby follows the digest in the leader's. */
    private boolean matters(CatalogSource before, CatalogSource after) {
        String address = "/status/connectionState/address";
        return before.generation() != after.generation()
                || !before.annotations().equals(after.annotations())
                || after.status().connectionState() == null
                || (!cluster.leadership().isLeading() && !before.text(address).equals(after.text(address)));
    }

    @Override
    public void close() {
        followers.values().forEach(Follower::close);
    }
}
