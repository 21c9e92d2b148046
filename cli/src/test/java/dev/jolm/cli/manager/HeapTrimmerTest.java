package dev.jolm.cli.manager;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.cli.manager.HeapTrimmer.Reading;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapTrimmerTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "an idle manager,            60, 10, 60,  10, false",
        "a small piece of work,      60, 12, 60,  12, false",
        "work that goes on,          90, 30, 90,  31, false",
        "work between collections,   80, 30, 90,  30, false",
        "the end of a spell of work, 90, 30, 90,  30, true",
        "a heap that keeps growing, 190, 30, 200, 35, true"
    })
    void afterATrimTo50MibAtTheTenthCollection(
            String moment, long mibBefore, long collectionsBefore, long mib, long collections, boolean due) {
        assertThat(HeapTrimmer.isDue(
                        new Reading(50 << 20, 10),
                        new Reading(mibBefore << 20, collectionsBefore),
                        new Reading(mib << 20, collections)))
                .as(moment)
                .isEqualTo(due);
    }
}
