package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Threads;
import dev.jolm.model.Types;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Marks each Deployment available as soon as it changes, unless a fault is injected. It runs no containers. */
public final class SimulatedNode {
    /** What to tell users, wherever the sandbox's results are shown. */
    public static final String NOTICE =
            "The node is simulated: Deployments are marked available, but no container runs.";

    private static final Logger LOG = LoggerFactory.getLogger(SimulatedNode.class);
    private static final long RETRY_MILLIS = 500;

    private final Kube kube;
    private final Map<Key, Fault> faults = new ConcurrentHashMap<>();
    private final Set<Key> withPod = new HashSet<>();
    private final Set<Key> retrying = new HashSet<>();
    private final ScheduledExecutorService retries =
            Executors.newSingleThreadScheduledExecutor(Threads.named("sandbox-node"));

    SimulatedNode(Kube kube) {
        this.kube = kube;
    }

    /** Watches Deployments until the result is closed. */
    AutoCloseable run() {
        Watch watch = kube.watch(Types.DEPLOYMENT, Selection.ALL, deployment -> sync(deployment.key()));
        return () -> {
            watch.close();
            retries.shutdownNow();
        };
    }

    /**
     * Injects a fault into a Deployment until it is released. The Deployment need not exist yet. If it does, its status
     * shows the fault on return.
     */
    public void hold(String namespace, String name, Fault fault) {
        var key = new Key(namespace, name);
        faults.put(key, fault);
        sync(key);
    }

    /** Makes a Deployment available again. */
    public void release(String namespace, String name) {
        var key = new Key(namespace, name);
        faults.remove(key);
        sync(key);
    }

    private synchronized void sync(Key key) {
        try {
            kube.get(Types.DEPLOYMENT, key).ifPresent(this::simulate);
        } catch (ApiException e) {
            LOG.debug("Cannot simulate Deployment {} yet: {}", key, e.getMessage());
            if (!retries.isShutdown() && retrying.add(key)) {
                var unused = retries.schedule(() -> retry(key), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    private synchronized void retry(Key key) {
        retrying.remove(key);
        sync(key);
    }

    private void simulate(Resource deployment) {
        Fault fault = faults.get(deployment.key());
        ObjectNode status = Workloads.status(deployment, fault, Instant.now());
        try {
            // The Pod comes first, so that anyone who sees the Deployment's status also finds the Pod.
            simulatePod(deployment, fault == Fault.CRASH_LOOPING && !deployment.isDeleting());
        } finally {
            if (!Json.canonical(status).equals(Json.canonical(deployment.json().path("status")))) {
                kube.replaceStatus(Types.DEPLOYMENT, deployment, status);
            }
        }
    }

    private void simulatePod(Resource deployment, boolean crashing) {
        Key key = Workloads.crashingPodKey(deployment.key());
        if (crashing) {
            withPod.add(key);
            Optional<KubeObject> earlier = kube.get(Types.POD, key);
            if (earlier.isEmpty()
                    || !earlier.get()
                            .json()
                            .at("/metadata/ownerReferences/0/uid")
                            .asText()
                            .equals(deployment.uid())) {
                kube.delete(Types.POD, key);
                earlier = Optional.of(kube.create(Types.POD, Workloads.crashingPod(deployment)));
            }
            kube.replaceStatus(Types.POD, earlier.get(), Workloads.crashingStatus(earlier.get()));
        } else if (withPod.contains(key)) {
            kube.delete(Types.POD, key);
            withPod.remove(key);
        }
    }
}
