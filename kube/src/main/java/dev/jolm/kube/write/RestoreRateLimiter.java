package dev.jolm.kube.write;

import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Prevents a hot loop when another controller keeps changing the same object. */
final class RestoreRateLimiter {
    private static final int RESTORES_PER_PERIOD = 10;
    private static final Duration PERIOD = Duration.ofMinutes(1);

    private record Window(Instant since, int restores) {}

    private final Map<String, Window> windows = new HashMap<>();
    private final Clock clock;

    RestoreRateLimiter(Clock clock) {
        this.clock = clock;
    }

    /** Counts a restore of an object. Over the limit, it throws the same exception as API server throttling. */
    synchronized void recordRestore(Resource live) {
        Instant now = clock.instant();
        windows.values().removeIf(window -> window.since.plus(PERIOD).isBefore(now));
        Window window = windows.merge(
                live.uid(), new Window(now, 1), (earlier, next) -> new Window(earlier.since, earlier.restores + 1));
        if (window.restores > RESTORES_PER_PERIOD) {
            throw ApiException.throttled(live.describe()
                    + " keeps being changed by another client, so it is restored at most " + RESTORES_PER_PERIOD
                    + " times a minute; find that client with \"kubectl get -o yaml --show-managed-fields\"");
        }
    }
}
