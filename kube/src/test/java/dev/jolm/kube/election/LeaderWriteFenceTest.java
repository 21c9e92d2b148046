package dev.jolm.kube.election;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LeaderWriteFenceTest {
    private static final long DEADLINE = 10;

    private final AtomicLong now = new AtomicLong();
    private final LeaderWriteFence fence = new LeaderWriteFence(Duration.ofNanos(DEADLINE), now::get);

    @Test
    void opensOnlyWithTheLeaseAndCurrentCaches() {
        fence.openIf(() -> true);
        assertThat(fence.isLeading()).isFalse();

        fence.renewed(0);
        fence.openIf(() -> false);
        assertThat(fence.isLeading()).isFalse();

        fence.openIf(() -> true);
        assertThat(fence.isLeading()).isTrue();
    }

    @Test
    void theDeadlineCountsFromTheRequestAndNeedsNoTimer() {
        now.set(4);
        fence.renewed(0);
        fence.openIf(() -> true);

        now.set(DEADLINE - 1);
        assertThat(fence.isLeading()).isTrue();
        now.set(DEADLINE);
        assertThat(fence.isLeading()).isFalse();
    }

    @Test
    void aRenewalAfterTheDeadlineNeedsTheCachesCheckedAgain() {
        fence.renewed(0);
        fence.openIf(() -> true);

        fence.renewed(now.addAndGet(DEADLINE));

        assertThat(fence.isLeading()).isFalse();
    }

    @Test
    void staysClosedAfterShutdown() {
        fence.renewed(0);
        fence.shutDown();
        fence.openIf(() -> true);

        assertThat(fence.isLeading()).isFalse();
    }
}
