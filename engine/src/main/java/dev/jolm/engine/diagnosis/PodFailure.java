package dev.jolm.engine.diagnosis;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.Optional;

/**
 * Why a pod does not run. The summary and the remedy hold only recognised facts, and none that change while the cause
 * stands, so they are fit for a status.
 *
 * @param denials the requests that are denied, for {@link PodFailureReason#MissingPermission}
 * @param failedPull for {@link PodFailureReason#ImagePullFailed}
 * @param pod the name of the pod that shows it; empty if there is none
 * @param quotes the lines of logs and events that it rests on, as they were written: never for a status
 */
public record PodFailure(
        PodFailureReason reason,
        String summary,
        String remedy,
        List<RbacDenial> denials,
        Optional<FailedPull> failedPull,
        String pod,
        List<String> quotes) {
    /** @param nodeProblem whether the node cannot reach or does not trust the registry, whatever the pod's spec says */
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

    PodFailure in(Resource shownBy) {
        return new PodFailure(reason, summary, remedy, denials, failedPull, shownBy.name(), quotes);
    }
}
