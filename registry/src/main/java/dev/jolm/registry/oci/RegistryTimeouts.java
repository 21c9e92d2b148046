package dev.jolm.registry.oci;

import dev.jolm.registry.MinimumTransferRate;
import java.time.Duration;

/**
 * Timeouts and retry delays for registry requests.
 *
 * @param firstRetry the delay before the first retry, which then doubles
 * @param longestRetry a longer {@code Retry-After} fails the attempt, so that no thread blocks for long
 */
record RegistryTimeouts(Duration connect, MinimumTransferRate rate, Duration firstRetry, Duration longestRetry) {
    static final RegistryTimeouts DEFAULT = new RegistryTimeouts(
            Duration.ofSeconds(10), MinimumTransferRate.DEFAULT, Duration.ofMillis(250), Duration.ofSeconds(15));

    static final int ATTEMPTS = 4;
}
