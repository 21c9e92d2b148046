package dev.jolm.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private final Backoff backoff = new Backoff(ofSeconds(2), ofSeconds(10));

    @Test
    void doublesUpToTheMaximum() {
        assertThat(Stream.of(0, 1, 2, 3, 4, 64, Integer.MAX_VALUE).map(backoff::delay))
                .map(Duration::toSeconds)
                .containsExactly(2L, 2L, 4L, 8L, 10L, 10L, 10L);
    }

    @Test
    void withoutACountItWaitsAsLongAgain() {
        assertThat(Stream.of(-5, 0, 7, 11).map(waited -> backoff.delayAfter(ofSeconds(waited))))
                .map(Duration::toSeconds)
                .containsExactly(2L, 2L, 7L, 10L);
    }
}
