package dev.jolm.manager.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.model.Json;
import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvStatus;
import dev.jolm.planner.csv.DeploymentProblem;
import dev.jolm.planner.csv.History;
import dev.jolm.planner.csv.State;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The states that a CSV passes through in one reconciliation, and their report: one status write, and an event for each. */
final class Journey {
    private final ClusterServiceVersion csv;
    private final State start;
    private final List<State> states = new ArrayList<>();

    Journey(ClusterServiceVersion csv) {
        this.csv = csv;
        this.start = State.of(csv);
    }

    State start() {
        return start;
    }

    State now() {
        return states.isEmpty() ? start : states.get(states.size() - 1);
    }

    void enter(State state) {
        if (!states.isEmpty() && state.isLike(now())) {
            states.remove(states.size() - 1);
        }
        states.add(state);
    }

    boolean hasChangedPhase() {
        return states.stream().anyMatch(state -> state.phase() != start.phase());
    }

    boolean isRoundTrip() {
        return states.size() > 1 && now().isLike(start);
    }

    /** Leaves only where it ended. */
    void forgetTheWay() {
        states.subList(0, states.size() - 1).clear();
    }

    void report(
            Writer writer,
            Events events,
            Clock clock,
            List<CsvStatus.Requirement> requirements,
            Optional<ServingCertificate> issued) {
        String now = Times.format(clock.instant());
        ObjectNode status = Json.tree(History.after(csv.status(), states, clock.instant()), ObjectNode.class);
        if (!requirements.equals(csv.status().requirementStatus())) {
            status.put("lastUpdateTime", now).set("requirementStatus", Json.tree(requirements));
        }
        issued.ifPresent(certificate ->
                status.put("certsLastUpdated", now).put("certsRotateAt", Times.format(certificate.renewAt())));
        // Through the record, which leaves out what is empty, whoever wrote it.
        CsvStatus wanted = Json.bind(status, CsvStatus.class, "status");
        Optional<DeploymentProblem> problem = now().problem();
        problem.flatMap(found -> found.annotationFor(csv, wanted.message()))
                .ifPresent(value -> writer.annotate(csv, Map.of(DeploymentProblem.ANNOTATION, value), List.of()));
        if (!wanted.equals(csv.status())) {
            writer.status(csv, wanted);
            announce(events);
        }
        if (problem.isEmpty()) {
            writer.annotate(csv, Map.of(), List.of(DeploymentProblem.ANNOTATION));
        }
    }

    private void announce(Events events) {
        State before = start;
        for (State state : states) {
            if (state.phase() == CsvPhase.Failed && !state.equals(before)) {
                events.warning(csv, state.reason(), state.message());
            } else if (!state.isLike(before) && !state.is(CsvReason.DetectedClusterChange)) {
                events.normal(csv, state.reason(), state.message());
            }
            before = state;
        }
    }
}
