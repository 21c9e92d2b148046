package dev.jolm.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PollerTest {
    private static final Duration LONG = Duration.ofDays(999_999);
    private static final Duration SHORT = Duration.ofMillis(1);

    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void pollsUntilTheConditionHolds() {
        assertThat(new Poller(LONG, SHORT).poll(calls::incrementAndGet, count -> count == 3))
                .isEqualTo(3);
    }

    @Test
    void waitsShareOneTimeoutAndStillProbeOnceAfterIt() {
        var poller = new Poller(SHORT, SHORT);

        assertThatThrownBy(() -> poller.awaitEmpty(() -> Optional.of("a pod"), pending -> pending + " is left"))
                .isInstanceOf(TimeoutException.class)
                .hasMessage("a pod is left");
        assertThat(poller.poll(calls::incrementAndGet, count -> false)).isEqualTo(1);
    }

    @Test
    void anInterruptEndsTheWait() {
        var poller = new Poller(LONG, Duration.ofHours(1));
        Thread.currentThread().interrupt();

        assertThat(poller.poll(calls::incrementAndGet, count -> false)).isEqualTo(1);
        assertThatThrownBy(() -> poller.awaitEmpty(() -> Optional.of("a pod"), pending -> pending))
                .isInstanceOf(InterruptedException.class);
    }
}
