package dev.jolm.api.memory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory for documents that are being parsed. Their size is not known in advance, so parses that grow side by side
 * could each wait for the other's memory. Instead, one that outgrows the shared part queues for the exclusive part,
 * whose holder never waits.
 */
final class ParseMemoryPool {
    private static final long SMALL_PARSE = 1 << 20;

    /** The memory of one parse. */
    static final class Claim {
        private final String namespace;
        private long bytes;

        Claim(String namespace) {
            this.namespace = namespace;
        }
    }

    private final String globalNamespace;
    private final long sharedCapacity;
    private final long exclusiveCapacity;
    private final Map<String, Long> sharedByNamespace = new HashMap<>();
    private final List<Claim> waiting = new ArrayList<>();
    private long shared;
    private @Nullable Claim exclusive;
    private boolean globalHadLastTurn;

    ParseMemoryPool(String globalNamespace, long sharedCapacity, long exclusiveCapacity) {
        this.globalNamespace = globalNamespace;
        this.sharedCapacity = sharedCapacity;
        this.exclusiveCapacity = exclusiveCapacity;
    }

    /**
     * Grows a claim to {@code total}. If that fails, the claim keeps its place in the queue until it is released.
     *
     * @throws MemoryBudgetException if no parse may be that large
     */
    synchronized boolean tryGrow(Claim claim, long total) {
        if (total > exclusiveCapacity) {
            throw MemoryBudgetException.tooLargeToParse(exclusiveCapacity);
        }
        if (claim.equals(exclusive)) {
            claim.bytes = total;
            return true;
        }
        if (fitsInShared(claim, total)) {
            addShared(claim.namespace, total - claim.bytes);
        } else {
            if (!waiting.contains(claim)) {
                waiting.add(claim);
            }
            if (exclusive != null || !claim.equals(next())) {
                return false;
            }
            addShared(claim.namespace, -claim.bytes);
            exclusive = claim;
        }
        claim.bytes = total;
        if (waiting.remove(claim)) {
            notifyAll();
        }
        return true;
    }

    /** Like {@link #tryGrow}, but waits up to {@code millis}. */
    synchronized boolean grow(Claim claim, long total, long millis) throws InterruptedException {
        return MonitorWaits.await(this, millis, () -> tryGrow(claim, total));
    }

    synchronized void release(Claim claim) {
        waiting.remove(claim);
        if (claim.equals(exclusive)) {
            exclusive = null;
            globalHadLastTurn = claim.namespace.equals(globalNamespace);
            // This namespace has had its turn.
            waiting.sort((one, other) ->
                    Boolean.compare(one.namespace.equals(claim.namespace), other.namespace.equals(claim.namespace)));
        } else {
            addShared(claim.namespace, -claim.bytes);
        }
        claim.bytes = 0;
        notifyAll();
    }

    synchronized long used() {
        return shared + (exclusive == null ? 0 : exclusive.bytes);
    }

    long capacity() {
        return sharedCapacity + exclusiveCapacity;
    }

    /** Larger parses leave a quarter for small ones, and a tenant's leave as much as the tenant holds. */
    private boolean fitsInShared(Claim claim, long total) {
        long more = total - claim.bytes;
        long left = sharedCapacity - shared - more;
        if (total <= SMALL_PARSE) {
            return left >= 0;
        }
        return left >= sharedCapacity / 4
                && (claim.namespace.equals(globalNamespace)
                        || left >= sharedByNamespace.getOrDefault(claim.namespace, 0L) + more);
    }

    /** The global namespace gets every other turn, so that requests for its bundles cannot starve the tenants. */
    private Claim next() {
        return waiting.stream()
                .filter(claim -> claim.namespace.equals(globalNamespace) != globalHadLastTurn)
                .findFirst()
                .orElse(waiting.get(0));
    }

    private void addShared(String namespace, long bytes) {
        shared += bytes;
        sharedByNamespace.merge(namespace, bytes, Long::sum);
        sharedByNamespace.remove(namespace, 0L);
    }
}
