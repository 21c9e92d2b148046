package dev.jolm.engine.csv;

import dev.jolm.api.DeploymentStatus;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import java.util.Optional;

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

    /** Kubernetes calls a Deployment with zero replicas available. Empty unless its CSV asks for pods and it has none. */
    public static Optional<CsvComponentHealth> scaledToZero(CsvSpec.Deployment entry, Resource deployment) {
        int declared = entry.spec() == null ? 1 : entry.spec().path("replicas").asInt(1);
        if (declared == 0
                || deployment.isDeleting()
                || deployment.json().at("/spec/replicas").asInt(1) != 0) {
            return Optional.empty();
        }
        return Optional.of(new CsvComponentHealth(
                Finding.SCALED_TO_ZERO,
                "Deployment " + deployment.name()
                        + " is scaled to zero, so the operator is not running; to start it, run: kubectl -n "
                        + deployment.namespace() + " scale deployment " + deployment.name() + " --replicas="
                        + declared));
    }

    public static CsvComponentHealth unavailable(Resource deployment) {
        return new CsvComponentHealth(Finding.UNREADY, "Deployment " + deployment.name() + " is not available");
    }
}
