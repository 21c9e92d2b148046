package dev.jolm.registry.oci;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * The file that a blob is downloaded to, over any number of requests. Nothing in it is trusted before {@link #verify}.
 * Disk errors are unchecked, which distinguishes them from errors of the connection.
 */
final class BlobDownloadFile implements BlobReceiver, AutoCloseable {
    private static final int BUFFER_BYTES = 64 << 10;

    private final OciDescriptor blob;
    private final FileChannel file;
    private long length;
    private boolean rangesAllowed = true;
    private boolean resumed;

    /** @param path an existing file, which may hold the start of the blob */
    BlobDownloadFile(OciDescriptor blob, Path path) throws IOException {
        this.blob = blob;
        this.file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
        this.length = file.size();
        this.resumed = length > 0;
    }

    @Override
    public long length() {
        return length;
    }

    boolean isComplete() {
        return length > 0 && length >= blob.size();
    }

    @Override
    public String nextRange() {
        resumed |= offset() > 0;
        return offset() > 0 ? "bytes=" + offset() + "-" : "";
    }

    /** Whether the outcome depends on a range or on bytes from an earlier download. */
    boolean wasResumed() {
        return resumed;
    }

    /** Later requests ask for the whole blob. The bytes so far stay until they are overwritten. */
    void stopResuming() {
        rangesAllowed = false;
    }

    /** Writes a successful response to the file. A wrong range needs no check here, because the digest shows it. */
    @Override
    public void receive(int status, InputStream body) throws IOException {
        long position = status == PARTIAL_CONTENT ? offset() : 0;
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
            if (count > blob.size() - position) {
                truncate(0);
                throw ImageSizeLimits.oversizedResponse(blob.size());
            }
            write(ByteBuffer.wrap(buffer, 0, count), position);
            position += count;
            length = Math.max(length, position);
        }
        truncate(position);
    }

    /** Empties the file and fails, unless it matches the digest. */
    void verify() throws IOException {
        if (!Digests.matches(Channels.newInputStream(file.position(0)), blob.digest())) {
            truncate(0);
            throw Digests.mismatch(blob.digest());
        }
    }

    private long offset() {
        return rangesAllowed ? length : 0;
    }

    private void write(ByteBuffer bytes, long position) {
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes, position + bytes.position());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void truncate(long size) {
        try {
            file.truncate(size);
            length = size;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
