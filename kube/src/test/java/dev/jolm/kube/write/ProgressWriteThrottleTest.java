package dev.jolm.kube.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressWriteThrottleTest {
    private static final Instant NOW = Instant.parse("2027-01-01T12:00:10Z");

    @Test
    void aWriteIsHeldForThreeSecondsAfterTheLast() {
        assertThat(ProgressWriteThrottle.heldUntil("2027-01-01T12:00:09Z", NOW)).contains(NOW.plusSeconds(2));
        assertThat(ProgressWriteThrottle.heldUntil("2027-01-01T12:00:07Z", NOW)).isEmpty();
    }

    @Test
    void aMissingOrFutureTimestampHoldsNothing() {
        assertThat(ProgressWriteThrottle.heldUntil("", NOW)).isEmpty();
        assertThat(ProgressWriteThrottle.heldUntil("2027-01-01T13:00:00Z", NOW)).isEmpty();
    }
}
