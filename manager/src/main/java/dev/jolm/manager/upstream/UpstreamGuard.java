package dev.jolm.manager.upstream;

import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.Events;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.upstream.UpstreamOlm;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the manager from writing while upstream OLM runs, since each would undo the other's work. */
public final class UpstreamGuard implements Leadership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamGuard.class);
    private static final Selection CONTROLLERS = Selection.ALL.labelled(UpstreamOlm.CONTROLLER_SELECTOR);

    private final Kube kube;
    private final Leadership election;
    private final Events events;
    private final Set<Key> running = ConcurrentHashMap.newKeySet();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private @Nullable Watch watch;

    public UpstreamGuard(Kube kube, Clock clock, Leadership election) {
        this.kube = kube;
        this.election = election;
        this.events = new Events(kube, clock, Cluster.EVENT_SOURCE);
    }

    /** Why the manager must not start, with the remedy. */
    public static Optional<String> obstacle(Kube kube) {
        return kube.list(Types.DEPLOYMENT, CONTROLLERS).stream()
                .filter(UpstreamOlm::isRunning)
                .findFirst()
                .map(UpstreamGuard::explain);
    }

    /** Watches for upstream's return. */
    public synchronized void start() {
        watch = kube.watch(Types.DEPLOYMENT, CONTROLLERS, new Watch.Listener() {
            @Override
            public void changed(KubeObject deployment) {
                note(deployment, UpstreamOlm.isRunning(deployment));
            }

            @Override
            public void deleted(KubeObject deployment) {
                note(deployment, false);
            }
        });
    }

    @Override
    public boolean isLeading() {
        return running.isEmpty() && election.isLeading();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
        election.onChange(listener);
    }

    private void note(KubeObject deployment, boolean runs) {
        if (runs && running.add(deployment.key())) {
            LOG.error("Standing by: {}", explain(deployment));
            if (election.isLeading()) {
                events.warning(deployment, "UpstreamRunning", "jolm stands by: " + explain(deployment));
            }
            listeners.forEach(Runnable::run);
        } else if (!runs && running.remove(deployment.key()) && running.isEmpty()) {
            LOG.info("Upstream OLM has stopped; going on");
            listeners.forEach(Runnable::run);
        }
    }

    private static String explain(Resource deployment) {
        return "upstream OLM is running as " + deployment.describe()
                + ", and the two would undo each other's work; run \"jolm setup --take-over\", or scale it to 0";
    }

    @Override
    public synchronized void close() {
        if (watch != null) {
            watch.close();
        }
        events.close();
    }
}
