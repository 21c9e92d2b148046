package dev.jolm.manager.v0.diagnosis;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.PodFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The diagnosed pod failures, for the status of CSVs. */
public final class PodFailureCache {
    private final Map<ObjectKey, Diagnosis> diagnoses = new ConcurrentHashMap<>();
    private final List<Consumer<Resource>> listeners = new CopyOnWriteArrayList<>();

    private record Diagnosis(String uid, long generation, Optional<PodFailure> cause) {
        boolean isAbout(Resource deployment) {
            return uid.equals(deployment.uid()) && generation == deployment.generation();
        }
    }

    /** Calls the listener for each Deployment whose diagnosis has changed. */
    public void onChange(Consumer<Resource> listener) {
        listeners.add(listener);
    }

    /** The rollout status of one of a CSV's Deployments, and what blocks it. */
    public CsvComponentHealth health(ClusterServiceVersion csv, Resource deployment) {
        CsvComponentHealth rollout = DeploymentRolloutChecker.of(deployment);
        boolean good = rollout.equals(CsvComponentHealth.GOOD);
        if (rollout.finding() == CsvComponentHealth.Finding.UNSETTLED || deployment.isDeleting()) {
            return rollout;
        }
        Optional<DeploymentProblemAnnotation> problem = DeploymentPodDiagnostics.admissionFailure(deployment)
                .filter(refused -> !good)
                .or(() -> cause(deployment))
                .map(podFailure -> new DeploymentProblemAnnotation(deployment.name(), podFailure.problem()))
                // After a restart, keep the problem in the CSV's status until the pods have been diagnosed again.
                .or(() -> DeploymentProblemAnnotation.of(csv)
                        .filter(reported -> !good
                                && !diagnoses.containsKey(deployment.key())
                                && reported.deployment().equals(deployment.name())));
        return problem.map((good ? DeploymentRolloutChecker.unavailable(deployment) : rollout)::causedBy)
                .orElse(rollout);
    }

    Optional<PodFailure> cause(Resource deployment) {
        return Optional.ofNullable(diagnoses.get(deployment.key()))
                .filter(diagnosis -> diagnosis.isAbout(deployment))
                .flatMap(Diagnosis::cause);
    }

    void record(Resource deployment, Optional<PodFailure> podFailure) {
        Diagnosis before =
                diagnoses.put(deployment.key(), new Diagnosis(deployment.uid(), deployment.generation(), podFailure));
        if (before == null
                || !before.isAbout(deployment)
                || !before.cause.map(PodFailure::problem).equals(podFailure.map(PodFailure::problem))) {
            listeners.forEach(listener -> listener.accept(deployment));
        }
    }

    void forget(ObjectKey deployment) {
        diagnoses.remove(deployment);
    }
}
