package dev.jolm.api;

/** The counts in a Deployment's status. */
public record DeploymentStatus(
        long observedGeneration, int replicas, int updatedReplicas, int availableReplicas, int unavailableReplicas) {
    public static DeploymentStatus of(Resource deployment) {
        return Json.bind(deployment.json().path("status"), DeploymentStatus.class, "status");
    }
}
