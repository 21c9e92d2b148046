package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.diagnosis.DeploymentPodDiagnostics;
import dev.jolm.engine.diagnosis.PodDiagnosisLookups;
import dev.jolm.engine.diagnosis.PodFailure;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.registry.RegistryException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains why a CatalogSource's pod is not serving, with a remedy that names the CatalogSource's fields. */
final class CatalogPodDiagnostics implements PodDiagnosisLookups {
    private static final ApiType NODE = ApiType.clusterScoped("v1", "Node", "nodes");
    private static final Duration SLOW = Duration.ofMinutes(3);
    private static final int UNUSABLE_INPUT = 2;
    private static final String CONFIG = "spec.grpcPodConfig";

    private final KubeClient kube;
    private final Clock clock;

    CatalogPodDiagnostics(KubeClient kube, Clock clock) {
        this.kube = kube;
        this.clock = clock;
    }

    /** Empty if the pod may still be starting. */
    Optional<String> of(CatalogOrUnpackPod pod) {
        if (pod.isTerminated()) {
            return Optional.of("the pod has terminated (" + UntrustedTextFormatter.oneLine(pod.text("/status/reason"))
                    + ") and will be replaced; if this persists, check its events and its node");
        }
        return helperError(pod)
                .or(() -> DeploymentPodDiagnostics.cause(pod, this)
                        .map(podFailure -> "the pod is not running. " + explain(podFailure, pod)))
                .or(() -> pod.rawCondition("PodScheduled").isMissingNode() ? noNode() : Optional.empty())
                .or(() -> Optional.of("the pod is still not ready after " + SLOW.toMinutes()
                                + " minutes; check its events and logs, and that the image serves gRPC on port "
                                + CatalogPodRenderer.PORT)
                        .filter(slow -> pod.created().plus(SLOW).isBefore(now())));
    }

    /** Explains why the API server rejected a pod or its Job. */
    static RegistryException rejection(CatalogSource source, ApiException rejection) {
        PodFailure podFailure = DeploymentPodDiagnostics.admissionFailure(source.namespace(), rejection.getMessage());
        String remedy = switch (podFailure.reason()) {
            case QuotaExceeded ->
                "raise the quota, lower " + CONFIG + ".memoryTarget, or give the namespace a LimitRange with defaults";
            case PodSecurityViolation -> "set " + CONFIG + ".securityContextConfig to restricted";
            default ->
                rejection.getMessage().contains("system:serviceaccount:")
                        ? "grant that permission to the ServiceAccount of the namespace's OperatorGroup"
                        : "change the policy that rejects it, or fix " + CONFIG;
        };
        return new RegistryException(
                "the pod cannot be created. "
                        + podFailure.problem().withRemedy(remedy).describe(),
                rejection);
    }

    private String explain(PodFailure podFailure, CatalogOrUnpackPod pod) {
        String log = "check its logs: kubectl -n " + pod.namespace() + " logs -c " + CatalogPodRenderer.SERVER + " -l "
                + Labels.CATALOG + "=" + pod.label(Labels.CATALOG).orElse("");
        String remedy = switch (podFailure.reason()) {
            case Unschedulable ->
                "fix the nodeSelector, affinity, tolerations or memoryTarget in " + CONFIG + ", or add a matching node";
            case ImagePullFailed -> pullRemedy(podFailure, pod);
            case OutOfMemory -> "raise " + CONFIG + ".memoryTarget, or the namespace's default memory limit";
            case ContainerCannotStart ->
                "use an image whose entrypoint serves a catalog, or set its catalog directory in " + CONFIG
                        + ".extractContent.catalogDir";
            case CrashLoop, ProbeFailed -> log;
            default ->
                "fix the problem in the pod's events: kubectl describe pod -n " + pod.namespace() + " -l "
                        + Labels.CATALOG + "=" + pod.label(Labels.CATALOG).orElse("");
        };
        return podFailure.problem().withRemedy(remedy).describe();
    }

    private static String pullRemedy(PodFailure podFailure, CatalogOrUnpackPod pod) {
        PodFailure.FailedPull pull = podFailure.failedPull().orElseThrow();
        if (!pull.image().equals(pod.text("/spec/containers/0/image"))) {
            return "this is jolm's helper image; add a pull secret for it to spec.secrets, or fix --helper-image";
        }
        return pull.nodeProblem()
                ? podFailure.remedy()
                : "check the image's name and platform, and the pull secrets in spec.secrets";
    }

    /** The helper runs jolm, so its termination message says what is wrong with the image. */
    private static Optional<String> helperError(CatalogOrUnpackPod pod) {
        JsonNode status = pod.status(CatalogPodRenderer.SERVER);
        return Stream.of(status.at("/state/terminated"), status.at("/lastState/terminated"))
                .filter(run -> pod.usesHelper() && run.path("exitCode").asInt() == UNUSABLE_INPUT)
                .map(run -> UntrustedTextFormatter.shorten(
                        UntrustedTextFormatter.oneLine(
                                run.path("message").asText().strip()),
                        900))
                .map(message -> "the pod cannot read the image: " + message)
                .findFirst();
    }

    Optional<String> noNode() {
        return kube.list(NODE, ListOptions.ALL.onlyMetadata()).isEmpty()
                ? Optional.of("the pod cannot run because this cluster has no nodes, and a sandbox runs no containers;"
                        + " use a real cluster, or an image that the manager can pull directly")
                : Optional.empty();
    }

    @Override
    public Instant now() {
        return clock.instant();
    }

    @Override
    public List<KubeObject> events(Resource pod) {
        return kube.list(BuiltInTypes.EVENT, ListOptions.about(pod));
    }

    /** Logs are only searched for RBAC denials, and these pods have no token to make API requests with. */
    @Override
    public String log(Resource pod, String container, boolean previous) {
        return "";
    }

    @Override
    public boolean confirms(RbacDenial denial) {
        return false;
    }
}
