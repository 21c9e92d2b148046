package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.election.Leadership;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class WorkQueueTest {
    private static final ObjectKey KEY = ObjectKey.cluster("a");

    private final ReconcileDelayTracker delays = new ReconcileDelayTracker();
    private final List<String> runs = new CopyOnWriteArrayList<>();

    @Test
    void aKeyRunsOnceHoweverOftenItIsAddedAndAgainIfAddedWhileItRuns() {
        var finish = new Semaphore(0);
        try (WorkQueue queue = queue(() -> {
            finish.acquireUninterruptibly();
            return Requeue.ON_CHANGE;
        })) {
            List.of("first", "second").forEach(cause -> queue.add(KEY, cause));
            queue.start(Leadership.SOLE);
            await().until(() -> runs.size() == 1);

            List.of("third", "fourth").forEach(cause -> queue.add(KEY, cause));
            finish.release(10);

            await().until(queue::isIdle);
            assertThat(runs).containsExactly("first", "third");
        }
    }

    @Test
    void aFailureIsRetriedAndATimerIsKept() {
        try (WorkQueue queue = queue(() -> switch (runs.size()) {
            case 1 -> throw ApiException.conflict("overtaken");
            case 2 -> Requeue.after(Duration.ofMillis(1));
            default -> Requeue.ON_CHANGE;
        })) {
            queue.start(Leadership.SOLE);
            queue.add(KEY, "change");

            await().untilAsserted(() -> assertThat(runs).containsExactly("change", "retry", "timer"));
        }
    }

    @Test
    void aConflictIsReportedOnlyWhileItLasts() {
        var conflicting = new AtomicBoolean(true);
        List<Optional<Problem>> seenByRuns = new CopyOnWriteArrayList<>();
        try (WorkQueue queue = queue(() -> {
            seenByRuns.add(delays.of(KEY, List.of("test")));
            if (conflicting.get()) {
                throw ApiException.conflict("overtaken");
            }
            return Requeue.ON_CHANGE;
        })) {
            queue.start(Leadership.SOLE);
            queue.add(KEY, "change");

            await().untilAsserted(() -> assertThat(delays.of(KEY, List.of("test")))
                    .contains(new Problem("Retrying", "it keeps failing: overtaken")));
            assertThat(seenByRuns.get(1)).isEmpty();

            conflicting.set(false);
            queue.add(KEY, "change");
            await().until(() -> delays.of(KEY, List.of("test")).isEmpty());
        }
    }

    @Test
    void aSlowReconcileThatFailsStaysDelayed() {
        List<Optional<Problem>> seenByRuns = new CopyOnWriteArrayList<>();
        try (WorkQueue queue = queue(() -> {
            seenByRuns.add(delays.of(KEY, List.of("test")));
            if (runs.size() > 1) {
                return Requeue.ON_CHANGE;
            }
            await().until(() -> delays.of(KEY, List.of("test")).isPresent());
            throw ApiException.conflict("overtaken");
        })) {
            queue.start(Leadership.SOLE);
            queue.add(KEY, "change");

            await().until(() -> seenByRuns.size() == 2);
            assertThat(seenByRuns.get(1)).isPresent();
            await().until(() -> delays.of(KEY, List.of("test")).isEmpty());
        }
    }

    @Test
    void waitingForBackgroundWorkDoesNotHideALastingFailure() {
        try (WorkQueue queue = queue(() -> {
            if (runs.size() % 2 == 0) {
                throw ApiException.conflict("overtaken");
            }
            return Requeue.PENDING;
        })) {
            queue.start(Leadership.SOLE);

            await().until(() -> {
                queue.add(KEY, "change");
                return delays.of(KEY, List.of("test")).isPresent();
            });
        }
    }

    private WorkQueue queue(Supplier<Requeue> work) {
        return new WorkQueue(
                new Reconciler() {
                    @Override
                    public String name() {
                        return "test";
                    }

                    @Override
                    public void watch(ReconcileTriggers triggers) {}

                    @Override
                    public FairExecutor.Limits limits() {
                        return new FairExecutor.Limits(
                                1, 1, tenant -> false, Duration.ofMillis(150), Duration.ofHours(1));
                    }

                    @Override
                    public Requeue reconcile(ObjectKey key) {
                        runs.add(MDC.get("trigger"));
                        return work.get();
                    }
                },
                (name, took, failed) -> {},
                delays,
                new QueuePriority());
    }
}
