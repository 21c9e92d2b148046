package dev.jolm.manager.diagnosis;

import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.csv.DeploymentProblem;
import dev.jolm.planner.csv.Health;
import dev.jolm.planner.csv.Rollout;
import dev.jolm.planner.diagnosis.Cause;
import dev.jolm.planner.diagnosis.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The causes found so far, for the status of CSVs. */
public final class Diagnoses {
    private final Map<Key, Verdict> verdicts = new ConcurrentHashMap<>();
    private final List<Consumer<Resource>> listeners = new CopyOnWriteArrayList<>();

    private record Verdict(String uid, long generation, Optional<Cause> cause) {
        boolean isAbout(Resource deployment) {
            return uid.equals(deployment.uid()) && generation == deployment.generation();
        }
    }

    /** Tells of each Deployment whose cause has changed. */
    public void onChange(Consumer<Resource> listener) {
        listeners.add(listener);
    }

    /** How far one of a CSV's Deployments has come, and what keeps it from going further. */
    public Health health(ClusterServiceVersion csv, Resource deployment) {
        Health rollout = Rollout.of(deployment);
        boolean good = rollout.equals(Health.GOOD);
        if (rollout.finding() == Health.Finding.UNSETTLED || deployment.isDeleting()) {
            return rollout;
        }
        Optional<DeploymentProblem> problem = Workload.refusal(deployment)
                .filter(refused -> !good)
                .or(() -> cause(deployment))
                .map(cause -> new DeploymentProblem(deployment.name(), cause.problem()))
                // After a restart, what the CSV reports stands until the pods have been examined again.
                .or(() -> DeploymentProblem.of(csv)
                        .filter(reported -> !good
                                && !verdicts.containsKey(deployment.key())
                                && reported.deployment().equals(deployment.name())));
        return problem.map((good ? Rollout.unavailable(deployment) : rollout)::causedBy)
                .orElse(rollout);
    }

    Optional<Cause> cause(Resource deployment) {
        return Optional.ofNullable(verdicts.get(deployment.key()))
                .filter(verdict -> verdict.isAbout(deployment))
                .flatMap(Verdict::cause);
    }

    void record(Resource deployment, Optional<Cause> cause) {
        Verdict before = verdicts.put(deployment.key(), new Verdict(deployment.uid(), deployment.generation(), cause));
        if (before == null
                || !before.isAbout(deployment)
                || !before.cause.map(Cause::problem).equals(cause.map(Cause::problem))) {
            listeners.forEach(listener -> listener.accept(deployment));
        }
    }

    void forget(Key deployment) {
        verdicts.remove(deployment);
    }
}
