package dev.jolm.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The JSON values in a watch response. It reads from the network only as fast as they are consumed. */
final class WatchEventStream implements AsyncBody.Consumer<List<ByteBuffer>>, AutoCloseable {
    private static final ByteBuffer END = ByteBuffer.allocate(0);

    private final BlockingQueue<ByteBuffer> arrived = new LinkedBlockingQueue<>();
    private final Duration idleTimeout;
    private @Nullable AsyncBody body;
    private @Nullable JsonParser parser;

    WatchEventStream(Duration idleTimeout) {
        this.idleTimeout = idleTimeout;
    }

    void open(AsyncBody reply) {
        body = reply;
        var unused = reply.done().whenComplete((done, failure) -> arrived.add(END));
    }

    @Override
    public void consume(List<ByteBuffer> buffers, AsyncBody source) {
        arrived.addAll(buffers);
        if (buffers.isEmpty()) {
            source.consume();
        }
    }

    /** Waits for the next value; null after the last. */
    @Nullable
    JsonNode next() {
        try {
            if (parser == null) {
                parser = ResponseParser.parser(new Bytes());
            }
            return parser.nextToken() == null ? null : parser.readValueAsTree();
        } catch (IOException e) {
            throw new ApiException("the watch stream was interrupted", e);
        }
    }

    /** The body of an error response; null if it is not JSON. */
    @Nullable
    JsonNode status() {
        try {
            return next();
        } catch (ApiException notJson) {
            return null;
        }
    }

    @Override
    public void close() {
        if (body != null) {
            body.cancel();
        }
    }

    private final class Bytes extends InputStream {
        private ByteBuffer current = ByteBuffer.allocate(0);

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
            return current != END;
        }

        private ByteBuffer nextBuffer() throws IOException {
            if (body != null && arrived.isEmpty()) {
                body.consume();
            }
            try {
                ByteBuffer next = arrived.poll(idleTimeout.toMillis(), TimeUnit.MILLISECONDS);
                if (next == null) {
                    throw new IOException("timed out waiting for data from the server");
                }
                return next;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }
}
