package dev.jolm.catalog;

import dev.jolm.api.Json;
import dev.jolm.api.memory.ParseMemoryScope;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Stores large values in one compressed temporary file and reads them back on demand. Thread-safe. */
public final class DiskSpool implements AutoCloseable {
    private static final int BUFFER_BYTES = 16 << 10;

    private final Path path;
    // Not a FileChannel: interrupting one reader would close it for all readers.
    private final RandomAccessFile file;
    private long end;

    private DiskSpool(Path path) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            // Unlink the open file, so that a killed process leaves nothing behind.
            Files.delete(path);
        }
    }

    /** Creates a spool in {@code directory}, creating the directory if necessary. */
    public static DiskSpool in(Path directory) {
        try {
            return new DiskSpool(Files.createTempFile(Files.createDirectories(directory), "jolm-", ".spool"));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot create a temporary file in " + directory + "; make it writable", e);
        }
    }

    public static DiskSpool temporary() {
        return in(Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Stores a JSON tree or a record. Each call of the supplier reads a fresh copy, until the spool is closed. */
    public <T> Supplier<T> put(T value, Class<T> type) {
        Supplier<InputStream> json = putJson(value);
        return () -> read(json, type);
    }

    /** Like {@link #put}, for a reader that needs only the JSON text, and so takes no memory for the whole value. */
    public Supplier<InputStream> putJson(Object value) {
        try {
            byte[] packed = pack(value);
            long offset = append(packed);
            long limit = offset + packed.length;
            return () -> new InflaterInputStream(new BufferedInputStream(new Slice(offset, limit)));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write to " + path.getParent() + ": " + e.getMessage(), e);
        }
    }

    public Supplier<Bundle.Details> put(Bundle.Details details) {
        return put(details, Bundle.Details.class);
    }

    public Supplier<CatalogPackage.Display> put(CatalogPackage.Display display) {
        return put(display, CatalogPackage.Display.class);
    }

    private static byte[] pack(Object value) throws IOException {
        var packed = new ByteArrayOutputStream();
        var deflater = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream out = new DeflaterOutputStream(packed, deflater, BUFFER_BYTES)) {
            Json.MAPPER.writeValue(out, value);
        } finally {
            deflater.end();
        }
        return packed.toByteArray();
    }

    private synchronized long append(byte[] packed) throws IOException {
        long offset = end;
        file.seek(offset);
        file.write(packed);
        end += packed.length;
        return offset;
    }

    private static <T> T read(Supplier<InputStream> json, Class<T> type) {
        try (ParseMemoryScope scope = ParseMemoryScope.join();
                InputStream in = json.get()) {
            return Json.MAPPER.readValue(scope.meterJson(in), type);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read back catalog content: " + e.getMessage(), e);
        }
    }

    private final class Slice extends InputStream {
        private final long limit;
        private long position;

        Slice(long position, long limit) {
            this.position = position;
            this.limit = limit;
        }

        @Override
        public int read() throws IOException {
            var one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (position == limit) {
                return -1;
            }
            int count = (int) Math.min(length, limit - position);
            synchronized (DiskSpool.this) {
                file.seek(position);
                file.readFully(into, offset, count);
            }
            position += count;
            return count;
        }
    }

    @Override
    public synchronized void close() {
        try {
            file.close();
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
