package dev.jolm.api.yaml;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Limits how much input is held in memory at once, so that no file can exhaust the heap. Not thread-safe. */
public final class ParseMemoryLimit {
    private static final int MAX_VALUES = 500_000;
    private static final int MAX_MIB = 32;
    private static final int MAX_MIB_PER_VALUE = 12;

    private final String scope;
    private int values;
    private long chars;
    private long charsOfValue;
    private String file = "";
    private int line;

    /** @param scope what the limits apply to, such as {@code a bundle} */
    public ParseMemoryLimit(String scope) {
        this.scope = scope;
    }

    Reader meter(Reader source, String name) {
        file = name;
        line = 0;
        charsOfValue = 0;
        return new FilterReader(source) {
            @Override
            public int read(char[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                chargeText(Math.max(count, 0));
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
    }

    void reset() {
        values = 0;
        chars = 0;
    }

    private void chargeText(int count) {
        chars += count;
        charsOfValue += count;
        if (charsOfValue > MAX_MIB_PER_VALUE << 20) {
            throw exceeded("one value may have at most " + MAX_MIB_PER_VALUE + " MiB");
        }
        if (chars > MAX_MIB << 20) {
            throw exceeded(scope + " may have at most " + MAX_MIB + " MiB");
        }
    }

    private InputException exceeded(String limit) {
        return new InputException(new SourceLocation(file, line), limit, "reduce its size");
    }
}
