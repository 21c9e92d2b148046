package dev.jolm.api.memory;

import static dev.jolm.api.memory.MemoryBudgetException.noRoom;
import static java.util.Comparator.comparingLong;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The memory for content that stays loaded. A namespace may use whatever is free. When nothing is, it takes memory from
 * the tenant that holds the most, up to its own max-min fair share. The global namespace takes from any tenant.
 * Nothing here waits.
 */
final class LoadedContentMemoryPool {
    /** A full collection stops every thread, so shortages may spend only a twentieth of the time on them. */
    private static final int COLLECTION_INTERVAL_FACTOR = 20;

    /** Memory that its owner releases, or gives up when it is evicted. */
    static final class Claim {
        private final String namespace;
        private final Runnable onEviction;
        private long bytes;
        private boolean ended;

        Claim(String namespace, Runnable onEviction) {
            this.namespace = namespace;
            this.onEviction = onEviction;
        }
    }

    /** The memory of an object that has no single owner. Only the garbage collector releases it. */
    private record Tracked(String namespace, long bytes) {}

    private final String globalNamespace;
    private final long capacity;
    private final long headroom;
    private final Runnable collectGarbage;
    private final Set<Claim> claims = new LinkedHashSet<>();
    private final Map<Reference<?>, Tracked> tracked = new HashMap<>();
    private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
    private final Map<String, Long> usedByNamespace = new HashMap<>();
    private final Map<String, Long> trackedByNamespace = new HashMap<>();
    private long nextCollection = System.nanoTime();

    /** @param headroom on top of the capacity, for temporary use, so that it evicts nothing from a full pool */
    LoadedContentMemoryPool(String globalNamespace, long capacity, long headroom, Runnable collectGarbage) {
        this.headroom = headroom;
        this.globalNamespace = globalNamespace;
        this.capacity = capacity;
        this.collectGarbage = collectGarbage;
    }

    /** @throws MemoryBudgetException if there is no room, or the claim was evicted or released */
    void resize(Claim claim, long total, boolean temporary) {
        List<Claim> evicted;
        long limit = temporary ? capacity + headroom : capacity;
        collectIfShort(claim.namespace, total - sizeOf(claim), limit, false);
        synchronized (this) {
            if (claim.ended) {
                throw noRoom(claim.namespace, total);
            }
            evicted = makeRoom(claim.namespace, total - claim.bytes, limit)
                    .orElseThrow(() -> noRoom(claim.namespace, total));
            add(usedByNamespace, claim.namespace, total - claim.bytes);
            claim.bytes = total;
            claims.add(claim);
        }
        evicted.forEach(victim -> victim.onEviction.run());
    }

    /** Counts {@code bytes} until {@code object} is garbage. */
    void track(String namespace, Object object, long bytes) {
        List<Claim> evicted;
        if (bytes > trackingLimit(namespace, 0)) {
            throw MemoryBudgetException.tooLargeToParse(trackingLimit(namespace, 0));
        }
        collectIfShort(namespace, bytes, capacity + headroom, true);
        synchronized (this) {
            if (!mayTrack(namespace, bytes)) {
                throw noRoom(namespace, bytes);
            }
            evicted = makeRoom(namespace, bytes, capacity + headroom).orElseThrow(() -> noRoom(namespace, bytes));
            tracked.put(new WeakReference<>(object, collected), new Tracked(namespace, bytes));
            add(usedByNamespace, namespace, bytes);
            add(trackedByNamespace, namespace, bytes);
        }
        evicted.forEach(victim -> victim.onEviction.run());
    }

    synchronized void release(Claim claim) {
        if (claims.remove(claim)) {
            add(usedByNamespace, claim.namespace, -claim.bytes);
        }
        claim.ended = true;
    }

    synchronized Map<String, Long> used() {
        forgetCollected();
        return Map.copyOf(usedByNamespace);
    }

    /** Without tracked objects, which stay until a collection that may never come. */
    synchronized Map<String, Long> claimed() {
        Map<String, Long> sizes = new HashMap<>();
        claims.forEach(claim -> add(sizes, claim.namespace, claim.bytes));
        return sizes;
    }

    long capacity() {
        return capacity + headroom;
    }

    private synchronized long sizeOf(Claim claim) {
        return claim.bytes;
    }

    private boolean mayTrack(String namespace, long bytes) {
        long own = trackedByNamespace.getOrDefault(namespace, 0L);
        long ofOtherTenants = sum(trackedByNamespace) - trackedByNamespace.getOrDefault(globalNamespace, 0L) - own;
        return own + bytes <= trackingLimit(namespace, ofOtherTenants);
    }

    /** Tracked objects cannot be evicted, so tenants get half the pool for them, and each leaves a quarter of the rest. */
    private long trackingLimit(String namespace, long ofOtherTenants) {
        return namespace.equals(globalNamespace) ? capacity() : (capacity() / 2 - ofOtherTenants) * 3 / 4;
    }

    /** Garbage must not cause an eviction or a refusal. */
    private void collectIfShort(String namespace, long more, long limit, boolean tracking) {
        synchronized (this) {
            forgetCollected();
            boolean fits =
                    more <= 0 || (sum(usedByNamespace) + more <= limit && (!tracking || mayTrack(namespace, more)));
            boolean mayHelp = sum(usedByNamespace) - sum(trackedByNamespace) + more <= limit
                    && !tracked.isEmpty()
                    && System.nanoTime() - nextCollection >= 0;
            if (fits || !mayHelp) {
                return;
            }
        }
        long began = System.nanoTime();
        collectGarbage.run();
        synchronized (this) {
            nextCollection = began + COLLECTION_INTERVAL_FACTOR * (System.nanoTime() - began);
            // The collector clears references at once, but queues them later.
            List.copyOf(tracked.keySet()).stream()
                    .filter(reference -> reference.refersTo(null))
                    .forEach(this::forget);
        }
    }

    private void forgetCollected() {
        for (Reference<?> reference = collected.poll(); reference != null; reference = collected.poll()) {
            forget(reference);
        }
    }

    private void forget(Reference<?> reference) {
        Tracked gone = tracked.remove(reference);
        if (gone != null) {
            add(usedByNamespace, gone.namespace, -gone.bytes);
            add(trackedByNamespace, gone.namespace, -gone.bytes);
        }
    }

    /** Returns the claims that it evicted. If that cannot make enough room, it evicts none and returns empty. */
    private Optional<List<Claim>> makeRoom(String namespace, long more, long limit) {
        if (more <= 0 || sum(usedByNamespace) + more <= limit) {
            return Optional.of(List.of());
        }
        long protectedSize = namespace.equals(globalNamespace) ? 0 : usedByNamespace.getOrDefault(namespace, 0L) + more;
        if (!isWithinFairShare(namespace, protectedSize, limit)) {
            return Optional.empty();
        }
        Map<String, Long> left = new HashMap<>(usedByNamespace);
        List<Claim> victims = new ArrayList<>();
        while (sum(left) + more > limit) {
            Optional<Claim> victim = claims.stream()
                    .filter(claim -> claim.bytes > 0 && !claim.namespace.equals(globalNamespace))
                    .filter(claim -> left.getOrDefault(claim.namespace, 0L) > protectedSize && !victims.contains(claim))
                    .max(comparingLong((Claim claim) -> left.getOrDefault(claim.namespace, 0L))
                            .thenComparingLong(claim -> claim.bytes));
            if (victim.isEmpty()) {
                return Optional.empty();
            }
            victims.add(victim.get());
            add(left, victim.get().namespace, -victim.get().bytes);
        }
        victims.forEach(this::release);
        return Optional.of(victims);
    }

    /**
     * Whether the size would fit if no other tenant held more than that. Evicting whole catalogs often frees more, but
     * a load that relied on that would evict them again on each retry.
     */
    private boolean isWithinFairShare(String namespace, long size, long limit) {
        long ofOthers = usedByNamespace.entrySet().stream()
                .filter(other -> !other.getKey().equals(namespace))
                .mapToLong(other ->
                        other.getKey().equals(globalNamespace) ? other.getValue() : Math.min(other.getValue(), size))
                .sum();
        return ofOthers + size <= limit;
    }

    private static void add(Map<String, Long> sizes, String namespace, long bytes) {
        sizes.merge(namespace, bytes, Long::sum);
        sizes.remove(namespace, 0L);
    }

    private static long sum(Map<String, Long> sizes) {
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }
}
