package dev.jolm.manager.v0.upstream;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.EventRecorder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Blocks the manager's writes while upstream OLM is running, because each would undo the other's changes. */
public final class UpstreamOlmWriteBlocker implements Leadership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamOlmWriteBlocker.class);
    private static final ListOptions CONTROLLERS = ListOptions.ALL.labelled(UpstreamOlmDetector.CONTROLLER_SELECTOR);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(2);

    private final KubeClient kube;
    private final String namespace;
    private final Leadership election;
    private final EventRecorder eventRecorder;
    private final Set<ObjectKey> running = ConcurrentHashMap.newKeySet();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private @Nullable ListWatcher watch;

    public UpstreamOlmWriteBlocker(KubeClient kube, String namespace, Clock clock, Leadership election) {
        this.namespace = namespace;
        this.kube = kube;
        this.election = election;
        this.eventRecorder = new EventRecorder(kube, clock, Labels.EVENT_SOURCE);
    }

    /** Why the manager must not start, with the remedy. */
    public static Optional<String> startupError(KubeClient kube, String namespace) {
        return kube.list(BuiltInTypes.DEPLOYMENT, CONTROLLERS).stream()
                .filter(deployment -> isUpstream(kube, namespace, deployment))
                .findFirst()
                .map(UpstreamOlmWriteBlocker::explain);
    }

    /** Watches for upstream OLM to start again. */
    public synchronized void start() {
        watch = kube.watch(BuiltInTypes.DEPLOYMENT, CONTROLLERS, new ListWatcher.Listener() {
            @Override
            public void changed(KubeObject deployment) {
                recordState(deployment, awaitIsUpstream(deployment));
            }

            @Override
            public void deleted(KubeObject deployment) {
                recordState(deployment, false);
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

    private static boolean isUpstream(KubeClient kube, String namespace, Resource deployment) {
        return UpstreamOlmDetector.isRunning(deployment)
                && UpstreamOlmDetector.hasAuthority(
                        deployment, namespace, review -> kube.create(BuiltInTypes.ACCESS_REVIEW, review));
    }

    /** Retries, because the watch does not repeat an event. */
    private boolean awaitIsUpstream(Resource deployment) {
        while (true) {
            try {
                return isUpstream(kube, namespace, deployment);
            } catch (ApiException e) {
                LOG.warn("Cannot tell whether {} is upstream OLM, retrying: {}", deployment.describe(), e.getMessage());
            }
            try {
                Thread.sleep(RETRY_DELAY.toMillis());
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
                return running.contains(deployment.key());
            }
        }
    }

    private void recordState(KubeObject deployment, boolean runs) {
        if (runs && running.add(deployment.key())) {
            LOG.error("Pausing: {}", explain(deployment));
            if (election.isLeading()) {
                eventRecorder.warning(deployment, "UpstreamRunning", "jolm is paused: " + explain(deployment));
            }
            listeners.forEach(Runnable::run);
        } else if (!runs && running.remove(deployment.key()) && running.isEmpty()) {
            LOG.info("Upstream OLM has stopped; resuming");
            listeners.forEach(Runnable::run);
        }
    }

    private static String explain(Resource deployment) {
        return "upstream OLM is running as " + deployment.describe()
                + ", and the two would undo each other's changes; run \"jolm setup --take-over\", or scale it to 0";
    }

    @Override
    public synchronized void close() {
        if (watch != null) {
            watch.close();
        }
        eventRecorder.close();
    }
}
