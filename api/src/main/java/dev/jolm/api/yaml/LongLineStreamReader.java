package dev.jolm.api.yaml;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds the YAML scanner from a buffer that grows as needed. SnakeYAML's own reader copies its buffer every 1,024
 * characters, and so takes minutes on a line of a few megabytes, such as an embedded file.
 */
final class LongLineStreamReader extends StreamReader {
    private static final String NAME = "input";
    private static final int CHUNK = 4096;
    private static final int[] NO_SNIPPET = {};

    private final Reader source;
    private final char[] chunk = new char[CHUNK + 1];
    private int[] window = new int[2 * CHUNK];
    private int start;
    private int end;
    private int index;
    private int documentStart;
    private int line;
    private int column;

    LongLineStreamReader(Reader source) {
        super("");
        this.source = source;
    }

    @Override
    public int peek() {
        return peek(0);
    }

    /** Returns 0 past the end of the input. */
    @Override
    public int peek(int ahead) {
        return has(ahead + 1) ? window[start + ahead] : 0;
    }

    @Override
    public String prefix(int length) {
        int available = has(length) ? length : end - start;
        return new String(window, start, available);
    }

    @Override
    public String prefixForward(int length) {
        String text = prefix(length);
        forward(length);
        return text;
    }

    @Override
    public void forward() {
        forward(1);
    }

    @Override
    public void forward(int length) {
        for (int passed = 0; passed < length && has(1); passed++) {
            int next = window[start++];
            index++;
            if (next == '\n' || next == 0x85 || next == 0x2028 || next == 0x2029 || (next == '\r' && peek() != '\n')) {
                line++;
                column = 0;
            } else if (next != 0xFEFF) {
                column++;
            }
        }
    }

    @Override
    public Mark getMark() {
        return new Mark(NAME, index, line, column, NO_SNIPPET, 0);
    }

    @Override
    public int getIndex() {
        return index;
    }

    @Override
    public int getLine() {
        return line;
    }

    @Override
    public int getColumn() {
        return column;
    }

    @Override
    public int getDocumentIndex() {
        return index - documentStart;
    }

    @Override
    public void resetDocumentIndex() {
        documentStart = index;
    }

    /** Frees the buffer that a long line needed. */
    void shrink() {
        int needed = end - start + 2 * CHUNK;
        if (window.length > 4 * needed) {
            window = Arrays.copyOfRange(window, start, start + needed);
            end -= start;
            start = 0;
        }
    }

    private boolean has(int count) {
        while (end - start < count) {
            if (!readChunk()) {
                return false;
            }
        }
        return true;
    }

    private boolean readChunk() {
        int length = read();
        if (end + length > window.length) {
            int held = end - start;
            int[] next = (held + length) * 3 / 2 > window.length ? new int[(held + length) * 3 / 2 + CHUNK] : window;
            System.arraycopy(window, start, next, 0, held);
            window = next;
            start = 0;
            end = held;
        }
        for (int at = 0; at < length; ) {
            int codePoint = Character.codePointAt(chunk, at, length);
            if (!isPrintable(codePoint)) {
                throw new ReaderException(NAME, index + end - start, codePoint, "special characters are not allowed");
            }
            window[end++] = codePoint;
            at += Character.charCount(codePoint);
        }
        return length > 0;
    }

    /** Never stops between the halves of a surrogate pair. */
    private int read() {
        try {
            int length = Math.max(source.read(chunk, 0, CHUNK), 0);
            boolean split = length > 0 && Character.isHighSurrogate(chunk[length - 1]);
            return split ? length + Math.max(source.read(chunk, length, 1), 0) : length;
        } catch (IOException e) {
            throw new YAMLException(e);
        }
    }
}
