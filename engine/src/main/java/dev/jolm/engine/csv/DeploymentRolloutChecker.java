package dev.jolm.engine.csv;

import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;

/** Reads the progress of a Deployment's rollout. */
public final class DeploymentRolloutChecker {
    private DeploymentRolloutChecker() {}

    /** Ready replicas are not counted. A Deployment that is available by its own rollout strategy is healthy. */
    public static CsvComponentHealth of(Resource deployment) {
        DeploymentStatus status = DeploymentStatus.of(deployment);
        String name = "Deployment " + deployment.name();
        if (deployment.isDeleting()) {
            return new CsvComponentHealth(
                    Finding.UNREADY, name + " is being deleted, and will be recreated afterwards");
        }
        if (status.observedGeneration() < deployment.generation()) {
            return new CsvComponentHealth(Finding.UNSETTLED, "waiting for " + name + " to roll out");
        }
        if (deployment.rawCondition("Progressing").path("reason").asText().equals("ProgressDeadlineExceeded")) {
            return new CsvComponentHealth(Finding.PAST_DEADLINE, name + " exceeded its progress deadline");
        }
        // Kubernetes reports a Deployment with no running pods as available if maxUnavailable allows it.
        boolean noPod = status.availableReplicas() == 0 && status.unavailableReplicas() > 0;
        if (!deployment.isTrue("Available") || noPod) {
            return unavailable(deployment);
        }
        if (status.replicas() > status.updatedReplicas()) {
            return new CsvComponentHealth(Finding.UNREADY, name + " still has pods from its previous template");
        }
        return CsvComponentHealth.GOOD;
    }

    public static CsvComponentHealth unavailable(Resource deployment) {
        return new CsvComponentHealth(Finding.UNREADY, "Deployment " + deployment.name() + " is not available");
    }
}
