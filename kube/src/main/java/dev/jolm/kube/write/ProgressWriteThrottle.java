package dev.jolm.kube.write;

import dev.jolm.api.KubeTimeFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Spaces out the status writes that change only a progress message, since most are outdated a moment later. */
public final class ProgressWriteThrottle {
    private static final Duration INTERVAL = Duration.ofSeconds(3);

    private ProgressWriteThrottle() {}

    /**
     * When the next such write is due, or empty if it is due now.
     *
     * @param since the status timestamp that the interval counts from. One from the future, as under clock skew, delays nothing.
     */
    public static Optional<Instant> heldUntil(String since, Instant now) {
        return KubeTimeFormat.parse(since).flatMap(last -> heldUntil(last, now));
    }

    /** As above, for a status that has no timestamp of its last write. */
    public static Optional<Instant> heldUntil(Instant since, Instant now) {
        return Optional.of(since)
                .filter(last -> !last.isAfter(now))
                .map(last -> last.plus(INTERVAL))
                .filter(now::isBefore);
    }
}
