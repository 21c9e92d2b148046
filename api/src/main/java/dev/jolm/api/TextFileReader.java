package dev.jolm.api;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes user-written text files. */
public final class TextFileReader {
    private TextFileReader() {}

    /** UTF-8, unless a byte order mark says UTF-16. The mark is dropped, and malformed bytes become U+FFFD. */
    public static String decode(byte[] content) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setByteArray(content)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            String charset = Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8");
            return new String(in.readAllBytes(), Charset.forName(charset));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String read(Path file) throws IOException {
        return decode(Files.readAllBytes(file));
    }
}
