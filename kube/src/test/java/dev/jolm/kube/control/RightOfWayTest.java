package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.model.Threads;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RightOfWayTest {
    private final RightOfWay rightOfWay = new RightOfWay();

    @Test
    void workGoesOnAtTheNextLull() {
        rightOfWay.noteInstallStep();

        await().until(giveWay(Duration.ofDays(1))::isDone);
    }

    @Test
    void workWaitsForInstallsThatNeverPauseButNotForEver() {
        rightOfWay.noteInstallStep();
        long began = System.nanoTime();
        FutureTask<?> work = giveWay(Duration.ofMillis(100));

        await().pollInterval(Duration.ofMillis(5)).until(() -> {
            rightOfWay.noteInstallStep();
            return work.isDone();
        });

        assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
    }

    private FutureTask<?> giveWay(Duration atMost) {
        var work = new FutureTask<>(() -> {
            rightOfWay.giveWay(atMost);
            return true;
        });
        Threads.named("test").newThread(work).start();
        return work;
    }
}
