package dev.jolm.manager.diagnosis;

import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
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
        Optional<Cause> cause = Workload.refusal(deployment)
                .filter(refused -> !good)
                .or(() -> verdicts.containsKey(deployment.key()) || good
                        ? cause(deployment)
                        : statedBefore(csv, deployment));
        Health stalled = good ? Rollout.unavailable(deployment) : rollout;
        return cause.map(found -> new Health(stalled.finding(), stalled.message() + found.message()))
                .orElse(rollout);
    }

    /** Until it has looked again, what the manager said before a restart stands. */
    private static Optional<Cause> statedBefore(ClusterServiceVersion csv, Resource deployment) {
        return Cause.statedIn(csv.status().message())
                .filter(cause -> csv.status().message().contains("Deployment " + deployment.name() + " "));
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
                || !before.cause.map(Cause::message).equals(cause.map(Cause::message))) {
            listeners.forEach(listener -> listener.accept(deployment));
        }
    }

    void forget(Key deployment) {
        verdicts.remove(deployment);
    }
}
