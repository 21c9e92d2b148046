package dev.jolm.catalog;

import dev.jolm.api.Json;
import dev.jolm.api.memory.ParseScope;
import java.io.ByteArrayInputStream;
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
        try {
            byte[] packed = pack(value);
            long offset = append(packed);
            int length = packed.length;
            return () -> read(offset, length, type);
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

    private <T> T read(long offset, int length, Class<T> type) {
        try (ParseScope scope = ParseScope.join()) {
            ParseScope.charge(length);
            try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes(offset, length)))) {
                return Json.MAPPER.readValue(scope.meterJson(in), type);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read back catalog content: " + e.getMessage(), e);
        }
    }

    private synchronized byte[] bytes(long offset, int length) throws IOException {
        byte[] packed = new byte[length];
        file.seek(offset);
        file.readFully(packed);
        return packed;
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
