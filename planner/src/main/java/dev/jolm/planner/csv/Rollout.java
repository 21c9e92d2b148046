package dev.jolm.planner.csv;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.planner.csv.Health.Finding;

/** Reads how far a Deployment has come. */
public final class Rollout {
    private Rollout() {}

    /** Ready replicas are not counted: a Deployment that is available within its own limits is healthy. */
    public static Health of(Resource deployment) {
        JsonNode status = deployment.json().path("status");
        String name = "Deployment " + deployment.name();
        if (deployment.isDeleting()) {
            return new Health(Finding.UNREADY, name + " is being deleted, and is made anew once it is gone");
        }
        if (status.path("observedGeneration").asLong() < deployment.generation()) {
            return new Health(Finding.UNSETTLED, "waiting for " + name + " to roll out");
        }
        if (deployment.rawCondition("Progressing").path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return new Health(Finding.PAST_DEADLINE, name + " has passed its progress deadline" + cause(deployment));
        }
        if (!deployment.isTrue("Available")) {
            return new Health(Finding.UNREADY, name + " is not available" + cause(deployment));
        }
        if (status.path("replicas").asInt() > status.path("updatedReplicas").asInt()) {
            return new Health(Finding.UNREADY, name + " still runs pods of its previous template" + cause(deployment));
        }
        return Health.GOOD;
    }

    private static String cause(Resource deployment) {
        return deployment.isTrue("ReplicaFailure")
                ? ", as its pods cannot be created: " + deployment.rawCondition("ReplicaFailure").path("message").asText()
                : "; see why with: kubectl -n " + deployment.namespace() + " describe pods -l " + Json.textMap(deployment.json().at("/spec/template/metadata/labels")).entrySet().stream().map(Object::toString).collect(joining(","));
    }
}
