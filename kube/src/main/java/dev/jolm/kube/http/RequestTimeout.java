package dev.jolm.kube.http;

import java.time.Duration;

/** @param isTotal whether it bounds the whole request, or only how long the server may be silent */
public record RequestTimeout(Duration duration, boolean isTotal) {
    /** What is left for a request that began at this {@link System#nanoTime}. */
    public RequestTimeout remainingSince(long startedNanos) {
        return isTotal ? new RequestTimeout(duration.minusNanos(System.nanoTime() - startedNanos), true) : this;
    }
}
