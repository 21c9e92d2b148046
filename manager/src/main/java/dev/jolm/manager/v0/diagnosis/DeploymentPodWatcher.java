package dev.jolm.manager.v0.diagnosis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.PodDiagnosisLookups;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches one Deployment's ReplicaSets and pods, and the pod events that the diagnosis needs. */
final class DeploymentPodWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeploymentPodWatcher.class);

    private final KubeClient kube;
    private final String uid;
    private final Runnable onChange;
    private final TemporaryWatch replicaSets;
    private final TemporaryWatch pods;
    private final Map<String, TemporaryWatch> eventsByPod = new ConcurrentHashMap<>();
    private final Map<Source, Tail> tails = new HashMap<>();

    private record Source(String podUid, String container) {}

    /** A log is read once for each state of the pod's containers. */
    private record Tail(JsonNode statuses, boolean previous, String text) {}

    DeploymentPodWatcher(KubeClient kube, Resource deployment, Runnable onChange) {
        this.kube = kube;
        this.uid = deployment.uid();
        this.onChange = onChange;
        ListOptions listOptions =
                ListOptions.in(deployment.namespace()).labelled(DeploymentPodDiagnostics.selector(deployment));
        this.replicaSets = new TemporaryWatch(kube, BuiltInTypes.REPLICA_SET, listOptions.onlyMetadata(), onChange);
        this.pods = new TemporaryWatch(kube, BuiltInTypes.POD, listOptions, onChange);
    }

    boolean isAbout(Resource deployment) {
        return uid.equals(deployment.uid());
    }

    DeploymentPodDiagnostics workload(Resource deployment) {
        DeploymentPodDiagnostics deploymentPods =
                DeploymentPodDiagnostics.of(deployment, replicaSets.objects(), pods.objects());
        Set<String> current = deploymentPods.pods().stream().map(Resource::uid).collect(toSet());
        tails.keySet().removeIf(source -> !current.contains(source.podUid));
        List.copyOf(eventsByPod.keySet()).stream()
                .filter(pod -> !current.contains(pod))
                .forEach(pod -> requireNonNull(eventsByPod.remove(pod)).close());
        return deploymentPods;
    }

    PodDiagnosisLookups evidence(Instant now, List<RbacDenial> earlier) {
        return new PodDiagnosisLookups() {
            @Override
            public Instant now() {
                return now;
            }

            @Override
            public List<KubeObject> events(Resource pod) {
                return eventsByPod
                        .computeIfAbsent(
                                pod.uid(),
                                unused ->
                                        new TemporaryWatch(kube, BuiltInTypes.EVENT, ListOptions.about(pod), onChange))
                        .objects();
            }

            @Override
            public String log(Resource pod, String container, boolean previous) {
                return tail(pod, container, previous);
            }

            @Override
            public boolean confirms(RbacDenial denial) {
                return denial.isStillDenied(BuiltInTypes.ACCESS_REVIEW, kube::create);
            }

            @Override
            public List<RbacDenial> earlierDenials() {
                return earlier;
            }
        };
    }

    private String tail(Resource pod, String container, boolean previous) {
        var source = new Source(pod.uid(), container);
        JsonNode statuses = pod.json().path("status");
        Tail known = tails.get(source);
        if (known != null && known.previous == previous && known.statuses.equals(statuses)) {
            return known.text;
        }
        try {
            String text = kube.log(pod.key(), container, previous);
            tails.put(source, new Tail(statuses, previous, text));
            return text;
        } catch (ApiException e) {
            LOG.debug("Cannot read the log of {}: {}", pod.describe(), e.getMessage());
            return known == null ? "" : known.text;
        }
    }

    @Override
    public void close() {
        replicaSets.close();
        pods.close();
        eventsByPod.values().forEach(TemporaryWatch::close);
    }
}
