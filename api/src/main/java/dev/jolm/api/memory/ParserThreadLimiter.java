package dev.jolm.api.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Limits how many threads parse files for one namespace, so that others still get a processor. */
final class ParserThreadLimiter {
    /** In order of arrival. The first ones in each list are running. */
    private final Map<String, List<Thread>> threads = new HashMap<>();

    /** Waits up to {@code millis}. The thread keeps its place until it {@link #leave}s. */
    synchronized boolean enter(String namespace, int limit, long millis) throws InterruptedException {
        List<Thread> queue = threads.computeIfAbsent(namespace, unused -> new ArrayList<>());
        Thread current = Thread.currentThread();
        if (!queue.contains(current)) {
            queue.add(current);
        }
        return MonitorWaits.await(this, millis, () -> queue.indexOf(current) < limit);
    }

    synchronized void leave(String namespace) {
        threads.computeIfPresent(namespace, (unused, queue) -> {
            queue.remove(Thread.currentThread());
            return queue.isEmpty() ? null : queue;
        });
        notifyAll();
    }
}
