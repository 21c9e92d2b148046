package dev.jolm.planner.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.CsvStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final CsvStatus EMPTY = Csvs.csv("a", "").status();

    @Test
    void anEntryIsForANewReasonAndTheTransitionTimeForANewPhase() {
        CsvStatus status = History.after(EMPTY, List.of(State.pending(CsvReason.RequirementsUnknown, "a")), START);
        status = History.after(status, List.of(State.pending(CsvReason.RequirementsNotMet, "b")), START.plusSeconds(1));
        status = History.after(status, List.of(State.pending(CsvReason.RequirementsNotMet, "c")), START.plusSeconds(2));

        assertThat(status.conditions())
                .extracting(CsvStatus.Transition::message)
                .containsExactly("a", "b");
        assertThat(List.of(status.message(), status.lastTransitionTime(), status.lastUpdateTime()))
                .containsExactly("c", "2030-01-01T00:00:00Z", "2030-01-01T00:00:02Z");
        assertThat(History.after(status, List.of(State.of(status)), START.plusSeconds(3)))
                .isEqualTo(status);
    }

    @Test
    void keepsTwentyAndTheLastSuccessAmongThem() {
        List<State> states =
                new ArrayList<>(List.of(new State(CsvPhase.Succeeded, CsvReason.InstallSucceeded, "good")));
        IntStream.range(0, 30)
                .forEach(i -> states.add(State.pending(
                        i % 2 == 0 ? CsvReason.NeedsReinstall : CsvReason.RequirementsNotMet, "try " + i)));

        assertThat(History.after(EMPTY, states, START).conditions())
                .extracting(CsvStatus.Transition::message)
                .hasSize(20)
                .startsWith("good", "try 11")
                .endsWith("try 29");
    }
}
