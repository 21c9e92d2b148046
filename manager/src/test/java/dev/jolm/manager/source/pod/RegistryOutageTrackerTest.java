package dev.jolm.manager.source.pod;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RegistryOutageTrackerTest {
    private final RegistryOutageTracker outages = new RegistryOutageTracker();

    @Test
    void aRegistryThatNeverAnsweredIsNotWaitedFor() {
        assertThat(isPassingAt(0)).isFalse();
    }

    @Test
    void oneThatDidIsWaitedForFiveMinutes() {
        outages.recordSuccess("a.example");

        assertThat(Stream.of(0, 2, 4, 6, 60).map(this::isPassingAt)).containsExactly(true, true, true, false, false);
    }

    @Test
    void outagesFarApartDoNotAddUp() {
        outages.recordSuccess("a.example");

        assertThat(Stream.of(0, 2, 60, 62).map(this::isPassingAt)).containsOnly(true);
    }

    private boolean isPassingAt(int minute) {
        return outages.isTransient("a.example", Instant.EPOCH.plus(Duration.ofMinutes(minute)));
    }
}
