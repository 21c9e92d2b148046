package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.Condition;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status that Kubernetes would report for a healthy or faulty Deployment. */
final class SimulatedWorkloadStatus {
    private SimulatedWorkloadStatus() {}

    /** Unchanged conditions keep their timestamps, so an unchanged status equals the stored one. */
    static ObjectNode status(Resource deployment, @Nullable PodFault fault, Instant now) {
        int replicas = deployment.json().at("/spec/replicas").asInt(1);
        ObjectNode status = Json.object().put("observedGeneration", deployment.generation());
        if (replicas > 0) {
            status.put("replicas", replicas).put("updatedReplicas", replicas);
            if (fault == null) {
                status.put("readyReplicas", replicas).put("availableReplicas", replicas);
            } else {
                status.put("unavailableReplicas", replicas);
            }
        }
        List<Condition> earlier = Stream.of("Available", "Progressing")
                .map(type -> Json.bind(deployment.rawCondition(type), Condition.class, "status.conditions"))
                .toList();
        for (Condition condition : Condition.stamp(conditions(fault), earlier, now)) {
            status.withArrayProperty("conditions")
                    .add(Json.tree(condition, ObjectNode.class).put("lastUpdateTime", condition.lastTransitionTime()));
        }
        return status;
    }

    private static List<Condition> conditions(@Nullable PodFault fault) {
        if (fault == null) {
            String message = "Simulated: the sandbox runs no containers.";
            return List.of(
                    Condition.of("Available", true, "MinimumReplicasAvailable", message),
                    Condition.of("Progressing", true, "NewReplicaSetAvailable", message));
        }
        return List.of(
                Condition.of("Available", false, "MinimumReplicasUnavailable", "Simulated: no replica is ready."),
                fault == PodFault.PAST_DEADLINE
                        ? Condition.of(
                                "Progressing",
                                false,
                                "ProgressDeadlineExceeded",
                                "Simulated: the rollout has timed out.")
                        : Condition.of(
                                "Progressing", true, "ReplicaSetUpdated", "Simulated: the rollout is under way."));
    }

    static ObjectKey crashingPodKey(ObjectKey deployment) {
        return new ObjectKey(deployment.namespace(), deployment.name() + "-simulated");
    }

    static ObjectNode crashingPod(Resource deployment) {
        ObjectKey key = crashingPodKey(deployment.key());
        ObjectNode pod = BuiltInTypes.POD.newObject(key.namespace(), key.name());
        JsonNode template = deployment.json().at("/spec/template");
        ObjectNode metadata = pod.withObjectProperty("metadata").set("labels", template.at("/metadata/labels"));
        metadata.putArray("ownerReferences")
                .addObject()
                .put("apiVersion", "apps/v1")
                .put("kind", "Deployment")
                .put("name", deployment.name())
                .put("uid", deployment.uid());
        return pod.set("spec", template.path("spec"));
    }

    static ObjectNode crashingStatus(Resource pod) {
        ObjectNode status = pod.json().withObjectProperty("status").deepCopy().put("phase", "Running");
        status.putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "False")
                .put("reason", "ContainersNotReady");
        ArrayNode containers = status.putArray("containerStatuses");
        for (JsonNode container : pod.json().at("/spec/containers")) {
            ObjectNode entry = containers
                    .addObject()
                    .put("name", container.path("name").asText())
                    .put("image", container.path("image").asText())
                    .put("imageID", "")
                    .put("ready", false)
                    .put("restartCount", 5);
            entry.putObject("state")
                    .putObject("waiting")
                    .put("reason", "CrashLoopBackOff")
                    .put("message", "Simulated: the container keeps exiting.");
            entry.putObject("lastState")
                    .putObject("terminated")
                    .put("reason", "Error")
                    .put("exitCode", 1);
        }
        return status;
    }
}
