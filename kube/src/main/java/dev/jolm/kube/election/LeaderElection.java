package dev.jolm.kube.election;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs fabric8's leader election until closed. A leader that cannot renew becomes a standby and competes again. The
 * elector's callbacks are late when a request hangs, so a {@link LeaderWriteFence} decides whether this replica is the
 * leader.
 */
public final class LeaderElection implements Leadership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(5);

    private record RunningElector(LeaderElector elector, CompletableFuture<?> ended) {}

    private final LeaderCandidate candidate;
    private final LeaderWriteFence fence;
    private final LeaseLock lock;

    // One thread renews, one may wait for the caches, and one detects a renewal that hangs.
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(3, DaemonThreads.named("election"));

    private @Nullable RunningElector running;

    /** {@code kube} must not be behind the write fence. */
    public LeaderElection(KubeClient kube, ObjectKey lease, LeaderCandidate candidate) {
        this.candidate = candidate;
        this.fence = new LeaderWriteFence(candidate.renewDeadline(), System::nanoTime);
        this.lock = new LeaseLock(
                kube.withTotalTimeout(candidate.requestTimeout()), lease, candidate.identity(), new LeaseObserver());
    }

    /**
     * @param caughtUp whether the caches include the previous leader's writes; the winner starts leading once they do
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void start(BooleanSupplier caughtUp) {
        long tick = candidate.retryPeriod().toMillis() / 8;
        threads.scheduleWithFixedDelay(() -> fence.openIf(caughtUp), 0, tick, TimeUnit.MILLISECONDS);
        threads.scheduleWithFixedDelay(fence::closeIfExpired, 0, tick, TimeUnit.MILLISECONDS);
        compete();
    }

    @Override
    public boolean isLeading() {
        return fence.isLeading();
    }

    @Override
    public void onChange(Runnable listener) {
        fence.onChange(listener);
    }

    /** An elector stops when it loses the Lease and cannot be reused. It passes its client only to the lock. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void compete() {
        if (!threads.isShutdown()) {
            var elector = new LeaderElector(null, new Timing(), threads);
            running = new RunningElector(elector, elector.start());
            running.ended.whenCompleteAsync((lost, failure) -> compete(), threads);
        }
    }

    /** Releases the Lease. Call it once the reconcilers have stopped. */
    @Override
    public synchronized void close() {
        threads.shutdown();
        fence.shutDown();
        if (running != null) {
            release(running);
        }
        threads.shutdownNow();
    }

    /** On another thread, since the elector first waits for any request that is in flight. */
    private void release(RunningElector last) {
        Runnable release = () -> {
            last.ended.cancel(true);
            if (lock.isOurs()) {
                last.elector.release();
            }
        };
        try {
            CompletableFuture.runAsync(
                            release,
                            task -> DaemonThreads.named("release")
                                    .newThread(task)
                                    .start())
                    .get(RELEASE_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn(
                    "Could not release the Lease; it expires in {} s",
                    candidate.leaseDuration().toSeconds());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Timing extends LeaderElectionConfig {
        Timing() {
            super(
                    lock,
                    candidate.leaseDuration(),
                    candidate.renewDeadline(),
                    candidate.retryPeriod(),
                    new LeaderCallbacks(() -> {}, () -> {}, leader -> {}),
                    false,
                    lock.describe());
        }

        /** The elector's jitter makes a standby wait 1.6 periods on average, which would delay every failover. */
        @Override
        public Duration getRetryPeriod() {
            return fence.holdsLease()
                    ? candidate.retryPeriod()
                    : candidate.retryPeriod().multipliedBy(10).dividedBy(16);
        }
    }

    private final class LeaseObserver implements LeaseLock.Observer {
        private String lastMessage = "";

        @Override
        public void renewed(long requestedAtNanos) {
            fence.renewed(requestedAtNanos);
            logOnce("Holding the Lease as " + candidate.identity() + "; leading once the caches are current");
        }

        @Override
        public void heldBy(String other) {
            fence.lost();
            logOnce("Standing by; the leader is " + other);
        }

        @Override
        public void failed(Throwable failure) {
            if (!threads.isShutdown()) {
                logOnce("Cannot acquire or renew the Lease, retrying: " + failure.getMessage());
            }
        }

        private void logOnce(String message) {
            if (!message.equals(lastMessage)) {
                lastMessage = message;
                LOG.info(message);
            }
        }
    }
}
