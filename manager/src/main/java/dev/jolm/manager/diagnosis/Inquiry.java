package dev.jolm.manager.diagnosis;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.diagnosis.Denial;
import dev.jolm.planner.diagnosis.Evidence;
import dev.jolm.planner.diagnosis.Workload;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one Deployment's ReplicaSets and pods, and the events of those pods that the rules ask about. */
final class Inquiry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inquiry.class);

    private final Kube kube;
    private final String uid;
    private final Runnable onChange;
    private final Followed replicaSets;
    private final Followed pods;
    private final Map<String, Followed> eventsByPod = new ConcurrentHashMap<>();
    private final Map<Source, Tail> tails = new HashMap<>();

    private record Source(String podUid, String container) {}

    /** A log is read once for each state of the pod's containers. */
    private record Tail(JsonNode statuses, boolean previous, String text) {}

    Inquiry(Kube kube, Resource deployment, Runnable onChange) {
        this.kube = kube;
        this.uid = deployment.uid();
        this.onChange = onChange;
        Selection selection = Selection.in(deployment.namespace()).labelled(Workload.selector(deployment));
        this.replicaSets = new Followed(kube, Types.REPLICA_SET, selection.onlyMetadata(), onChange);
        this.pods = new Followed(kube, Types.POD, selection, onChange);
    }

    boolean isAbout(Resource deployment) {
        return uid.equals(deployment.uid());
    }

    Workload workload(Resource deployment) {
        Workload workload = Workload.of(deployment, replicaSets.objects(), pods.objects());
        Set<String> current = workload.pods().stream().map(Resource::uid).collect(toSet());
        tails.keySet().removeIf(source -> !current.contains(source.podUid));
        List.copyOf(eventsByPod.keySet()).stream()
                .filter(pod -> !current.contains(pod))
                .forEach(pod -> requireNonNull(eventsByPod.remove(pod)).close());
        return workload;
    }

    Evidence evidence(Instant now, List<Denial> earlier) {
        return new Evidence() {
            @Override
            public Instant now() {
                return now;
            }

            @Override
            public List<KubeObject> events(Resource pod) {
                return eventsByPod
                        .computeIfAbsent(
                                pod.uid(), unused -> new Followed(kube, Types.EVENT, Selection.about(pod), onChange))
                        .objects();
            }

            @Override
            public String log(Resource pod, String container, boolean previous) {
                return tail(pod, container, previous);
            }

            @Override
            public boolean confirms(Denial denial) {
                return denial.stands(Types.ACCESS_REVIEW, kube::create);
            }

            @Override
            public List<Denial> earlierDenials() {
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
        eventsByPod.values().forEach(Followed::close);
    }
}
