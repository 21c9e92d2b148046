package dev.jolm.engine.diagnosis;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.Optional;

/**
 * Why a pod is not running. The summary and the remedy contain only recognised facts that are stable across retries, so
 * they can be written to a status.
 *
 * @param denials the denied requests, for {@link PodFailureReason#MissingPermission}
 * @param failedPull for {@link PodFailureReason#ImagePullFailed}
 * @param pod the name of the failing pod; empty if there is none
 * @param quotes the supporting log lines and events, verbatim; never write them to a status
 */
public record PodFailure(
        PodFailureReason reason,
        String summary,
        String remedy,
        List<RbacDenial> denials,
        Optional<FailedPull> failedPull,
        String pod,
        List<String> quotes) {
    /** @param nodeProblem whether the node cannot reach or does not trust the registry, regardless of the pod's spec */
    public record FailedPull(String image, boolean nodeProblem) {}

    PodFailure(PodFailureReason reason, String summary, String remedy) {
        this(reason, summary, remedy, List.of(), Optional.empty(), "", List.of());
    }

    public Problem problem() {
        return new Problem(reason, summary, remedy);
    }

    PodFailure quoting(List<String> lines) {
        return new PodFailure(
                reason,
                summary,
                remedy,
                denials,
                failedPull,
                pod,
                lines.stream().filter(line -> !line.isBlank()).toList());
    }

    PodFailure in(Resource failingPod) {
        return new PodFailure(reason, summary, remedy, denials, failedPull, failingPod.name(), quotes);
    }
}
