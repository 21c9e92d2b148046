package dev.jolm.registry.oci;

import com.google.common.io.ByteStreams;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Supplier;

/** Passes a blob on as it arrives. Its last bytes go out only if the whole matches the digest. */
final class BlobForwarder implements BlobReceiver {
    private static final int BUFFER_BYTES = 64 << 10;

    private final OciDescriptor blob;
    private final OutputStream out;
    private final Supplier<RegistryException> mismatch;
    private final MessageDigest hash;
    private long length;

    BlobForwarder(OciDescriptor blob, OutputStream out, Supplier<RegistryException> mismatch) {
        this.blob = blob;
        this.out = out;
        this.mismatch = mismatch;
        this.hash = Digests.hashFor(blob.digest());
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public String nextRange() {
        return length > 0 ? "bytes=" + length + "-" : "";
    }

    @Override
    public void receive(int status, InputStream body) throws IOException {
        if (status != PARTIAL_CONTENT) {
            // The server ignored the range, and what was passed on cannot be taken back.
            ByteStreams.skipFully(body, length);
        }
        byte[] buffer = new byte[(int) Math.min(BUFFER_BYTES, blob.size())];
        do {
            int wanted = (int) Math.min(buffer.length, blob.size() - length);
            int count = body.readNBytes(buffer, 0, wanted);
            boolean last = length + count == blob.size();
            if (count < wanted || (last && body.read() >= 0)) {
                throw mismatch.get();
            }
            hash.update(buffer, 0, count);
            if (last && !blob.digest().endsWith(":" + HexFormat.of().formatHex(hash.digest()))) {
                throw mismatch.get();
            }
            write(buffer, count);
        } while (length < blob.size());
    }

    private void write(byte[] buffer, int count) {
        try {
            out.write(buffer, 0, count);
            length += count;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
