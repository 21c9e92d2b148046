package dev.jolm.kube;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The body of a response from the API server. A read throws {@link SocketTimeoutException} rather than wait forever. */
final class ResponseBodyStream extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
    private static final ByteBuffer END = ByteBuffer.allocate(0);

    private final BlockingQueue<ByteBuffer> arrived = new LinkedBlockingQueue<>();
    private final boolean isWatch;
    private final boolean hasDeadline;
    private final long timeoutNanos;
    private final long createdNanos = System.nanoTime();
    private volatile @Nullable AsyncBody body;
    private volatile @Nullable Throwable failure;
    private long openedNanos;
    private ByteBuffer current = ByteBuffer.allocate(0);

    private ResponseBodyStream(boolean isWatch, boolean hasDeadline, Duration timeout) {
        this.hasDeadline = hasDeadline;
        this.isWatch = isWatch;
        this.timeoutNanos = timeout.toNanos();
    }

    /** Unless the timeout is total, may take any time as long as data keeps arriving. */
    static ResponseBodyStream ofRequest(RequestTimeout timeout) {
        return new ResponseBodyStream(false, timeout.isTotal(), timeout.duration());
    }

    /** Reads from the network only as fast as it is consumed. A broken connection is an end like any other. */
    static ResponseBodyStream ofWatch(Duration lifetime) {
        return new ResponseBodyStream(true, false, lifetime);
    }

    long nanosUntilDeadline() {
        return hasDeadline ? timeoutNanos - (System.nanoTime() - createdNanos) : Long.MAX_VALUE;
    }

    void open(AsyncBody reply) {
        body = reply;
        openedNanos = System.nanoTime();
        var unused = reply.done().whenComplete((done, cause) -> {
            failure = cause;
            arrived.add(END);
        });
        if (!isWatch) {
            reply.consume();
        }
    }

    @Override
    public void consume(List<ByteBuffer> buffers, AsyncBody source) {
        arrived.addAll(buffers);
        if (!isWatch || buffers.isEmpty()) {
            source.consume();
        }
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? current.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(target, offset, count);
        return count;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean hasMore() throws IOException {
        while (current != END && !current.hasRemaining()) {
            current = nextBuffer();
        }
        Throwable cause = failure;
        if (current == END && cause != null && (!isWatch || cause instanceof Error)) {
            throw new IOException("the response was cut off", cause);
        }
        return current != END;
    }

    private ByteBuffer nextBuffer() throws IOException {
        AsyncBody source = body;
        if (isWatch && source != null && arrived.isEmpty()) {
            source.consume();
        }
        long waitNanos = isWatch
                ? timeoutNanos - (System.nanoTime() - openedNanos)
                : Math.min(timeoutNanos, nanosUntilDeadline());
        try {
            // A watch that is read after its lifetime, as by a process that was paused, may have missed anything.
            ByteBuffer next = waitNanos > 0 ? arrived.poll(waitNanos, TimeUnit.NANOSECONDS) : null;
            if (next == null) {
                throw new SocketTimeoutException("the response timed out");
            }
            return next;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Any thread may call this. The connection of a complete response stays open for the next request. */
    @Override
    public void close() {
        AsyncBody source = body;
        if (source != null && !source.done().isDone()) {
            source.cancel();
        }
    }
}
