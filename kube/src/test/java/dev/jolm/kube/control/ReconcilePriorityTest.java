package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ReconcilePriorityTest {
    private final ReconcilePriority reconcilePriority = new ReconcilePriority();

    @Test
    void workGoesOnAtTheNextLull() {
        reconcilePriority.recordInstallStep();

        await().until(yieldToInstalls(Duration.ofDays(1))::isDone);
    }

    @Test
    void workWaitsForInstallsThatNeverPauseButNotForEver() {
        reconcilePriority.recordInstallStep();
        long began = System.nanoTime();
        FutureTask<?> work = yieldToInstalls(Duration.ofMillis(100));

        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            reconcilePriority.recordInstallStep();
            return work.isDone();
        });

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
    }

    private FutureTask<?> yieldToInstalls(Duration atMost) {
        var work = new FutureTask<>(() -> {
            reconcilePriority.yieldToInstalls(atMost);
            return true;
        });
        DaemonThreads.named("test").newThread(work).start();
        return work;
    }
}
