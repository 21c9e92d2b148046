package dev.jolm.kube.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;

/** A response as it arrives. A read throws {@link SocketTimeoutException} rather than wait forever. */
public final class ResponseBodyStream extends InputStream {
    /** @param readMore resumes reading from the network */
    private record Part(ByteBuffer bytes, Runnable readMore, boolean isLast) {
        static Part empty(boolean isLast) {
            return new Part(ByteBuffer.allocate(0), () -> {}, isLast);
        }
    }

    private final BlockingQueue<Part> arrived = new LinkedBlockingQueue<>();
    private final RequestTimeout timeout;
    private final @Nullable Duration watchLifetime;
    private final long createdNanos = System.nanoTime();
    private volatile @Nullable Request inFlight;
    private volatile @Nullable Throwable failure;
    private volatile HttpFields headers = HttpFields.EMPTY;
    private volatile int code;
    private Runnable onTimeout = () -> {};
    private long openedNanos;
    private Part current = Part.empty(false);

    private ResponseBodyStream(RequestTimeout timeout, @Nullable Duration watchLifetime) {
        this.timeout = timeout;
        this.watchLifetime = watchLifetime;
    }

    /** Unless the timeout is total, may take any time as long as data keeps arriving. */
    public static ResponseBodyStream ofRequest(RequestTimeout timeout) {
        return new ResponseBodyStream(timeout, null);
    }

    /**
     * Reads from the network only as fast as it is consumed. A broken connection is an end like any other.
     *
     * @param lifetime by when after its headers the server must have ended the response
     */
    public static ResponseBodyStream ofWatch(RequestTimeout timeout, Duration lifetime) {
        return new ResponseBodyStream(timeout, lifetime);
    }

    /** The HTTP status. */
    public int code() {
        return code;
    }

    /** Jetty gives one character for each byte, and the API server sends UTF-8. */
    public List<String> headers(String name) {
        return headers.getValuesList(name).stream()
                .map(value -> new String(value.getBytes(ISO_8859_1), UTF_8))
                .toList();
    }

    /** Sends the request, and waits for the headers. */
    void receive(Request request, Runnable onTimeout) throws IOException {
        this.onTimeout = onTimeout;
        inFlight = request;
        request.onResponseHeaders(this::onHeaders)
                .onResponseContentAsync((response, chunk, readMore) -> onContent(chunk.getByteBuffer(), readMore))
                .send(this::onComplete);
        current = next(nanosOfSilence());
        openedNanos = System.nanoTime();
        if (current.isLast) {
            throw new IOException(null, failure);
        }
    }

    private void onHeaders(Response response) {
        code = response.getStatus();
        headers = response.getHeaders();
        arrived.add(Part.empty(false));
    }

    /** Jetty reuses the buffer. */
    void onContent(ByteBuffer content, Runnable readMore) {
        ByteBuffer copy = ByteBuffer.allocate(content.remaining()).put(content).flip();
        arrived.add(new Part(copy, watchLifetime == null ? () -> {} : readMore, false));
        if (watchLifetime == null) {
            readMore.run();
        }
    }

    private void onComplete(Result result) {
        inFlight = null;
        // A server may answer in full before it has read the request.
        failure = code == 0 ? result.getFailure() : result.getResponseFailure();
        end();
    }

    private void end() {
        arrived.add(Part.empty(true));
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? current.bytes.get() & 0xff : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, current.bytes.remaining());
        current.bytes.get(target, offset, count);
        return count;
    }

    private boolean hasMore() throws IOException {
        while (!current.isLast && !current.bytes.hasRemaining()) {
            current.readMore.run();
            // A watch that is read after its lifetime, as by a process that was paused, may have missed anything.
            current = next(
                    watchLifetime == null
                            ? nanosOfSilence()
                            : watchLifetime.toNanos() - (System.nanoTime() - openedNanos));
        }
        Throwable cause = failure;
        if (current.isLast && cause != null && (watchLifetime == null || cause instanceof Error)) {
            throw new IOException("the response was cut off", cause);
        }
        return !current.isLast;
    }

    private long nanosOfSilence() {
        return timeout.remainingSince(createdNanos).duration().toNanos();
    }

    private Part next(long waitNanos) throws IOException {
        try {
            Part next = waitNanos > 0 ? arrived.poll(waitNanos, TimeUnit.NANOSECONDS) : null;
            if (next == null) {
                onTimeout.run();
                close();
                throw new SocketTimeoutException("the response timed out");
            }
            return next;
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Any thread may call this. The connection of a complete response stays open for the next request. */
    @Override
    public void close() {
        Request request = inFlight;
        if (request != null) {
            var cancelled = new CancellationException("cancelled");
            failure = cancelled;
            end();
            var unused = request.abort(cancelled);
        }
    }
}
