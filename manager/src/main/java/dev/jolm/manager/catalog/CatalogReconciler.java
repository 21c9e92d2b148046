package dev.jolm.manager.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.manager.pod.CatalogPods;
import dev.jolm.manager.pod.Nodes;
import dev.jolm.manager.tenant.ConfigMapGuard;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.source.CatalogOrigin;
import java.nio.file.Path;
import java.time.Clock;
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

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Kube kube;
    private final Writer writer;
    private final Events events;
    private final Leadership leadership;
    private final Clock clock;
    private final Catalogs catalogs;
    private final Tenancy tenancy;
    private final ConfigMapGuard configMapGuard;
    private final Pulls pulls;
    private final Nodes nodes;
    private final Path scratch;
    private final Metrics metrics;
    private final Map<Key, CatalogSyncer> syncers = new ConcurrentHashMap<>();
    private Consumer<Key> wake = key -> {};

    public CatalogReconciler(
            OlmCaches olm,
            BuiltInCaches builtIn,
            Caches caches,
            Kube kube,
            Writer writer,
            Events events,
            Leadership leadership,
            Clock clock,
            Catalogs catalogs,
            Tenancy tenancy,
            ConfigMapGuard configMapGuard,
            Pulls pulls,
            Nodes nodes,
            Path scratch,
            Metrics metrics) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.caches = caches;
        this.kube = kube;
        this.writer = writer;
        this.events = events;
        this.leadership = leadership;
        this.clock = clock;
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
        triggers.on(olm.catalogSources, this::matters, source -> List.of(source.key()));
        CatalogPods.watch(builtIn, caches, triggers);
        wake = key -> triggers.wake(key, "its origin");
        leadership.onChange(() -> olm.catalogSources.keys().forEach(key -> triggers.wake(key, "the election")));
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Next reconcile(Key key) {
        Optional<CatalogSource> found = olm.catalogSources.get(key);
        if (syncers.containsKey(key) && found.filter(syncers.get(key)::follows).isEmpty()) {
            catalogs.put(key, Catalogs.State.UNREAD);
            syncers.remove(key).close();
        }
        return found.map(this::follow).orElse(Next.ON_CHANGE);
    }

    private Next follow(CatalogSource source) {
        Optional<ImageTemplate> template = Optional.of(source)
                .filter(ImageTemplate::isOn)
                .map(templated -> ImageTemplate.resolve(templated, caches.apis().version()));
        if (template.isPresent()
                && template.get().isResolved()
                && !template.get().image().equals(source.spec().image())) {
            if (!leadership.isLeading()) {
                return Next.ON_CHANGE;
            }
            writer.patch(
                    source,
                    Json.object()
                            .set(
                                    "spec",
                                    Json.object().put("image", template.get().image())));
            return Next.ON_CHANGE;
        }
        CatalogSyncer syncer = syncers.computeIfAbsent(
                source.key(), key -> new CatalogSyncer(source.uid(), scratch, origin -> reader(key, origin)));
        syncer.setOrigin(CatalogOrigin.of(source));
        catalogs.put(source.key(), syncer.state());
        if (source.status().connectionState() == null) {
            report(source, syncer, template);
        }
        if (syncer.refresh(source)) {
            metrics.snapshotFetched(source.key());
            LOG.info(
                    "Read {} packages",
                    requireNonNull(syncer.state().content()).packages().size());
        }
        catalogs.put(source.key(), syncer.state());
        if (!syncer.state().isBeingRead()) {
            olm.catalogSources
                    .get(source.key())
                    .filter(syncer::follows)
                    .ifPresent(current -> report(current, syncer, template));
        }
        if (!syncer.keepsPods(source)) {
            CatalogPods.remove(builtIn, caches, kube, writer, leadership, nodes, source);
        }
        if (syncer.isRetrying()) {
            return Next.BACK_OFF;
        }
        return Stream.concat(
                        syncer.untilNextCheck(source).stream(), template.map(any -> CLUSTER_VERSION_CHECK).stream())
                .min(Duration::compareTo)
                .map(Next::after)
                .orElse(Next.ON_CHANGE);
    }

    private void report(CatalogSource source, CatalogSyncer syncer, Optional<ImageTemplate> template) {
        if (!leadership.isLeading()) {
            return;
        }
        var status = new SourceStatus(source, clock.instant());
        syncer.describe(source, status);
        template.ifPresent(resolved -> status.add(resolved.conditions()));
        CatalogSource.Status next = status.build();
        writer.status(source, next);
        if (!next.reason().isEmpty() && !next.message().equals(source.status().message())) {
            events.warning(source, next.reason(), next.message());
        }
    }

    private OriginReader reader(Key key, CatalogOrigin origin) {
        Runnable changed = () -> wake.accept(key);
        if (origin instanceof CatalogOrigin.Address address) {
            return new AddressOriginReader(address, tenancy.reach(key), clock::instant, changed);
        }
        if (origin instanceof CatalogOrigin.Image image) {
            return new ImageOriginReader(
                    new CatalogImagePuller(image, clock, pulls, nodes), kube, leadership, clock, changed);
        }
        if (origin instanceof CatalogOrigin.ConfigMap configMap) {
            return new ConfigMapOriginReader(configMap, kube, configMapGuard, changed);
        }
        throw new InputException(((CatalogOrigin.Invalid) origin).problem());
    }

    /** Its own status writes must not cut a back-off short. A standby follows the digest in the leader's. */
    private boolean matters(CatalogSource before, CatalogSource after) {
        String address = "/status/connectionState/address";
        return before.generation() != after.generation()
                || !before.annotations().equals(after.annotations())
                || after.status().connectionState() == null
                || (!leadership.isLeading() && !before.text(address).equals(after.text(address)));
    }

    @Override
    public void close() {
        syncers.values().forEach(CatalogSyncer::close);
    }
}
