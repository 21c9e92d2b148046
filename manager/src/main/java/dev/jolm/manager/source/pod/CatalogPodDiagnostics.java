package dev.jolm.manager.source.pod;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DisplayText;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.diagnosis.DeploymentPods;
import dev.jolm.engine.diagnosis.PodEvidence;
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

/** Says why a pod of a CatalogSource does not serve, with a remedy in that source's own terms. */
final class CatalogPodDiagnostics implements PodEvidence {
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

    /** Empty while it may be merely starting. */
    Optional<String> of(ImagePod pod) {
        if (pod.isDead()) {
            return Optional.of("the pod has ended (" + DisplayText.oneLine(pod.text("/status/reason"))
                    + "), and is replaced; if that goes on, see its events and its node");
        }
        return helpersComplaint(pod)
                .or(() -> DeploymentPods.cause(pod, this)
                        .map(podFailure -> "the pod does not run. " + explain(podFailure, pod)))
                .or(() -> pod.rawCondition("PodScheduled").isMissingNode() ? noNode() : Optional.empty())
                .or(() -> Optional.of("the pod is still not ready after " + SLOW.toMinutes()
                                + " minutes; see its events and its log, and check that the image serves gRPC on port "
                                + PodSpecs.PORT)
                        .filter(slow -> pod.created().plus(SLOW).isBefore(now())));
    }

    /** The API server does not admit a pod or its Job. */
    static RegistryException refusal(CatalogSource source, ApiException refusal) {
        PodFailure podFailure = DeploymentPods.admissionFailure(source.namespace(), refusal.getMessage());
        String remedy = switch (podFailure.reason()) {
            case QuotaExceeded ->
                "raise the quota, lower " + CONFIG + ".memoryTarget, or give the namespace a LimitRange with defaults";
            case PodSecurityViolation -> "set " + CONFIG + ".securityContextConfig to restricted";
            default ->
                refusal.getMessage().contains("system:serviceaccount:")
                        ? "grant that to the account, which the namespace's OperatorGroup names"
                        : "change what refuses it, or correct " + CONFIG;
        };
        return new RegistryException(
                "no pod can be made. " + podFailure.problem().withRemedy(remedy).describe(), refusal);
    }

    private String explain(PodFailure podFailure, ImagePod pod) {
        String log = "read its log: kubectl -n " + pod.namespace() + " logs -c " + PodSpecs.SERVER + " -l "
                + Labels.CATALOG + "=" + pod.label(Labels.CATALOG).orElse("");
        String remedy = switch (podFailure.reason()) {
            case Unschedulable ->
                "correct the nodeSelector, affinity, tolerations or memoryTarget in " + CONFIG
                        + ", or add a node that fits";
            case ImagePullFailed -> pullRemedy(podFailure, pod);
            case OutOfMemory -> "raise " + CONFIG + ".memoryTarget, or the namespace's default memory limit";
            case ContainerCannotStart ->
                "use an image whose entry point serves a catalog, or name its folder in " + CONFIG
                        + ".extractContent.catalogDir";
            case CrashLoop, ProbeFailed -> log;
            default ->
                "fix the problem in the pod's events: kubectl describe pod -n " + pod.namespace() + " -l "
                        + Labels.CATALOG + "=" + pod.label(Labels.CATALOG).orElse("");
        };
        return podFailure.problem().withRemedy(remedy).describe();
    }

    private static String pullRemedy(PodFailure podFailure, ImagePod pod) {
        PodFailure.FailedPull pull = podFailure.failedPull().orElseThrow();
        if (!pull.image().equals(pod.text("/spec/containers/0/image"))) {
            return "that is jolm's helper image; name a pull secret for it in spec.secrets, or correct --helper-image";
        }
        return pull.nodeProblem()
                ? podFailure.remedy()
                : "check the image's name and platform, and the pull secrets in spec.secrets";
    }

    /** The helper is jolm itself, whose last words name the fault in the image. */
    private static Optional<String> helpersComplaint(ImagePod pod) {
        JsonNode status = pod.status(PodSpecs.SERVER);
        return Stream.of(status.at("/state/terminated"), status.at("/lastState/terminated"))
                .filter(run -> pod.isHelped() && run.path("exitCode").asInt() == UNUSABLE_INPUT)
                .map(run -> DisplayText.shorten(
                        DisplayText.oneLine(run.path("message").asText().strip()), 900))
                .map(words -> "the pod cannot read the image, and reports: " + words)
                .findFirst();
    }

    Optional<String> noNode() {
        return kube.list(NODE, ListOptions.ALL.onlyMetadata()).isEmpty()
                ? Optional.of("the pod cannot run, as this cluster has no node, and a sandbox runs no containers;"
                        + " use a real cluster, or an image that the manager can read by itself")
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

    /** Logs are searched for denied requests, and these pods have no token to make any with. */
    @Override
    public String log(Resource pod, String container, boolean previous) {
        return "";
    }

    @Override
    public boolean confirms(RbacDenial denial) {
        return false;
    }
}
