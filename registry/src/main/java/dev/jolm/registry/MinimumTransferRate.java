package dev.jolm.registry;

import java.time.Duration;

/** The slowest transfer that is tolerated: within each {@code window}, it must move {@code bytes} more or end. */
public record MinimumTransferRate(long bytes, Duration window) {
    /** 4 KiB/s. */
    public static final MinimumTransferRate DEFAULT = new MinimumTransferRate(120 << 10, Duration.ofSeconds(30));

    /** The same rate, averaged over a window that is this many times longer. */
    public MinimumTransferRate times(int factor) {
        return new MinimumTransferRate(bytes * factor, window.multipliedBy(factor));
    }

    /** The longest that a transfer of this size can take. */
    public Duration timeFor(long size) {
        return window.multipliedBy(size / bytes + 1);
    }
}
