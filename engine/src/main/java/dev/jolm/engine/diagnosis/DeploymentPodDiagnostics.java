package dev.jolm.engine.diagnosis;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A Deployment and the pods of its current template. This is the entry point for diagnosis. */
public record DeploymentPodDiagnostics(Resource deployment, List<KubeObject> pods) {
    private static final String REVISION = "deployment.kubernetes.io/revision";

    /** Ignores pods from earlier templates, and pods of other operators that have the same labels. */
    public static DeploymentPodDiagnostics of(
            Resource deployment, Collection<KubeObject> replicaSets, Collection<KubeObject> pods) {
        Set<String> owners = new HashSet<>(Set.of(deployment.uid()));
        replicaSets.stream()
                .filter(set -> isOwned(set, Set.of(deployment.uid()))
                        && set.annotation(REVISION).equals(deployment.annotation(REVISION)))
                .forEach(set -> owners.add(set.uid()));
        return new DeploymentPodDiagnostics(
                deployment,
                pods.stream()
                        .filter(pod -> isOwned(pod, owners)
                                && !pod.isDeleting()
                                && !pod.text("/status/phase").equals("Failed"))
                        .sorted(comparing(Resource::name))
                        .toList());
    }

    /** A label selector that matches the Deployment's ReplicaSets and pods, and possibly others. */
    public static String selector(Resource deployment) {
        return Json.textMap(deployment.json().at("/spec/selector/matchLabels")).entrySet().stream()
                .map(Object::toString)
                .collect(joining(","));
    }

    /** The failure in the Deployment's own status, if its ReplicaSet cannot create pods. */
    public static Optional<PodFailure> admissionFailure(Resource deployment) {
        return deployment.isTrue("ReplicaFailure") && isObserved(deployment)
                ? Optional.of(PodAdmissionDiagnostics.cause(
                        deployment.namespace(),
                        deployment
                                .rawCondition("ReplicaFailure")
                                .path("message")
                                .asText()))
                : Optional.empty();
    }

    /**
     * May find a failure in an available Deployment: a container without a readiness probe is ready between crashes.
     */
    public Optional<PodFailure> cause(PodDiagnosisLookups evidence) {
        if (!isObserved(deployment)) {
            return Optional.empty();
        }
        boolean available = DeploymentRolloutChecker.of(deployment).equals(CsvComponentHealth.GOOD);
        if (available
                && !pods.stream()
                        .allMatch(pod ->
                                PodContainer.in(pod).anyMatch(container -> container.isCrashLooping(evidence.now())))) {
            return Optional.empty();
        }
        return admissionFailure(deployment)
                .filter(refused -> !available)
                .or(() -> pods.stream()
                        .flatMap(pod -> cause(pod, evidence).map(found -> found.in(pod)).stream())
                        .min(comparing(PodFailure::reason).thenComparing(PodFailure::summary)));
    }

    /** The next time at which the diagnosis may change without any object changing. */
    public Optional<Instant> nextChange(Instant now) {
        return pods.stream()
                .flatMap(PodContainer::in)
                .flatMap(container ->
                        Stream.concat(container.stableAt().stream(), container.readinessDeadline().stream()))
                .filter(now::isBefore)
                .min(Comparator.naturalOrder());
    }

    /** Why the API server does not admit a pod, based on its error message. */
    public static PodFailure admissionFailure(String namespace, String message) {
        return PodAdmissionDiagnostics.cause(namespace, message);
    }

    /** Why a single pod is not running. It need not belong to a Deployment. */
    public static Optional<PodFailure> cause(Resource pod, PodDiagnosisLookups evidence) {
        return PodSchedulingDiagnostics.cause(pod)
                .or(() -> PodContainer.in(pod)
                        .map(container -> ImagePullDiagnostics.cause(container, evidence)
                                .or(() -> ContainerStartDiagnostics.cause(container))
                                .or(() -> ContainerCrashDiagnostics.cause(container, evidence)))
                        .flatMap(Optional::stream)
                        .findFirst())
                .or(() -> ContainerStartDiagnostics.setup(pod, evidence));
    }

    private static boolean isObserved(Resource deployment) {
        return deployment.json().at("/status/observedGeneration").asLong() >= deployment.generation();
    }

    private static boolean isOwned(Resource object, Set<String> owners) {
        return object.owners().stream().anyMatch(owner -> owners.contains(owner.uid()));
    }
}
