package dev.jolm.registry;

import java.net.http.HttpTimeoutException;

/** A transfer fell below its {@link MinimumTransferRate}. */
public final class SlowTransferException extends HttpTimeoutException {
    private static final long serialVersionUID = 1L;

    SlowTransferException(MinimumTransferRate rate) {
        super("it sent less than " + (rate.bytes() >> 10) + " KiB in "
                + rate.window().toSeconds() + " s");
    }
}
