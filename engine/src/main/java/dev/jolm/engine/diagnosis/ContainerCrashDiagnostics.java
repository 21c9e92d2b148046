package dev.jolm.engine.diagnosis;

import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Diagnoses containers that start, but keep exiting or never become ready. */
final class ContainerCrashDiagnostics {
    private static final int LINES_QUOTED = 10;

    private ContainerCrashDiagnostics() {}

    static Optional<PodFailure> cause(PodContainer container, PodDiagnosisLookups evidence) {
        if (container.isCrashLooping(evidence.now())) {
            return container.lastRun().path("reason").asText().equals("OOMKilled")
                    ? Optional.of(outOfMemory(container))
                    : crashing(container, evidence);
        }
        if (container
                .readinessDeadline()
                .filter(due -> !evidence.now().isBefore(due))
                .isEmpty()) {
            return Optional.empty();
        }
        String log = evidence.log(container.pod(), container.name(), false);
        return MissingPermissionDiagnostics.cause(
                        container.pod(), RbacDenialLogParser.read(log, container.pod()), evidence)
                .or(() -> Optional.of(ProbeFailureDiagnostics.unready(container, evidence, tail(log))));
    }

    private static PodFailure outOfMemory(PodContainer container) {
        String limit = container.spec().at("/resources/limits/memory").asText();
        return limit.isEmpty()
                ? new PodFailure(
                        PodFailureReason.OutOfMemory,
                        container.describe() + " was killed because its node ran out of memory",
                        "set requests.memory in the Subscription's spec.config.resources")
                : new PodFailure(
                        PodFailureReason.OutOfMemory,
                        container.describe() + " was killed for exceeding its memory limit of " + limit,
                        "raise limits.memory in the Subscription's spec.config.resources");
    }

    private static Optional<PodFailure> crashing(PodContainer container, PodDiagnosisLookups evidence) {
        // The termination message may contain the end of the log, even after the node has discarded the log.
        String log = evidence.log(container.pod(), container.name(), !container.hasEnded()) + "\n"
                + container.lastRun().path("message").asText();
        Map<RbacDenial, String> logged = RbacDenialLogParser.read(log, container.pod());
        Optional<PodFailure> denied = MissingPermissionDiagnostics.cause(container.pod(), logged, evidence);
        boolean granted = denied.isEmpty() && !logged.isEmpty();
        if (granted && container.status().path("ready").asBoolean()) {
            return Optional.empty();
        }
        return denied.or(() -> ProbeFailureDiagnostics.killed(container, evidence, tail(log)))
                .or(() -> Optional.of(exits(container, granted).quoting(tail(log))));
    }

    private static PodFailure exits(PodContainer container, boolean granted) {
        String summary = container.describe() + " keeps exiting with code "
                + container.lastRun().path("exitCode").asInt();
        return granted
                ? new PodFailure(
                        PodFailureReason.CrashLoop,
                        summary + "; its last run was denied a permission that has since been granted",
                        "wait for the next restart, or delete the pod to restart it now")
                : new PodFailure(
                        PodFailureReason.CrashLoop,
                        summary,
                        "fix the problem in its log; jolm why shows the last lines");
    }

    private static List<String> tail(String log) {
        List<String> lines = log.lines().filter(line -> !line.isBlank()).toList();
        return lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size());
    }
}
