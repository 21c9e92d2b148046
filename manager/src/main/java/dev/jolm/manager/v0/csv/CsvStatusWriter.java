package dev.jolm.manager.v0.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.kube.write.ProgressWriteThrottle;
import dev.jolm.manager.certificate.ServingCertificate;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Collects the states that a CSV passes through in one reconcile, then writes the status once and records an Event for
 * each.
 */
final class CsvStatusWriter {
    private final ClusterServiceVersion csv;
    private final CsvState start;
    private final List<CsvState> states = new ArrayList<>();

    CsvStatusWriter(ClusterServiceVersion csv) {
        this.csv = csv;
        this.start = CsvState.of(csv);
    }

    CsvState start() {
        return start;
    }

    CsvState now() {
        return states.isEmpty() ? start : states.get(states.size() - 1);
    }

    void enter(CsvState state) {
        if (!states.isEmpty() && state.hasSamePhaseAndReason(now())) {
            states.remove(states.size() - 1);
        }
        states.add(state);
    }

    boolean hasChangedPhase() {
        return states.stream().anyMatch(state -> state.phase() != start.phase());
    }

    boolean isRoundTrip() {
        return states.size() > 1 && now().hasSamePhaseAndReason(start);
    }

    /** When to write, if the only news is which requirements are still missing and the last write was just now. */
    Optional<Instant> heldUntil(Instant now) {
        return start.is(CsvReason.RequirementsNotMet)
                        && states.stream().allMatch(start::hasSamePhaseAndReason)
                        && !start.equals(now())
                ? ProgressWriteThrottle.heldUntil(csv.status().lastUpdateTime(), now)
                : Optional.empty();
    }

    /** Discards all states except the last. */
    void keepOnlyLastState() {
        states.subList(0, states.size() - 1).clear();
    }

    void report(
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            List<CsvStatus.Requirement> requirements,
            Optional<ServingCertificate> issued) {
        String now = KubeTimeFormat.format(clock.instant());
        ObjectNode status = Json.tree(CsvPhaseHistory.after(csv.status(), states, clock.instant()), ObjectNode.class);
        if (!requirements.equals(csv.status().requirementStatus())) {
            status.put("lastUpdateTime", now).set("requirementStatus", Json.tree(requirements));
        }
        issued.ifPresent(certificate ->
                status.put("certsLastUpdated", now).put("certsRotateAt", KubeTimeFormat.format(certificate.renewAt())));
        // Binding to the record drops empty fields, so that the result compares equal whoever wrote the status.
        CsvStatus wanted = Json.bind(status, CsvStatus.class, "status");
        Optional<DeploymentProblemAnnotation> problem = now().problem();
        IndependentWriteRunner.run(
                () -> problem.flatMap(found -> found.annotationFor(csv, wanted.message()))
                        .ifPresent(value ->
                                writer.annotate(csv, Map.of(DeploymentProblemAnnotation.ANNOTATION, value), List.of())),
                () -> {
                    if (!wanted.equals(csv.status())) {
                        writer.status(csv, wanted);
                        recordEvents(eventRecorder);
                    }
                });
        if (problem.isEmpty()) {
            writer.annotate(csv, Map.of(), List.of(DeploymentProblemAnnotation.ANNOTATION));
        }
    }

    private void recordEvents(EventRecorder eventRecorder) {
        CsvState before = start;
        for (CsvState state : states) {
            if (state.phase() == CsvPhase.Failed && !state.equals(before)) {
                eventRecorder.warning(csv, state.reason(), state.message());
            } else if (!state.hasSamePhaseAndReason(before) && !state.is(CsvReason.DetectedClusterChange)) {
                eventRecorder.normal(csv, state.reason(), state.message());
            }
            before = state;
        }
    }
}
