package dev.jolm.api.memory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Divides a heap between parsing, loaded content and everything else. Content is charged to the namespace of its
 * CatalogSource. Readers do not know the budget: they charge the {@link MemoryAccount} that their thread runs for, and
 * without one, as in a command, they are not limited. Thread-safe.
 */
public final class MemoryBudget {
    private static final int SHARED_PARSE_PERCENT = 7;
    private static final int EXCLUSIVE_PARSE_PERCENT = 33;
    private static final int CONTENT_PERCENT = 35;
    private static final int HEADROOM_PERCENT = 3;
    private static final int NEGLIGIBLE_BYTES = 256 << 10;

    final ParseMemoryPool parsing;
    final LoadedContentMemoryPool content;
    final ParserThreadLimiter threads = new ParserThreadLimiter();
    private final String globalNamespace;
    private final long heapBytes;
    private final int processors;
    private final List<Runnable> caches = new CopyOnWriteArrayList<>();

    public MemoryBudget(String globalNamespace, long heapBytes, int processors) {
        this.globalNamespace = globalNamespace;
        this.heapBytes = heapBytes;
        this.processors = processors;
        this.parsing = new ParseMemoryPool(
                globalNamespace, heapBytes * SHARED_PARSE_PERCENT / 100, heapBytes * EXCLUSIVE_PARSE_PERCENT / 100);
        this.content = new LoadedContentMemoryPool(
                globalNamespace, heapBytes * CONTENT_PERCENT / 100, heapBytes * HEADROOM_PERCENT / 100, () -> {
                    caches.forEach(Runnable::run);
                    System.gc();
                });
    }

    public MemoryAccount open(String namespace, MemoryAccount.Listener listener) {
        return new MemoryAccount(this, namespace, listener);
    }

    /** Reads a value from a disk spool, and counts it until it is garbage. */
    public <T> T read(String namespace, Supplier<T> spooled) {
        try (MemoryAccount account = open(namespace, new MemoryAccount.Listener() {})) {
            return account.run(() -> {
                try (ParseMemoryScope scope = ParseMemoryScope.open()) {
                    T value = spooled.get();
                    return scope.charged() < NEGLIGIBLE_BYTES
                            ? value
                            : track(
                                    namespace,
                                    value,
                                    HeapSizeEstimator.of(value instanceof JsonNode tree ? tree : Json.tree(value)));
                }
            });
        }
    }

    /**
     * Counts an object that is passed around, such as a bundle, until it is garbage.
     *
     * @throws MemoryBudgetException if there is no room
     */
    public <T> T track(String namespace, T object, long bytes) {
        content.track(namespace, object, bytes);
        return object;
    }

    /** Registers a cache of tracked objects, which is cleared before anything is evicted or refused. */
    public void onShortage(Runnable clearCache) {
        caches.add(clearCache);
    }

    public long heapBytes() {
        return heapBytes;
    }

    public long parseBytes() {
        return parsing.used();
    }

    public long parseCapacity() {
        return parsing.capacity();
    }

    /** Loaded catalogs and loads in progress. */
    public Map<String, Long> contentBytesByNamespace() {
        return content.claimed();
    }

    /** That, and the bundles in use. */
    public long contentBytes() {
        return content.used().values().stream().mapToLong(Long::longValue).sum();
    }

    public long contentCapacity() {
        return content.capacity();
    }

    int parserThreads(String namespace) {
        return namespace.equals(globalNamespace) ? Integer.MAX_VALUE : Math.max(1, processors / 2);
    }
}
