package dev.jolm.planner.csv;

import com.fasterxml.jackson.databind.JsonNode;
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
            return new Health(Finding.PAST_DEADLINE, name + " has passed its progress deadline");
        }
        // Kubernetes calls a Deployment with no running pod available if maxUnavailable allows that.
        boolean noPod = status.path("availableReplicas").asInt() == 0
                && status.path("unavailableReplicas").asInt() > 0;
        if (!deployment.isTrue("Available") || noPod) {
            return unavailable(deployment);
        }
        if (status.path("replicas").asInt() > status.path("updatedReplicas").asInt()) {
            return new Health(Finding.UNREADY, name + " still runs pods of its previous template");
        }
        return Health.GOOD;
    }

    public static Health unavailable(Resource deployment) {
        return new Health(Finding.UNREADY, "Deployment " + deployment.name() + " is not available");
    }
}
