package dev.jolm.client.setup;

import dev.jolm.api.Poller;
import dev.jolm.kube.ApiException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Waits for the steps of a setup or teardown under one timeout, and reports what it is waiting for. */
public final class SetupWaiter {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(300);

    private final Duration timeout;
    private final SetupProgressListener setupListener;
    private final Poller poller;

    public SetupWaiter(Duration timeout, SetupProgressListener setupListener) {
        this.timeout = timeout;
        this.setupListener = setupListener;
        this.poller = new Poller(timeout, POLL_INTERVAL);
    }

    /** Polls until the supplier returns no reason to wait. A transient API error counts as a reason. */
    public void until(String goal, Supplier<Optional<String>> waitReason)
            throws InterruptedException, TimeoutException {
        poller.awaitEmpty(
                () -> {
                    Optional<String> found = check(waitReason);
                    found.ifPresent(cause -> setupListener.waiting("Waiting for " + goal + ": " + cause));
                    return found;
                },
                cause -> "timed out waiting for " + goal + " after " + timeout.toSeconds() + " s: " + cause);
    }

    private static Optional<String> check(Supplier<Optional<String>> waitReason) {
        try {
            return waitReason.get();
        } catch (ApiException e) {
            if (!e.isTransient()) {
                throw e;
            }
            return Optional.of(e.getMessage());
        }
    }
}
