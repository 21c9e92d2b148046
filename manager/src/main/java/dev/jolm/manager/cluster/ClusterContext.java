package dev.jolm.manager.cluster;

import dev.jolm.engine.group.TrustPolicy;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/** Creates the caches and writers that all reconcilers share. Hand a class the parts that it uses, rather than this. */
public final class ClusterContext implements AutoCloseable {
    public static final String EVENT_SOURCE = "operator-lifecycle-manager";

    public final OlmCaches olm;
    public final RbacCaches rbac;
    public final BuiltInCaches builtIn;
    public final CacheRegistry caches;
    public final Clock clock;

    private final KubeClient kube;
    private final Leadership leadership;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;

    public ClusterContext(KubeClient kube, Clock clock) {
        this(kube, clock, Leadership.SOLE);
    }

    public ClusterContext(KubeClient kube, Clock clock, Leadership leadership) {
        this.kube = kube.writingWhile(leadership::isLeading);
        this.leadership = leadership;
        this.clock = clock;
        this.caches =
                new CacheRegistry(kube, clock, ClusterContext::isOwnFieldManager, BuiltInCaches.MANAGED.metadataOnly());
        this.writer = new ObjectWriter(this.kube, caches, clock, TrustPolicy.VIA_MANAGER);
        this.eventRecorder = new EventRecorder(this.kube, clock, EVENT_SOURCE);
        this.olm = new OlmCaches(caches);
        this.rbac = new RbacCaches(caches);
        this.builtIn = new BuiltInCaches(caches);
    }

    /** For reads of what no cache holds. */
    public KubeClient kube() {
        return kube;
    }

    public Leadership leadership() {
        return leadership;
    }

    public ObjectWriter writer() {
        return writer;
    }

    public EventRecorder events() {
        return eventRecorder;
    }

    /** Completes when every cache is full. */
    public CompletableFuture<?> start() {
        return caches.start();
    }

    private static boolean isOwnFieldManager(String name) {
        return name.startsWith(KubeClient.FIELD_MANAGER) || name.startsWith("olm.");
    }

    @Override
    public void close() {
        caches.close();
        eventRecorder.close();
    }
}
