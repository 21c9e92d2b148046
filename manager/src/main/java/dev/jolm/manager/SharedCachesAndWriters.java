package dev.jolm.manager;

import dev.jolm.api.Labels;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.ReconcileDelayTracker;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/** Creates the caches and writers that all reconcilers share. Each reconciler is given only those that it uses. */
final class SharedCachesAndWriters implements AutoCloseable {

    final OlmCaches olm;
    final RbacCaches rbac;
    final KubernetesKindCaches builtIn;
    final CacheRegistry cacheRegistry;
    final Clock clock;

    final KubeClient kube;
    final Leadership leadership;
    /** The leadership, suspended while the caches are listed again. Queues run and writes are sent only while it holds. */
    final Leadership active;

    final ObjectWriter writer;
    final EventRecorder eventRecorder;
    final ReconcileDelayTracker delays = new ReconcileDelayTracker();

    SharedCachesAndWriters(KubeClient kube, Clock clock, Leadership leadership) {

        this.leadership = leadership;
        this.clock = clock;
        this.cacheRegistry = new CacheRegistry(
                kube, clock, SharedCachesAndWriters::isOwnFieldManager, KubernetesKindCaches.MANAGED.metadataOnly());
        this.active = cacheRegistry.whileConsistent(leadership);
        this.kube = kube.writingWhile(active::isLeading);

        this.eventRecorder = new EventRecorder(this.kube, clock, Labels.EVENT_SOURCE);
        this.writer = new ObjectWriter(
                this.kube, cacheRegistry, eventRecorder, clock, TrustedInstallerAdmissionPolicies.VIA_MANAGER);
        this.olm = new OlmCaches(cacheRegistry);
        this.rbac = new RbacCaches(cacheRegistry);
        this.builtIn = new KubernetesKindCaches(cacheRegistry);
    }

    /** Completes when every cache has synced. */
    CompletableFuture<?> start() {
        return cacheRegistry.start();
    }

    private static boolean isOwnFieldManager(String name) {
        return name.startsWith(KubeClient.FIELD_MANAGER) || name.startsWith("olm.");
    }

    @Override
    public void close() {
        cacheRegistry.close();
        eventRecorder.close();
    }
}
