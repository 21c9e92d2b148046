package dev.jolm.planner.csv;

import dev.jolm.model.DeploymentStatus;
import dev.jolm.model.Resource;
import dev.jolm.planner.csv.Health.Finding;

/** Reads how far a Deployment has come. */
public final class Rollout {
    private Rollout() {}

    /** Ready replicas are not counted: a Deployment that is available within its own limits is healthy. */
    public static Health of(Resource deployment) {
        DeploymentStatus status = DeploymentStatus.of(deployment);
        String name = "Deployment " + deployment.name();
        if (deployment.isDeleting()) {
            return new Health(Finding.UNREADY, name + " is being deleted, and is made anew once it is gone");
        }
        if (status.observedGeneration() < deployment.generation()) {
            return new Health(Finding.UNSETTLED, "waiting for " + name + " to roll out");
        }
        if (deployment.rawCondition("Progressing").path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return new Health(Finding.PAST_DEADLINE, name + " has passed its progress deadline");
        }
        // Kubernetes calls a Deployment with no running pod available if maxUnavailable allows that.
        boolean noPod = status.availableReplicas() == 0 && status.unavailableReplicas() > 0;
        if (!deployment.isTrue("Available") || noPod) {
            return unavailable(deployment);
        }
        if (status.replicas() > status.updatedReplicas()) {
            return new Health(Finding.UNREADY, name + " still runs pods of its previous template");
        }
        return Health.GOOD;
    }

    public static Health unavailable(Resource deployment) {
        return new Health(Finding.UNREADY, "Deployment " + deployment.name() + " is not available");
    }
}
