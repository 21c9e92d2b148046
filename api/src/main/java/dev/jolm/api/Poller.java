package dev.jolm.api;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Polls until a condition holds. The timeout starts when the poller is created, and all its waits share it. */
public final class Poller {
    private final long startNanos = System.nanoTime();
    private final Duration timeout;
    private final Backoff interval;

    public Poller(Duration timeout, Duration interval) {
        this(timeout, Backoff.fixed(interval));
    }

    public Poller(Duration timeout, Backoff interval) {
        this.timeout = timeout;
        this.interval = interval;
    }

    /**
     * Calls the probe at least once and returns its last result. The result does not satisfy {@code done} if the
     * timeout expired or the thread was interrupted. The interrupt flag is preserved.
     */
    public <T> T poll(Supplier<T> probe, Predicate<? super T> done) {
        for (int attempt = 1; ; attempt++) {
            T result = probe.get();
            if (done.test(result)
                    || Duration.ofNanos(System.nanoTime() - startNanos).compareTo(timeout) > 0) {
                return result;
            }
            try {
                TimeUnit.NANOSECONDS.sleep(interval.delay(attempt).toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return result;
            }
        }
    }

    /** Waits until nothing is pending. On timeout, the exception's message describes the last pending value. */
    public <T> void awaitEmpty(Supplier<Optional<T>> pending, Function<T, String> timeoutMessage)
            throws InterruptedException, TimeoutException {
        Optional<T> last = poll(pending, Optional::isEmpty);
        if (last.isPresent()) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw new TimeoutException(timeoutMessage.apply(last.get()));
        }
    }
}
