package dev.jolm.api.memory;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A block of code that holds parsed documents in memory, charged to the thread's {@link MemoryAccount}. Others may wait
 * for that memory, so the block must not wait for the network or for another thread.
 */
public final class ParseMemoryScope implements AutoCloseable {
    private static final ThreadLocal<@Nullable Usage> CURRENT = new ThreadLocal<>();
    private static final long STEP = 256 << 10;
    // The strings, and the parser's buffers.
    private static final int BYTES_PER_JSON_BYTE = 3;

    /** The memory of all open scopes of one thread. */
    private static final class Usage {
        final MemoryAccount account;
        final ParseMemoryPool.Claim claim;
        long used;
        long granted;

        Usage(MemoryAccount account) {
            this.account = account;
            this.claim = new ParseMemoryPool.Claim(account.namespace);
        }
    }

    private final @Nullable Usage usage;
    private final boolean outermost;
    private final boolean releasesOnClose;
    private final long usedBefore;

    private ParseMemoryScope(boolean releasesOnClose) {
        Usage enclosing = CURRENT.get();
        MemoryAccount account = MemoryAccount.current();
        this.outermost = enclosing == null;
        this.usage = enclosing == null && account != null ? new Usage(account) : enclosing;
        this.releasesOnClose = releasesOnClose || outermost;
        this.usedBefore = enclosing == null ? 0 : enclosing.used;
        CURRENT.set(usage);
    }

    /** For code that discards what it parses. */
    public static ParseMemoryScope open() {
        return new ParseMemoryScope(true);
    }

    /** For code that returns what it parses: an enclosing scope keeps the charges. */
    public static ParseMemoryScope join() {
        return new ParseMemoryScope(false);
    }

    /**
     * Charges the innermost scope, if there is one, and waits if the memory is in use.
     *
     * @throws MemoryBudgetException if the thread's scopes together hold more than one parse may
     */
    public static void charge(long bytes) {
        Usage usage = CURRENT.get();
        if (usage != null) {
            usage.used += bytes;
            if (usage.used > usage.granted) {
                usage.account.growParse(usage.claim, usage.used + STEP);
                usage.granted = usage.used + STEP;
            }
        }
    }

    /** Charges for the tree of the JSON that is read from the result, before the parser sees it. */
    public InputStream meterJson(InputStream json) {
        return usage == null ? json : new JsonMeter(json);
    }

    long charged() {
        return usage == null ? 0 : usage.used - usedBefore;
    }

    /** Releases what was charged since this scope began. */
    public void release() {
        if (usage == null) {
            return;
        }
        usage.used = usedBefore;
        if (usedBefore == 0) {
            usage.granted = 0;
            usage.account.budget.parsing.release(usage.claim);
        }
    }

    @Override
    public void close() {
        if (releasesOnClose) {
            release();
        }
        if (outermost) {
            CURRENT.remove();
        }
    }

    private static final class JsonMeter extends FilterInputStream {
        private boolean inString;
        private boolean escaped;

        JsonMeter(InputStream json) {
            super(json);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            long values = 0;
            for (int at = offset; at < offset + count; at++) {
                byte next = into[at];
                if (escaped) {
                    escaped = false;
                } else if (next == '"') {
                    inString = !inString;
                } else if (inString) {
                    escaped = next == '\\';
                } else if (next == ',' || next == '[') {
                    values++;
                } else if (next == '{') {
                    values += 2;
                }
            }
            charge((long) BYTES_PER_JSON_BYTE * Math.max(count, 0) + HeapSizeEstimator.BYTES_PER_VALUE * values);
            return count;
        }
    }
}
