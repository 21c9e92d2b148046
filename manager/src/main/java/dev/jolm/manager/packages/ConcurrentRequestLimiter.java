package dev.jolm.manager.packages;

import dev.jolm.net.http.HttpStatusException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Limits concurrent requests. One namespace may use half of them, because its slow registry or webhook can make each
 * take long.
 */
final class ConcurrentRequestLimiter {
    /** Each waiting request holds a server thread. */
    private static final int MAX_WAITING_PER_NAMESPACE = 12;

    private final int limit;
    private final Duration queueTimeout;

    // The namespace of each request. Both guarded by this.
    private final List<String> running = new ArrayList<>();
    private final List<String> waiting = new ArrayList<>();

    ConcurrentRequestLimiter(int limit, Duration queueTimeout) {
        this.limit = limit;
        this.queueTimeout = queueTimeout;
    }

    /** Waits for a turn, and throws a 429 if none comes in time. */
    synchronized void acquire(String namespace) throws InterruptedException {
        long deadline = System.nanoTime() + queueTimeout.toNanos();
        boolean mayWait = Collections.frequency(waiting, namespace) < MAX_WAITING_PER_NAMESPACE;
        waiting.add(namespace);
        try {
            while (running.size() >= limit || Collections.frequency(running, namespace) >= limit / 2) {
                long left = deadline - System.nanoTime();
                if (!mayWait || left <= 0) {
                    throw new HttpStatusException(429, "the package API is busy; try again");
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            running.add(namespace);
        } finally {
            waiting.remove(namespace);
        }
    }

    synchronized void release(String namespace) {
        running.remove(namespace);
        notifyAll();
    }
}
