package dev.jolm.kube.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.kube.control.QueuePriority.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueuePriorityTest {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofMillis(60);

    private final Semaphore finish = new Semaphore(0);
    private final List<FairExecutor> executors = new ArrayList<>();
    private QueuePriority priority = new QueuePriority(NEVER);

    @AfterEach
    void close() {
        finish.release(100);
        executors.forEach(FairExecutor::close);
    }

    @Test
    void aQueueWaitsWhileThreeTenantsHaveWorkOfHigherPriority() {
        start(Level.HIGH, NEVER, "a", "b", "c");

        FairExecutor low = start(Level.LOW, SOON, "d");

        assertThat(low.backlog("d")).isOne();
        finish.release(100);
        await().until(low::isIdle);
    }

    @Test
    void oneTenantDefersNoOtherHoweverMuchItRuns() {
        start(Level.HIGH, NEVER, "a", "a", "a", "a");
        start(Level.HIGH, NEVER, "a");

        assertThat(start(Level.LOW, NEVER, "d").backlog("d")).isZero();
    }

    @Test
    void aTenantWithThreeInstallsDefersItsOwnWork() {
        start(Level.HIGH, NEVER, "a", "a", "a", "b", "b");

        FairExecutor medium = start(Level.MEDIUM, NEVER, "a", "b");

        assertThat(medium.backlog("a")).isOne();
        assertThat(medium.backlog("b")).isZero();
        finish.release(100);
        await().until(medium::isIdle);
    }

    @Test
    void workOfTheSameOrLowerPriorityDefersNothingAndExemptQueuesNeverWait() {
        start(Level.EXEMPT, NEVER, "a", "b", "c");
        start(Level.LOW, NEVER, "a", "b", "c");
        start(Level.MEDIUM, NEVER, "a", "b", "c");

        assertThat(start(Level.MEDIUM, NEVER, "d").backlog("d")).isZero();
        assertThat(start(Level.EXEMPT, NEVER, "d").backlog("d")).isZero();
    }

    @Test
    void bulkWorkWaitsForASingleTaskOfTheHighestPriorityOnly() {
        start(Level.MEDIUM, NEVER, "a");
        assertThat(start(Level.BULK, NEVER, "d").backlog("d")).isZero();
        start(Level.HIGH, NEVER, "a");

        FairExecutor bulk = start(Level.BULK, SOON, "d");

        assertThat(bulk.backlog("d")).isOne();
        finish.release(100);
        await().until(bulk::isIdle);
    }

    @Test
    void slowTasksDeferNothing() {
        start(Level.HIGH, SOON, "a", "b", "c");

        FairExecutor low = start(Level.LOW, SOON, "d");
        FairExecutor bulk = start(Level.BULK, SOON, "d");

        await().until(() -> low.backlog("d") == 0 && bulk.backlog("d") == 0);
    }

    @Test
    void aDeferralEndsEvenIfTheOtherQueuesStayBusy() {
        priority = new QueuePriority(Duration.ofMillis(200));
        start(Level.HIGH, NEVER, "a", "b", "c");

        FairExecutor low = start(Level.LOW, SOON, "d");

        await().until(() -> low.backlog("d") == 0);
    }

    /** Submits a task for each tenant, which runs until the test lets it finish. */
    private FairExecutor start(Level level, Duration slowAfter, String... tenants) {
        FairExecutor executor =
                priority.newExecutor("test", new FairExecutor.Limits(8, 4, tenant -> false, slowAfter, NEVER), level);
        executors.add(executor);
        for (String tenant : tenants) {
            executor.submit(tenant, "a task", finish::acquireUninterruptibly, delay -> {});
        }
        return executor;
    }
}
