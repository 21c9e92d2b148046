package dev.jolm.registry.oci;

import java.time.Duration;

/**
 * Timeouts and retry delays for registry requests.
 *
 * @param silence the longest wait for the next byte of a response
 * @param transfer the timeout for a whole request
 * @param firstRetry the delay before the first retry, which then doubles
 * @param longestRetry a longer {@code Retry-After} fails the attempt, so that no thread blocks for long
 */
record RegistryTimeouts(
        Duration connect, Duration silence, Duration transfer, Duration firstRetry, Duration longestRetry) {
    static final RegistryTimeouts DEFAULT = new RegistryTimeouts(
            Duration.ofSeconds(10),
            Duration.ofSeconds(30),
            Duration.ofMinutes(20),
            Duration.ofMillis(250),
            Duration.ofSeconds(15));

    static final int ATTEMPTS = 4;
}
