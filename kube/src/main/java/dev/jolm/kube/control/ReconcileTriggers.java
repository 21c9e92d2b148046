package dev.jolm.kube.control;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.cache.ObjectCache;
import java.util.Collection;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** Turns changes into keys for one reconciler. The functions run on watch threads, so they must not make requests. */
public final class ReconcileTriggers {
    private final WorkQueue queue;

    ReconcileTriggers(WorkQueue queue) {
        this.queue = queue;
    }

    /** Reconciles the key of each object that is added, changed or deleted. */
    public <T extends Resource> void on(ObjectCache<T> cache) {
        on(cache, object -> List.of(object.key()));
    }

    /** Reconciles the keys that an object maps to, both before and after the change. */
    public <T extends Resource> void on(ObjectCache<T> cache, Function<? super T, Collection<ObjectKey>> concerned) {
        on(cache, (before, after) -> true, concerned);
    }

    /** As above, but an update counts only if {@code matters} says so. One from a list always counts: an etcd restore can undo the reconciler's own writes. */
    public <T extends Resource> void on(
            ObjectCache<T> cache,
            BiPredicate<? super T, ? super T> matters,
            Function<? super T, Collection<ObjectKey>> concerned) {
        cache.onChange((before, after) -> {
            if (before != null
                    && after != null
                    && before.uid().equals(after.uid())
                    && !cache.isListing()
                    && !matters.test(before, after)) {
                return;
            }
            if (after != null) {
                wakeAll(concerned.apply(after), after);
            }
            if (before != null) {
                wakeAll(concerned.apply(before), before);
            }
        });
    }

    private void wakeAll(Collection<ObjectKey> keys, Resource cause) {
        if (!keys.isEmpty()) {
            String described = cause.describe();
            keys.forEach(key -> wake(key, described));
        }
    }

    /** Enqueues a key for a cause outside the caches. The cause appears in logs. */
    public void wake(ObjectKey key, String cause) {
        queue.add(key, cause);
    }

    /** Interrupts the key's reconcile, if one is running. */
    public void interrupt(ObjectKey key) {
        queue.interrupt(key);
    }
}
