package dev.jolm.manager.cluster;

import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.planner.group.TrustPolicy;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;

/** Creates the caches and writers that all reconcilers share. Hand a class the parts that it uses, rather than this. */
public final class Cluster implements AutoCloseable {
    public static final String EVENT_SOURCE = "operator-lifecycle-manager";

    public final OlmCaches olm;
    public final RbacCaches rbac;
    public final BuiltInCaches builtIn;
    public final Caches caches;
    public final Clock clock;

    private final Kube kube;
    private final Leadership leadership;
    private final Writer writer;
    private final Events events;

    public Cluster(Kube kube, Clock clock) {
        this(kube, clock, Leadership.SOLE);
    }

    public Cluster(Kube kube, Clock clock, Leadership leadership) {
        this.kube = kube.writingWhile(leadership::isLeading);
        this.leadership = leadership;
        this.clock = clock;
        this.caches = new Caches(kube, clock, Cluster::isOwnFieldManager, BuiltInCaches.MANAGED.metadataOnly());
        this.writer = new Writer(this.kube, caches, clock, TrustPolicy.VIA_MANAGER);
        this.events = new Events(this.kube, clock, EVENT_SOURCE);
        this.olm = new OlmCaches(caches);
        this.rbac = new RbacCaches(caches);
        this.builtIn = new BuiltInCaches(caches);
    }

    /** For reads of what no cache holds. */
    public Kube kube() {
        return kube;
    }

    public Leadership leadership() {
        return leadership;
    }

    public Writer writer() {
        return writer;
    }

    public Events events() {
        return events;
    }

    /** Completes when every cache is full. */
    public CompletableFuture<?> start() {
        return caches.start();
    }

    private static boolean isOwnFieldManager(String name) {
        return name.startsWith(Kube.FIELD_MANAGER) || name.startsWith("olm.");
    }

    @Override
    public void close() {
        caches.close();
        events.close();
    }
}
