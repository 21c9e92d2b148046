package dev.jolm.manager.source.catalog;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.CatalogRegistryClient;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.pod.CatalogPods;
import dev.jolm.manager.source.pod.NodePullSupport;
import dev.jolm.manager.tenant.ConfigMapAdmissionPolicy;
import dev.jolm.manager.tenant.TenantAuthorizer;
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

/** Loads each CatalogSource into {@link CatalogStore} and writes its status. */
public final class CatalogReconciler implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReconciler.class);
    private static final Duration CLUSTER_VERSION_CHECK = Duration.ofMinutes(15);

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Leadership leadership;
    private final Clock clock;
    private final CatalogStore catalogStore;
    private final TenantAuthorizer tenantAuthorizer;
    private final ConfigMapAdmissionPolicy admissionPolicy;
    private final CatalogRegistryClient imageAccess;
    private final NodePullSupport pullSupport;
    private final Path scratch;
    private final ManagerMetrics metrics;
    private final Map<ObjectKey, CatalogSyncer> syncers = new ConcurrentHashMap<>();
    private Consumer<ObjectKey> wake = key -> {};

    public CatalogReconciler(
            OlmCaches olm,
            BuiltInCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Leadership leadership,
            Clock clock,
            CatalogStore catalogStore,
            TenantAuthorizer tenantAuthorizer,
            ConfigMapAdmissionPolicy admissionPolicy,
            CatalogRegistryClient imageAccess,
            NodePullSupport pullSupport,
            Path scratch,
            ManagerMetrics metrics) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.leadership = leadership;
        this.clock = clock;
        this.catalogStore = catalogStore;
        this.tenantAuthorizer = tenantAuthorizer;
        this.admissionPolicy = admissionPolicy;
        this.imageAccess = imageAccess;
        this.pullSupport = pullSupport;
        this.scratch = scratch;
        this.metrics = metrics;
    }

    @Override
    public String name() {
        return "catalog";
    }

    /** Many workers, because each may block on a slow registry. */
    @Override
    public int workers() {
        return 16;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.catalogSources, this::needsReconcile, source -> List.of(source.key()));
        CatalogPods.watch(builtIn, cacheRegistry, triggers);
        wake = key -> triggers.wake(key, "a change in its origin");
        leadership.onChange(() -> olm.catalogSources.keys().forEach(key -> triggers.wake(key, "leader election")));
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        Optional<CatalogSource> found = olm.catalogSources.get(key);
        if (syncers.containsKey(key) && found.filter(syncers.get(key)::isFor).isEmpty()) {
            catalogStore.put(key, CatalogStore.State.UNREAD);
            syncers.remove(key).close();
        }
        return found.map(this::sync).orElse(Requeue.ON_CHANGE);
    }

    private Requeue sync(CatalogSource source) {
        Optional<CatalogImageTemplate> template = Optional.of(source)
                .filter(CatalogImageTemplate::isOn)
                .map(templated -> CatalogImageTemplate.resolve(
                        templated, cacheRegistry.apis().version()));
        if (template.isPresent()
                && template.get().isResolved()
                && !template.get().image().equals(source.spec().image())) {
            if (!leadership.isLeading()) {
                return Requeue.ON_CHANGE;
            }
            writer.patch(
                    source,
                    Json.object()
                            .set(
                                    "spec",
                                    Json.object().put("image", template.get().image())));
            return Requeue.ON_CHANGE;
        }
        CatalogSyncer syncer = syncers.computeIfAbsent(
                source.key(), key -> new CatalogSyncer(source.uid(), scratch, origin -> reader(key, origin)));
        syncer.setOrigin(CatalogOrigin.of(source));
        catalogStore.put(source.key(), syncer.state());
        if (source.status().connectionState() == null) {
            report(source, syncer, template);
        }
        if (syncer.refresh(source)) {
            metrics.snapshotFetched(source.key());
            LOG.info(
                    "Loaded {} packages",
                    requireNonNull(syncer.state().content()).packages().size());
        }
        catalogStore.put(source.key(), syncer.state());
        if (!syncer.state().isBeingRead()) {
            olm.catalogSources
                    .get(source.key())
                    .filter(syncer::isFor)
                    .ifPresent(current -> report(current, syncer, template));
        }
        if (!syncer.keepsPods(source)) {
            CatalogPods.remove(builtIn, cacheRegistry, kube, writer, leadership, pullSupport, source);
        }
        if (syncer.isRetrying()) {
            return Requeue.BACK_OFF;
        }
        return Stream.concat(
                        syncer.untilNextCheck(source).stream(), template.map(any -> CLUSTER_VERSION_CHECK).stream())
                .min(Duration::compareTo)
                .map(Requeue::after)
                .orElse(Requeue.ON_CHANGE);
    }

    private void report(CatalogSource source, CatalogSyncer syncer, Optional<CatalogImageTemplate> template) {
        if (!leadership.isLeading()) {
            return;
        }
        var status = new CatalogSourceStatusBuilder(source, clock.instant());
        syncer.describe(source, status);
        template.ifPresent(resolved -> status.add(resolved.conditions()));
        CatalogSource.Status next = status.build();
        writer.status(source, next);
        if (!next.reason().isEmpty() && !next.message().equals(source.status().message())) {
            eventRecorder.warning(source, next.reason(), next.message());
        }
    }

    private OriginReader reader(ObjectKey key, CatalogOrigin origin) {
        Runnable changed = () -> wake.accept(key);
        if (origin instanceof CatalogOrigin.Address address) {
            return new AddressOriginReader(address, tenantAuthorizer.egressPolicy(key), clock::instant, changed);
        }
        if (origin instanceof CatalogOrigin.Image image) {
            return new ImageOriginReader(
                    new CatalogImagePuller(image, clock, imageAccess, pullSupport), kube, leadership, clock, changed);
        }
        if (origin instanceof CatalogOrigin.ConfigMap configMap) {
            return new ConfigMapOriginReader(configMap, kube, admissionPolicy, changed);
        }
        throw new InputException(((CatalogOrigin.Invalid) origin).problem());
    }

    /**
     * The reconciler's own status writes must not reset the backoff. A standby follows the digest in the leader's
     * status.
     */
    private boolean needsReconcile(CatalogSource before, CatalogSource after) {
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
