package dev.jolm.registry;

import dev.jolm.api.InterruptChecks;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Enforces a {@link MinimumTransferRate} on one transfer, whose thread does all its waiting through {@link #await}. Only that
 * waiting counts, so a slow reader is not blamed on the server.
 */
public final class TransferRateEnforcer {
    private static final int CHECKS_PER_WINDOW = 10;

    /** A blocking call with a timeout, such as {@code Future.get}. */
    public interface TimedWait<T, E extends Exception> {
        T get(long timeout, TimeUnit unit) throws InterruptedException, TimeoutException, E;
    }

    private final MinimumTransferRate rate;
    private final AtomicLong moved = new AtomicLong();
    private long waitedNanos;

    public TransferRateEnforcer(MinimumTransferRate rate) {
        this.rate = rate;
    }

    Duration window() {
        return rate.window();
    }

    /** Records progress. May be called from any thread. */
    public void add(long bytes) {
        moved.addAndGet(bytes);
    }

    /** @throws java.util.concurrent.CancellationException if the thread is interrupted */
    public <T, E extends Exception> T await(TimedWait<T, E> wait) throws SlowTransferException, E {
        long window = rate.window().toNanos();
        while (true) {
            InterruptChecks.check();
            if (moved.get() >= rate.bytes()) {
                moved.set(0);
                waitedNanos = 0;
            } else if (waitedNanos >= window) {
                throw new SlowTransferException(rate);
            }
            long timeout = Math.min(window - waitedNanos, window / CHECKS_PER_WINDOW);
            long start = System.nanoTime();
            try {
                return wait.get(timeout, TimeUnit.NANOSECONDS);
            } catch (TimeoutException notYet) {
                // The next iteration checks whether enough has arrived in the meantime.
            } catch (InterruptedException e) {
                throw InterruptChecks.cancellation(e);
            } finally {
                // Time beyond the timeout is a pause of this process.
                waitedNanos += Math.min(System.nanoTime() - start, timeout);
            }
        }
    }
}
