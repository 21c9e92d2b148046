package dev.jolm.kube.election;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Competes for the Lease until it is closed. A leader that cannot renew stands by, and competes on. */
public final class Election implements Leadership, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);
    private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(5);

    private final Candidate candidate;
    private final Lease lease;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    // One renews, one may wait for the caches, and one notices when a renewal hangs.
    private final ScheduledExecutorService timers = Executors.newScheduledThreadPool(3, Threads.named("election"));

    private volatile long mandateEndsNanos = System.nanoTime();
    private volatile long mandateBeganNanos;
    private volatile boolean inOffice;
    private String lastNews = "";

    /** {@code kube} must be free to write. */
    public Election(Kube kube, Key lease, Candidate candidate) {
        this.candidate = candidate;
        this.lease = new Lease(kube, lease, candidate);
    }

    /** @param caughtUp whether the caches show what the last leader wrote; the winner leads once they do */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void start(BooleanSupplier caughtUp) {
        long interval = candidate.interval().toMillis();
        timers.scheduleWithFixedDelay(this::claim, 0, interval, TimeUnit.MILLISECONDS);
        timers.scheduleWithFixedDelay(() -> takeOffice(caughtUp), 0, interval / 8, TimeUnit.MILLISECONDS);
        timers.scheduleWithFixedDelay(this::leaveOfficeIfDue, 0, interval / 8, TimeUnit.MILLISECONDS);
    }

    /** Goes by the time, so that a process that was frozen does not write when it wakes. */
    @Override
    public boolean isLeading() {
        return inOffice && hasMandate();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    private boolean hasMandate() {
        return mandateEndsNanos - System.nanoTime() > 0;
    }

    private void claim() {
        long asked = System.nanoTime();
        try {
            String holder = lease.claim();
            boolean ours = holder.equals(candidate.identity());
            setMandate(ours ? asked + candidate.mandate().toNanos() : asked);
            tell(
                    ours
                            ? "Holding the Lease as " + holder + "; leading once the caches are current"
                            : "Standing by; the leader is " + holder);
        } catch (RuntimeException | Error e) {
            if (!timers.isShutdown() && !(e instanceof ApiException refusal && refusal.isConflict())) {
                tell("Cannot claim the Lease, trying again: " + e.getMessage());
            }
        }
    }

    /** A mandate that ran out is not prolonged: another may have led since. */
    private synchronized void setMandate(long endsNanos) {
        if (!hasMandate()) {
            leaveOfficeIfDue();
            mandateBeganNanos = System.nanoTime();
        }
        mandateEndsNanos = endsNanos;
    }

    private void takeOffice(BooleanSupplier caughtUp) {
        try {
            long began = mandateBeganNanos;
            if (!inOffice && hasMandate() && caughtUp.getAsBoolean()) {
                leadIfStillIn(began);
            }
        } catch (RuntimeException | Error e) {
            LOG.debug("Cannot tell whether the caches are current: {}", e.getMessage());
        }
    }

    /** A check of the caches that outlasted its mandate says nothing of what another has written since. */
    private synchronized void leadIfStillIn(long mandateBegan) {
        if (mandateBegan == mandateBeganNanos && hasMandate()) {
            change(true);
        }
    }

    private synchronized void leaveOfficeIfDue() {
        if (inOffice && !hasMandate()) {
            LOG.warn("Lost the lead; writing nothing until it is won again");
            change(false);
        }
    }

    private synchronized void change(boolean leading) {
        inOffice = leading && !timers.isShutdown();
        if (inOffice) {
            LOG.info("Leading");
        }
        listeners.forEach(Runnable::run);
    }

    private void tell(String news) {
        if (!news.equals(lastNews)) {
            lastNews = news;
            LOG.info(news);
        }
    }

    /** Call it once the reconcilers have stopped. */
    @Override
    public void close() {
        timers.shutdown();
        change(false);
        try {
            CompletableFuture.runAsync(
                            lease::release,
                            task -> Threads.named("release").newThread(task).start())
                    .get(RELEASE_PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn(
                    "Could not release the Lease; it expires in {} s",
                    candidate.term().toSeconds());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        timers.shutdownNow();
    }
}
