package dev.jolm.manager.source.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.Catalog;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.ContentSignatureVerifier;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import dev.jolm.manager.source.pod.CatalogPodManager;
import dev.jolm.manager.source.pod.NodePullPrerequisites;
import dev.jolm.manager.tenant.CatalogConfigMapPolicyReconciler;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.registry.source.CatalogOrigin;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads each CatalogSource into {@link CatalogStore}. It has a queue of its own, because it waits for registries,
 * servers and pods. A load is interrupted when its CatalogSource is deleted or points elsewhere.
 */
public final class CatalogLoadReconciler implements Reconciler {
    static final String NAME = "catalog-fetch";

    private static final Logger LOG = LoggerFactory.getLogger(CatalogLoadReconciler.class);
    private static final int WORKERS = 8;

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Leadership leadership;
    private final Clock clock;
    private final CatalogStore catalogStore;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final CatalogConfigMapPolicyReconciler admissionPolicy;
    private final CatalogSourceImageClient imageAccess;
    private final NodePullPrerequisites pullSupport;
    private final MemoryBudgetedLoader loader;
    private final ContentSignatureVerifier verifier;
    private final Path scratch;
    private final ManagerMetrics metrics;
    private final String globalNamespace;
    private final Map<ObjectKey, CatalogSyncer> syncers = new ConcurrentHashMap<>();
    private final Map<ObjectKey, CatalogSourceStatusBuilder> results = new ConcurrentHashMap<>();

    /** The keys whose running load, if any, is for an earlier origin. */
    private final Set<ObjectKey> outdated = ConcurrentHashMap.newKeySet();

    private final Set<ObjectKey> waitingForMemory = ConcurrentHashMap.newKeySet();
    private final List<Consumer<ObjectKey>> listeners = new CopyOnWriteArrayList<>();
    private Consumer<ObjectKey> wake = key -> {};

    public CatalogLoadReconciler(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            Leadership leadership,
            Clock clock,
            CatalogStore catalogStore,
            TenantCatalogAuthorizer tenantAuthorizer,
            CatalogConfigMapPolicyReconciler admissionPolicy,
            CatalogSourceImageClient imageAccess,
            NodePullPrerequisites pullSupport,
            MemoryBudgetedLoader loader,
            ContentSignatureVerifier verifier,
            Path scratch,
            ManagerMetrics metrics,
            String globalNamespace) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.leadership = leadership;
        this.clock = clock;
        this.catalogStore = catalogStore;
        this.tenantAuthorizer = tenantAuthorizer;
        this.admissionPolicy = admissionPolicy;
        this.imageAccess = imageAccess;
        this.pullSupport = pullSupport;
        this.loader = loader;
        this.verifier = verifier;
        this.scratch = scratch;
        this.metrics = metrics;
        this.globalNamespace = globalNamespace;
    }

    /** The status that the leader's latest load calls for. Empty until this replica has loaded it as the leader. */
    Optional<CatalogSourceStatusBuilder> result(ObjectKey key) {
        return Optional.ofNullable(results.get(key));
    }

    /** Whether the running load has had to wait for its turn to parse. */
    boolean isWaitingForMemory(ObjectKey key) {
        return waitingForMemory.contains(key);
    }

    void onResult(Consumer<ObjectKey> listener) {
        listeners.add(listener);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(WORKERS).favouring(globalNamespace);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        olm.catalogSources.onChange((before, after) -> {
            if (before != null && !hasSameOrigin(before, after)) {
                discard(before, after != null && after.uid().equals(before.uid()));
                triggers.interrupt(before.key());
            }
        });
        triggers.on(olm.catalogSources, this::needsReconcile, source -> List.of(source.key()));
        CatalogPodManager.watch(builtIn, cacheRegistry, triggers);
        wake = key -> triggers.wake(key, "a change in its origin");
        leadership.onChange(() -> {
            results.clear();
            olm.catalogSources.keys().forEach(key -> triggers.wake(key, "leader election"));
        });
    }

    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        boolean restart = outdated.remove(key);
        Optional<CatalogSource> found = olm.catalogSources.get(key);
        CatalogSyncer earlier = syncers.get(key);
        if (earlier != null && found.filter(earlier::isFor).isEmpty()) {
            syncers.remove(key);
            earlier.close();
        } else if (earlier != null && restart) {
            earlier.reset();
        }
        return found.filter(source -> CatalogImageTemplateAnnotation.of(source, cacheRegistry.apis())
                        .filter(template -> template.differsFrom(source))
                        .isEmpty())
                .map(this::load)
                .orElse(Requeue.ON_CHANGE);
    }

    private Requeue load(CatalogSource source) {
        boolean leading = leadership.isLeading();
        CatalogSyncer syncer = syncers.computeIfAbsent(
                source.key(),
                key -> new CatalogSyncer(
                        source.uid(),
                        scratch,
                        origin -> reader(key, origin),
                        loader,
                        verifier,
                        () -> markWaiting(key),
                        cause -> evict(key, cause)));
        syncer.setOrigin(CatalogOrigin.of(source));
        boolean fresh;
        try {
            fresh = syncer.refresh(source);
        } finally {
            waitingForMemory.remove(source.key());
        }
        Catalog content = syncer.state().content();
        if (fresh && content != null) {
            metrics.snapshotFetched(source.key());
            LOG.info("Loaded {} packages", content.packages().size());
        }
        var status = new CatalogSourceStatusBuilder();
        syncer.describe(source, status);
        if (content != null) {
            // The status may have been written during the load.
            status.loaded(
                    olm.catalogSources.get(source.key()).orElse(source),
                    result(source.key()).filter(any -> !fresh),
                    clock.instant());
        }
        if (!publish(source, syncer.state(), Optional.of(status).filter(any -> leading))) {
            return Requeue.BACK_OFF;
        }
        if (!syncer.keepsPods(source)) {
            CatalogPodManager.remove(builtIn, cacheRegistry, kube, writer, leadership, pullSupport, source);
        }
        return syncer.isRetrying()
                ? Requeue.BACK_OFF
                : syncer.untilNextCheck(source).map(Requeue::after).orElse(Requeue.ON_CHANGE);
    }

    /** Returns false if the load was cancelled. */
    private synchronized boolean publish(
            CatalogSource source, CatalogStore.State state, Optional<CatalogSourceStatusBuilder> status) {
        ObjectKey key = source.key();
        if (Thread.currentThread().isInterrupted() || outdated.contains(key)) {
            return false;
        }
        catalogStore.put(key, state);
        if (!state.isBeingRead()) {
            results.compute(key, (unused, earlier) -> status.orElse(null));
        }
        listeners.forEach(listener -> listener.accept(key));
        return true;
    }

    private void markWaiting(ObjectKey key) {
        if (waitingForMemory.add(key)) {
            listeners.forEach(listener -> listener.accept(key));
        }
    }

    /** The memory is already another namespace's, so the content goes at once, and the status follows. */
    private synchronized void evict(ObjectKey key, String cause) {
        if (catalogStore.of(key).content() != null) {
            catalogStore.put(key, new CatalogStore.State(null, cause));
        }
        wake.accept(key);
    }

    /** Nothing more is installed from the earlier origin, however long the next load waits for its turn. */
    private synchronized void discard(CatalogSource before, boolean exists) {
        ObjectKey key = before.key();
        outdated.add(key);
        var status = new CatalogSourceStatusBuilder().connecting();
        status.address(before.text("/status/connectionState/address"));
        results.compute(key, (unused, earlier) -> exists ? status : null);
        catalogStore.put(key, CatalogStore.State.UNREAD);
    }

    private static boolean hasSameOrigin(CatalogSource before, @Nullable CatalogSource after) {
        return after != null
                && before.uid().equals(after.uid())
                && CatalogOrigin.of(before).equals(CatalogOrigin.of(after));
    }

    private CatalogOriginReader reader(ObjectKey key, CatalogOrigin origin) {
        Runnable changed = () -> wake.accept(key);
        if (origin instanceof CatalogOrigin.Address address) {
            return new GrpcCatalogOriginReader(address, tenantAuthorizer.egressPolicy(key), clock::instant, changed);
        }
        if (origin instanceof CatalogOrigin.Image image) {
            return new ImageCatalogOriginReader(
                    new CatalogImagePuller(image, clock, imageAccess, pullSupport), kube, leadership, clock, changed);
        }
        if (origin instanceof CatalogOrigin.ConfigMap configMap) {
            return new ConfigMapCatalogOriginReader(configMap, kube, admissionPolicy, changed);
        }
        throw new InputException(((CatalogOrigin.Invalid) origin).problem());
    }

    /**
     * Status writes must not reset the backoff. A standby follows the digest in the leader's
     * status.
     */
    private boolean needsReconcile(CatalogSource before, CatalogSource after) {
        String address = "/status/connectionState/address";
        return before.generation() != after.generation()
                || !before.annotations().equals(after.annotations())
                || (!leadership.isLeading() && !before.text(address).equals(after.text(address)));
    }

    @Override
    public void close() {
        syncers.values().forEach(CatalogSyncer::close);
    }
}
