package dev.jolm.registry.oci;

import java.time.Duration;

/**
 * How long a registry is waited for.
 *
 * @param silence the longest wait for the next byte of an answer
 * @param transfer the longest time for one request as a whole
 * @param firstRetry the pause before the first retry, which then doubles
 * @param longestRetry a {@code Retry-After} beyond this ends the attempt, so that no thread waits for long
 */
record Patience(Duration connect, Duration silence, Duration transfer, Duration firstRetry, Duration longestRetry) {
    static final Patience DEFAULT = new Patience(
            Duration.ofSeconds(10),
            Duration.ofSeconds(30),
            Duration.ofMinutes(20),
            Duration.ofMillis(250),
            Duration.ofSeconds(15));

    static final int ATTEMPTS = 4;
}
