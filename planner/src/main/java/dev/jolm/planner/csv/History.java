package dev.jolm.planner.csv;

import dev.jolm.model.Times;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvStatus;
import dev.jolm.model.api.CsvStatus.Transition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The record of phases in a CSV's status. */
public final class History {
    private static final int LENGTH = 20;

    private History() {}

    /** Whether its Deployments have ever been written. */
    public static boolean hasStarted(ClusterServiceVersion csv) {
        return csv.hasBeen(CsvPhase.Installing) || csv.hasBeen(CsvPhase.Succeeded);
    }

    /** The status after passing through these states, in order. */
    public static CsvStatus after(CsvStatus status, List<State> states, Instant now) {
        CsvStatus result = status;
        for (State state : states) {
            State last = State.of(result);
            result = state.isLike(last) && state.message().equals(last.message())
                    ? result
                    : enter(result, state, Times.format(now));
        }
        return result;
    }

    private static CsvStatus enter(CsvStatus status, State state, String now) {
        String phase = state.phase().name();
        String since =
                phase.equals(status.phase()) && !status.lastTransitionTime().isEmpty()
                        ? status.lastTransitionTime()
                        : now;
        List<Transition> entries = new ArrayList<>(status.conditions());
        if (entries.isEmpty() || !state.isLike(State.of(status))) {
            entries.add(new Transition(phase, state.reason(), state.message(), now, since));
        }
        trim(entries);
        return new CsvStatus(
                phase,
                state.reason(),
                state.message(),
                now,
                since,
                entries,
                status.requirementStatus(),
                status.certsLastUpdated(),
                status.certsRotateAt(),
                status.cleanup());
    }

    /** The last success is kept however old it is, since it decides whether a failed CSV may be replaced. */
    private static void trim(List<Transition> entries) {
        while (entries.size() > LENGTH) {
            boolean lastSuccess =
                    entries.stream().map(Transition::phase).toList().lastIndexOf(CsvPhase.Succeeded.name()) == 0;
            entries.remove(lastSuccess ? 1 : 0);
        }
    }
}
