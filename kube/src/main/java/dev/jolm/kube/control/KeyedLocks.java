package dev.jolm.kube.control;

import dev.jolm.kube.ApiException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** One reentrant lock per key. With striped locks, a request that hangs for one tenant could block another. */
public final class KeyedLocks<K> {
    private record Held(ReentrantLock lock, int users) {}

    private final Map<K, Held> locks = new ConcurrentHashMap<>();

    public <T> T with(K key, Supplier<T> action) {
        ReentrantLock lock = locks.merge(
                        key, new Held(new ReentrantLock(), 1), (held, unused) -> new Held(held.lock, held.users + 1))
                .lock;
        try {
            lock.lockInterruptibly();
            try {
                return action.get();
            } finally {
                lock.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ApiException.conflict("interrupted while waiting for other work on " + key);
        } finally {
            locks.computeIfPresent(key, (unused, held) -> held.users == 1 ? null : new Held(lock, held.users - 1));
        }
    }

    public void run(K key, Runnable action) {
        with(key, () -> {
            action.run();
            return true;
        });
    }
}
