package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.Objects;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.jspecify.annotations.Nullable;

/** Reads a layer's archive once. Compression is detected from the content, because media types are often wrong. */
final class LayerReader implements AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int USUAL_HEADER_BYTES = 8 << 10;
    private static final int MAX_HEADER_BYTES = 1 << 20;
    private static final int MAX_ATTRIBUTES = 32;

    private final String digest;
    private final Metered unpacked;
    private final TarArchiveInputStream archive;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private long headerAllowance = MAX_HEADER_BYTES;

    /** Leaves {@code blob} open. */
    LayerReader(String digest, SeekableByteChannel blob) throws IOException {
        this.digest = digest;
        var stored = new BufferedInputStream(Channels.newInputStream(blob.position(0)), BUFFER_BYTES) {
            @Override
            public void close() {}
        };
        try {
            this.unpacked = new Metered(new BufferedInputStream(decompress(stored), BUFFER_BYTES));
        } catch (IOException e) {
            throw damaged(e);
        }
        this.archive = new TarArchiveInputStream(unpacked, UTF_8.name());
    }

    /** The next entry; null after the last. */
    @Nullable
    TarArchiveEntry next() {
        try {
            if (archive.getCurrentEntry() != null) {
                copyTo(OutputStream.nullOutputStream());
            }
            // The library holds long names and extended headers in memory, however large they claim to be.
            unpacked.allowed = Math.min(headerAllowance + USUAL_HEADER_BYTES, MAX_HEADER_BYTES);
            TarArchiveEntry entry = archive.getNextEntry();
            if (entry != null && entry.getExtraPaxHeaders().size() > MAX_ATTRIBUTES) {
                throw new IOException("an entry has more than " + MAX_ATTRIBUTES + " extended attributes");
            }
            headerAllowance = unpacked.allowed;
            unpacked.allowed = Long.MAX_VALUE;
            return entry;
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /**
     * Copies what is left of the current entry.
     *
     * @throws IOException only if {@code out} does
     */
    void copyTo(OutputStream out) throws IOException {
        for (int count = read(); count > 0; count = read()) {
            out.write(buffer, 0, count);
        }
    }

    private int read() {
        InterruptChecks.check();
        try {
            return archive.read(buffer);
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static InputStream decompress(BufferedInputStream stored) throws IOException {
        stored.mark(Integer.BYTES);
        byte[] magic = stored.readNBytes(Integer.BYTES);
        stored.reset();
        if (GzipCompressorInputStream.matches(magic, magic.length)) {
            return GzipCompressorInputStream.builder()
                    .setInputStream(stored)
                    .setDecompressConcatenated(true)
                    .get();
        }
        return ZstdUtils.matches(magic, magic.length) ? new ZstdInputStreamNoFinalizer(stored) : stored;
    }

    private RegistryException damaged(Exception cause) {
        return new RegistryException(
                "layer " + digest + " is not a valid tar archive (uncompressed, gzip or zstd): "
                        + UntrustedTextFormatter.shorten(
                                UntrustedTextFormatter.oneLine(Objects.toString(cause.getMessage(), "it is truncated")),
                                200)
                        + "; rebuild the image",
                cause);
    }

    @Override
    public void close() throws IOException {
        archive.close();
    }

    private static final class Metered extends FilterInputStream {
        long allowed = Long.MAX_VALUE;

        Metered(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            spend(1);
            return in.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            spend(count);
            return count;
        }

        private void spend(int bytes) throws IOException {
            allowed -= Math.max(bytes, 0);
            if (allowed < 0) {
                throw new IOException("its entries have oversized headers");
            }
        }
    }
}
