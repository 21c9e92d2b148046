package dev.jolm.engine.csv;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.CsvStatus.Transition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The phase history in a CSV's {@code status.conditions}. */
public final class CsvPhaseHistory {
    private static final int LENGTH = 20;

    private CsvPhaseHistory() {}

    /** Whether the CSV's Deployments have ever been applied. */
    public static boolean hasStarted(ClusterServiceVersion csv) {
        return csv.hasBeen(CsvPhase.Installing) || csv.hasBeen(CsvPhase.Succeeded);
    }

    /** The status after passing through these states, in order. */
    public static CsvStatus after(CsvStatus status, List<CsvState> states, Instant now) {
        CsvStatus result = status;
        for (CsvState state : states) {
            CsvState last = CsvState.of(result);
            result = state.hasSamePhaseAndReason(last) && state.message().equals(last.message())
                    ? result
                    : enter(result, state, KubeTimeFormat.format(now));
        }
        return result;
    }

    private static CsvStatus enter(CsvStatus status, CsvState state, String now) {
        String phase = state.phase().name();
        String since =
                phase.equals(status.phase()) && !status.lastTransitionTime().isEmpty()
                        ? status.lastTransitionTime()
                        : now;
        List<Transition> entries = new ArrayList<>(status.conditions());
        if (entries.isEmpty() || !state.hasSamePhaseAndReason(CsvState.of(status))) {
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

    /** The last Succeeded entry is always kept, because it determines whether a failed CSV may be replaced. */
    private static void trim(List<Transition> entries) {
        while (entries.size() > LENGTH) {
            boolean lastSuccess =
                    entries.stream().map(Transition::phase).toList().lastIndexOf(CsvPhase.Succeeded.name()) == 0;
            entries.remove(lastSuccess ? 1 : 0);
        }
    }
}
