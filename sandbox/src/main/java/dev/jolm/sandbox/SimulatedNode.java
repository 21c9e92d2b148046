package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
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

    private final KubeClient kube;
    private final Map<ObjectKey, PodFault> faults = new ConcurrentHashMap<>();
    private final Set<ObjectKey> withPod = new HashSet<>();
    private final Set<ObjectKey> retrying = new HashSet<>();
    private final ScheduledExecutorService retries =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("sandbox-node"));

    SimulatedNode(KubeClient kube) {
        this.kube = kube;
    }

    /** Watches Deployments until the result is closed. */
    AutoCloseable run() {
        ListWatcher watch = kube.watch(BuiltInTypes.DEPLOYMENT, ListOptions.ALL, deployment -> sync(deployment.key()));
        return () -> {
            watch.close();
            retries.shutdownNow();
        };
    }

    /**
     * Injects a fault into a Deployment until it is released. The Deployment need not exist yet. If it does, its status
     * shows the fault on return.
     */
    public void hold(String namespace, String name, PodFault fault) {
        var key = new ObjectKey(namespace, name);
        faults.put(key, fault);
        sync(key);
    }

    /** Makes a Deployment available again. */
    public void release(String namespace, String name) {
        var key = new ObjectKey(namespace, name);
        faults.remove(key);
        sync(key);
    }

    private synchronized void sync(ObjectKey key) {
        try {
            kube.get(BuiltInTypes.DEPLOYMENT, key).ifPresent(this::simulate);
        } catch (ApiException e) {
            LOG.debug("Cannot simulate Deployment {} yet: {}", key, e.getMessage());
            if (!retries.isShutdown() && retrying.add(key)) {
                var unused = retries.schedule(() -> retry(key), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    private synchronized void retry(ObjectKey key) {
        retrying.remove(key);
        sync(key);
    }

    private void simulate(Resource deployment) {
        PodFault fault = faults.get(deployment.key());
        ObjectNode status = SimulatedWorkloadStatus.status(deployment, fault, Instant.now());
        try {
            // The Pod comes first, so that anyone who sees the Deployment's status also finds the Pod.
            simulatePod(deployment, fault == PodFault.CRASH_LOOPING && !deployment.isDeleting());
        } finally {
            if (!Json.canonical(status).equals(Json.canonical(deployment.json().path("status")))) {
                kube.replaceStatus(BuiltInTypes.DEPLOYMENT, deployment, status);
            }
        }
    }

    private void simulatePod(Resource deployment, boolean crashing) {
        ObjectKey key = SimulatedWorkloadStatus.crashingPodKey(deployment.key());
        if (crashing) {
            withPod.add(key);
            Optional<KubeObject> earlier = kube.get(BuiltInTypes.POD, key);
            if (earlier.isEmpty()
                    || !earlier.get()
                            .json()
                            .at("/metadata/ownerReferences/0/uid")
                            .asText()
                            .equals(deployment.uid())) {
                kube.delete(BuiltInTypes.POD, key);
                earlier = Optional.of(kube.create(BuiltInTypes.POD, SimulatedWorkloadStatus.crashingPod(deployment)));
            }
            kube.replaceStatus(BuiltInTypes.POD, earlier.get(), SimulatedWorkloadStatus.crashingStatus(earlier.get()));
        } else if (withPod.contains(key)) {
            kube.delete(BuiltInTypes.POD, key);
            withPod.remove(key);
        }
    }
}
