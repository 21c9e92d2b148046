package dev.jolm.client.setup;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.client.troubleshoot.OperatorTroubleshooter;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.PodFailure;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reports why the manager's pods are not ready, or have not terminated. */
final class ManagerPodDiagnostics {
    private static final Duration DIAGNOSIS_INTERVAL = Duration.ofSeconds(2);

    private final KubeClient kube;
    private final ObjectKey key;
    private final ListOptions listOptions;
    private final SetupProgressListener setupListener;
    private final Set<String> reported = new HashSet<>();
    private Optional<PodFailure> podFailure = Optional.empty();
    private Instant nextDiagnosis = Instant.EPOCH;

    ManagerPodDiagnostics(KubeClient kube, String namespace, SetupProgressListener setupListener) {
        this.kube = kube;
        this.key = new ObjectKey(namespace, Labels.MANAGER_NAME);
        this.listOptions = ListOptions.in(namespace)
                .labelled(DeploymentPodDiagnostics.selector(new KubeObject(SetupManifests.deployment(namespace))));
        this.setupListener = setupListener;
    }

    /** The pods that may still be running on a node. */
    List<KubeObject> running() {
        return kube.list(BuiltInTypes.POD, listOptions).stream()
                .filter(pod -> !pod.text("/spec/nodeName").isEmpty()
                        && !Set.of("Failed", "Succeeded").contains(pod.text("/status/phase")))
                .toList();
    }

    /** Reports each cause once, when it appears, because most can be fixed while setup waits. */
    Optional<String> unready() {
        KubeObject deployment = kube.get(BuiltInTypes.DEPLOYMENT, key)
                .orElseThrow(
                        () -> new InputException("Deployment " + key + " was deleted during setup; run setup again"));
        JsonNode status = deployment.json().path("status");
        int wanted = deployment.json().at("/spec/replicas").asInt();
        int outdated =
                status.path("replicas").asInt() - status.path("updatedReplicas").asInt();
        int ready = Math.max(0, status.path("availableReplicas").asInt() - outdated);
        if (status.path("observedGeneration").asLong() >= deployment.generation() && outdated <= 0 && ready >= wanted) {
            return Optional.empty();
        }
        diagnose(deployment);
        return podFailure.map(this::explain).or(() -> Optional.of(ready + " of " + wanted + " new pods are ready"));
    }

    private void diagnose(KubeObject deployment) {
        if (Instant.now().isBefore(nextDiagnosis)) {
            return;
        }
        nextDiagnosis = Instant.now().plus(DIAGNOSIS_INTERVAL);
        podFailure = DeploymentPodDiagnostics.of(
                        deployment,
                        kube.list(BuiltInTypes.REPLICA_SET, listOptions.onlyMetadata()),
                        kube.list(BuiltInTypes.POD, listOptions))
                .cause(OperatorTroubleshooter.evidence(kube));
        podFailure
                .filter(found -> reported.add(found.summary()))
                .ifPresent(found -> setupListener.warn(Stream.concat(Stream.of(explain(found)), found.quotes().stream())
                        .collect(joining("\n    "))));
    }

    /** The standard remedies refer to an operator's Subscription and CSV, which jolm itself does not have. */
    private String explain(PodFailure podFailure) {
        String pod = podFailure.pod() + " -n " + key.namespace();
        return podFailure.summary() + "; "
                + switch (podFailure.reason()) {
                    case ImagePullFailed ->
                        "push the image where the nodes can pull it, or run setup again with another --image or with --image-pull-secret";
                    case OutOfMemory -> "run setup again with more --memory";
                    case Unschedulable ->
                        "add a suitable node, free up resources on one, or run setup again with fewer --replicas or a smaller --cache-size";
                    case QuotaExceeded ->
                        "raise the quota, or run setup again with fewer --replicas, less --memory or a smaller --cache-size";
                    case PodSecurityViolation, PodRefused -> "change the cluster's admission rules to allow the pod";
                    case MissingPermission ->
                        "check that nothing modifies ClusterRoleBinding jolm, and run setup again";
                    case MissingSecret, MissingConfigMap -> podFailure.remedy();
                    case PodSetupFailed ->
                        "if this persists, fix the problem in the pod's events: kubectl describe pod " + pod;
                    case ProbeFailed ->
                        "jolm may still be starting, so wait, or run setup again with a longer --timeout. Its log shows the progress: kubectl logs "
                                + pod;
                    case ContainerCannotStart, CrashLoop ->
                        "check that --image is this version of jolm, and check the logs and events of pod "
                                + podFailure.pod();
                };
    }
}
