package dev.jolm.api;

import java.time.Duration;

/** Exponential backoff: each delay is twice the one before, from {@code initial} up to {@code max}. */
public record Backoff(Duration initial, Duration max) {
    private static final int MAX_DOUBLINGS = 30;

    public static Backoff fixed(Duration delay) {
        return new Backoff(delay, delay);
    }

    public static Backoff unbounded(Duration initial) {
        return new Backoff(initial, Duration.ofNanos(Long.MAX_VALUE));
    }

    /** The delay after this many consecutive failures, counted from 1. */
    public Duration delay(int failures) {
        return clamp(initial.multipliedBy(1L << Math.max(0, Math.min(failures - 1, MAX_DOUBLINGS))));
    }

    /** The next delay for callers that track elapsed time instead of attempts. Each delay doubles the total. */
    public Duration delayAfter(Duration waited) {
        return clamp(waited);
    }

    private Duration clamp(Duration delay) {
        if (delay.compareTo(max) > 0) {
            return max;
        }
        return delay.compareTo(initial) < 0 ? initial : delay;
    }
}
