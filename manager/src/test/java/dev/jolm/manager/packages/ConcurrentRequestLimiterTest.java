package dev.jolm.manager.packages;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConcurrentRequestLimiterTest {
    @Test
    void aNamespaceLeavesHalfOfTheRequestsToOthers() throws InterruptedException {
        var limiter = new ConcurrentRequestLimiter(4, Duration.ofMillis(1));
        limiter.acquire("a");
        limiter.acquire("a");
        assertThatThrownBy(() -> limiter.acquire("a")).hasMessageContaining("busy");

        for (String namespace : List.of("b", "c")) {
            limiter.acquire(namespace);
        }
        assertThatThrownBy(() -> limiter.acquire("d")).hasMessageContaining("busy");

        limiter.release("a");
        limiter.acquire("d");
    }
}
