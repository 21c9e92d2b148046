package dev.jolm.api.yaml;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.memory.ParseMemoryScope;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Limits how much input is held in memory at once, so that no file can exhaust the heap, and charges it to the current
 * {@link ParseMemoryScope}. Not thread-safe.
 */
public final class ParseMemoryLimiter {
    private static final int MAX_VALUES = 500_000;
    private static final int MAX_MIB = 32;
    private static final int MAX_MIB_PER_VALUE = 12;
    // A node with its key and source position, and the maps that an object or list adds.
    private static final int BYTES_PER_VALUE = 220;
    private static final int BYTES_PER_CONTAINER = 220;

    /** The buffers of a parser grow with the longest value. */
    enum Syntax {
        JSON(4),
        YAML(9);

        private final int bufferBytesPerChar;

        Syntax(int bufferBytesPerChar) {
            this.bufferBytesPerChar = bufferBytesPerChar;
        }
    }

    private final String scope;
    private int values;
    private long chars;
    private long charsOfValue;
    private long bufferBytes;
    private boolean latin1 = true;
    private String file = "";
    private int line;

    /** @param scope what the limits apply to, such as {@code a bundle} */
    public ParseMemoryLimiter(String scope) {
        this.scope = scope;
    }

    Reader meter(Reader source, String name, Syntax syntax) {
        file = name;
        line = 0;
        charsOfValue = 0;
        return new FilterReader(source) {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                for (int at = offset; latin1 && at < offset + count; at++) {
                    latin1 = into[at] <= 0xFF;
                }
                chargeText(Math.max(count, 0), syntax);
                return count;
            }
        };
    }

    void chargeValue(int atLine) {
        line = atLine;
        charsOfValue = 0;
        if (++values > MAX_VALUES) {
            throw exceeded(scope + " may contain at most " + MAX_VALUES + " values");
        }
        ParseMemoryScope.charge(BYTES_PER_VALUE);
    }

    void chargeContainer() {
        ParseMemoryScope.charge(BYTES_PER_CONTAINER);
    }

    void reset() {
        values = 0;
        chars = 0;
        bufferBytes = 0;
        latin1 = true;
    }

    private void chargeText(int count, Syntax syntax) {
        chars += count;
        charsOfValue += count;
        if (charsOfValue > MAX_MIB_PER_VALUE << 20) {
            throw exceeded("one value may have at most " + MAX_MIB_PER_VALUE + " MiB");
        }
        if (chars > MAX_MIB << 20) {
            throw exceeded(scope + " may have at most " + MAX_MIB + " MiB");
        }
        long bufferGrowth = Math.max(charsOfValue * syntax.bufferBytesPerChar - bufferBytes, 0);
        bufferBytes += bufferGrowth;
        ParseMemoryScope.charge((latin1 ? count : 2L * count) + bufferGrowth);
    }

    private InputException exceeded(String limit) {
        return new InputException(new SourceLocation(file, line), limit, "reduce its size");
    }
}
