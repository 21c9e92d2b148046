package dev.jolm.api;

import java.util.concurrent.CancellationException;

/**
 * Ends long work when its thread is interrupted. The exception is a {@link CancellationException}, so that no caller
 * takes it for a fault of the input or of a server. The interrupt flag stays set.
 */
public final class InterruptChecks {
    private InterruptChecks() {}

    /** @throws CancellationException if this thread has been interrupted */
    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("interrupted");
        }
    }

    public static CancellationException cancellation(InterruptedException cause) {
        Thread.currentThread().interrupt();
        var cancellation = new CancellationException("interrupted");
        cancellation.initCause(cause);
        return cancellation;
    }
}
