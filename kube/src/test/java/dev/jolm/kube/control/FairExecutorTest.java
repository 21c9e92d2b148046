package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.kube.control.FairExecutor.Limits;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class FairExecutorTest {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofMillis(60);

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Semaphore finish = new Semaphore(0);

    @Test
    void tenantsTakeTurns() {
        try (var executor = executor(1, 1, NEVER, NEVER)) {
            List.of("a1", "a2", "a3", "b1", "b2", "c1").forEach(name -> submit(executor, name));

            finish.release(6);

            await().until(executor::isIdle);
            assertThat(events).containsExactly("a1", "b1", "c1", "a2", "b2", "a3");
        }
    }

    @Test
    void oneTenantCannotTakeAllWorkersAndThePrivilegedOneNeverWaits() {
        try (var executor = executor(3, 2, NEVER, NEVER)) {
            List.of("a1", "a2", "a3", "b1", "c1", "g1").forEach(name -> submit(executor, name));

            await().untilAsserted(() -> assertThat(events).containsOnly("a1", "a2", "b1", "g1"));
            assertThat(List.of(executor.backlog("a"), executor.backlog("c"))).containsExactly(1, 1);
        }
    }

    @Test
    void slowTasksCountOnlyAgainstTheirOwnTenantsAndAreReported() {
        try (var executor = executor(1, 1, SOON, NEVER)) {
            List.of("a1", "a2", "b1", "c1").forEach(name -> submit(executor, name));

            await().untilAsserted(
                            () -> assertThat(events).contains("a1", "b1", "c1", "a1 Slow", "a2 Queued", "c1 Slow"));
            assertThat(events).doesNotContain("a2");
        }
    }

    @Test
    void cancellingDropsAQueuedTaskAndInterruptsOnlyTheRunningOne() {
        try (var executor = executor(1, 1, NEVER, NEVER)) {
            FairExecutor.Task running = submit(executor, "a1");
            submit(executor, "a2").cancel();
            submit(executor, "a3");
            await().until(() -> events.contains("a1"));

            running.cancel();
            await().until(() -> events.contains("a3"));
            running.cancel();
            finish.release();

            await().until(executor::isIdle);
            assertThat(events).containsExactly("a1", "a1 interrupted", "a3");
        }
    }

    @Test
    void onlyATaskThatMakesNoProgressAndIgnoresAnInterruptIsStuck() {
        var waits = new AtomicInteger();
        try (var executor = executor(4, 1, SOON, Duration.ofMillis(500))) {
            executor.submit(
                    "busy",
                    "busy",
                    () -> {
                        try {
                            while (!finish.tryAcquire(5, TimeUnit.MILLISECONDS)) {
                                waits.incrementAndGet();
                            }
                        } catch (InterruptedException e) {
                            events.add("busy interrupted");
                        }
                    },
                    delay -> {});
            submit(executor, "a1");
            executor.submit("b", "deadlocked", finish::acquireUninterruptibly, delay -> {});

            await().untilAsserted(() -> assertThat(executor.stuckTask()).contains("deadlocked"));
            assertThat(events).contains("a1 interrupted").doesNotContain("busy interrupted");
            assertThat(waits).hasPositiveValue();

            finish.release(2);
            await().until(() -> executor.stuckTask().isEmpty());
        }
    }

    private static FairExecutor executor(int workers, int perTenant, Duration slow, Duration stuck) {
        return new FairExecutor("test", new Limits(workers, perTenant, "g"::equals, slow, stuck));
    }

    /** The first letter of the name is the tenant. */
    private FairExecutor.Task submit(FairExecutor executor, String name) {
        Runnable work = () -> {
            events.add(name);
            try {
                finish.acquire();
            } catch (InterruptedException e) {
                events.add(name + " interrupted");
                Thread.currentThread().interrupt();
            }
        };
        return executor.submit(name.substring(0, 1), name, work, delay -> events.add(name + " " + delay));
    }
}
