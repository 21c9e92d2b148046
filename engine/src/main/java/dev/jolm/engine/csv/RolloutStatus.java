package dev.jolm.engine.csv;

import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.ComponentHealth.Finding;

/** Reads how far a Deployment has come. */
public final class RolloutStatus {
    private RolloutStatus() {}

    /** Ready replicas are not counted: a Deployment that is available within its own limits is healthy. */
    public static ComponentHealth of(Resource deployment) {
        DeploymentStatus status = DeploymentStatus.of(deployment);
        String name = "Deployment " + deployment.name();
        if (deployment.isDeleting()) {
            return new ComponentHealth(Finding.UNREADY, name + " is being deleted, and is made anew once it is gone");
        }
        if (status.observedGeneration() < deployment.generation()) {
            return new ComponentHealth(Finding.UNSETTLED, "waiting for " + name + " to roll out");
        }
        if (deployment.rawCondition("Progressing").path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return new ComponentHealth(Finding.PAST_DEADLINE, name + " has passed its progress deadline");
        }
        // Kubernetes calls a Deployment with no running pod available if maxUnavailable allows that.
        boolean noPod = status.availableReplicas() == 0 && status.unavailableReplicas() > 0;
        if (!deployment.isTrue("Available") || noPod) {
            return unavailable(deployment);
        }
        if (status.replicas() > status.updatedReplicas()) {
            return new ComponentHealth(Finding.UNREADY, name + " still runs pods of its previous template");
        }
        return ComponentHealth.GOOD;
    }

    public static ComponentHealth unavailable(Resource deployment) {
        return new ComponentHealth(Finding.UNREADY, "Deployment " + deployment.name() + " is not available");
    }
}
