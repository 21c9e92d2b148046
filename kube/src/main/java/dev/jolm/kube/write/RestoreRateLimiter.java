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

    private record Tally(Instant since, int restores) {}

    private final Map<String, Tally> tallies = new HashMap<>();
    private final Clock clock;

    RestoreRateLimiter(Clock clock) {
        this.clock = clock;
    }

    /** Counts a restore of an object. Over the limit, it throws the same exception as API server throttling. */
    synchronized void restoring(Resource live) {
        Instant now = clock.instant();
        tallies.values().removeIf(tally -> tally.since.plus(PERIOD).isBefore(now));
        Tally tally = tallies.merge(
                live.uid(), new Tally(now, 1), (earlier, next) -> new Tally(earlier.since, earlier.restores + 1));
        if (tally.restores > RESTORES_PER_PERIOD) {
            throw ApiException.throttled(live.describe()
                    + " keeps being changed by another client, so it is restored at most " + RESTORES_PER_PERIOD
                    + " times a minute; find that client with \"kubectl get -o yaml --show-managed-fields\"");
        }
    }
}
