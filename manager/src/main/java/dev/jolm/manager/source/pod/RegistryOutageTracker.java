package dev.jolm.manager.source.pod;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Distinguishes a transient registry outage from a registry that the manager cannot reach at all. */
final class RegistryOutageTracker {
    private static final Duration PASSING = Duration.ofMinutes(5);

    /** Failures are retried sooner than this, so a longer gap means that the registry had recovered. */
    private static final Duration GAP = Duration.ofMinutes(3);

    private final Set<String> recordSuccess = new HashSet<>();
    private final Map<String, Outage> outages = new HashMap<>();

    private record Outage(Instant began, Instant lastSeen) {}

    synchronized void recordSuccess(String registry) {
        recordSuccess.add(registry);
        outages.remove(registry);
    }

    /** Records that a registry is unreachable, and returns whether the outage is considered transient. */
    synchronized boolean isTransient(String registry, Instant now) {
        if (!recordSuccess.contains(registry)) {
            return false;
        }
        Outage last = outages.get(registry);
        Instant began = last == null || last.lastSeen.plus(GAP).isBefore(now) ? now : last.began;
        outages.put(registry, new Outage(began, now));
        if (now.isBefore(began.plus(PASSING))) {
            return true;
        }
        recordSuccess.remove(registry);
        return false;
    }
}
