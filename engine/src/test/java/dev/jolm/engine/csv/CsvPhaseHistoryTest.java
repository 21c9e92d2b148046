package dev.jolm.engine.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.CsvStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CsvPhaseHistoryTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final CsvStatus EMPTY = Csvs.csv("a", "").status();

    @Test
    void anEntryIsForANewReasonAndTheTransitionTimeForANewPhase() {
        CsvStatus status =
                CsvPhaseHistory.after(EMPTY, List.of(CsvState.pending(CsvReason.RequirementsUnknown, "a")), START);
        status = CsvPhaseHistory.after(
                status, List.of(CsvState.pending(CsvReason.RequirementsNotMet, "b")), START.plusSeconds(1));
        status = CsvPhaseHistory.after(
                status, List.of(CsvState.pending(CsvReason.RequirementsNotMet, "c")), START.plusSeconds(2));

        assertThat(status.conditions())
                .extracting(CsvStatus.Transition::message)
                .containsExactly("a", "b");
        assertThat(List.of(status.message(), status.lastTransitionTime(), status.lastUpdateTime()))
                .containsExactly("c", "2030-01-01T00:00:00Z", "2030-01-01T00:00:02Z");
        assertThat(CsvPhaseHistory.after(status, List.of(CsvState.of(status)), START.plusSeconds(3)))
                .isEqualTo(status);
    }

    @Test
    void keepsTwentyAndTheLastSuccessAmongThem() {
        List<CsvState> states =
                new ArrayList<>(List.of(new CsvState(CsvPhase.Succeeded, CsvReason.InstallSucceeded, "good")));
        IntStream.range(0, 30)
                .forEach(i -> states.add(CsvState.pending(
                        i % 2 == 0 ? CsvReason.NeedsReinstall : CsvReason.RequirementsNotMet, "try " + i)));

        assertThat(CsvPhaseHistory.after(EMPTY, states, START).conditions())
                .extracting(CsvStatus.Transition::message)
                .hasSize(20)
                .startsWith("good", "try 11")
                .endsWith("try 29");
    }
}
