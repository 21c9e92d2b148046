package dev.jolm.registry;

import dev.jolm.api.InterruptChecks;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP response whose headers and body must arrive at a minimum rate. The JDK's own body stream has no timeout, and
 * on Java 17 it ignores interrupts. Closing a response before its end closes the connection.
 */
public final class MinimumRateHttpResponse implements AutoCloseable {
    private final HttpResponse<?> response;
    private final Body body;

    private MinimumRateHttpResponse(HttpResponse<?> response, Body body) {
        this.response = response;
        this.body = body;
    }

    /** Returns when the headers have arrived. */
    public static MinimumRateHttpResponse send(HttpClient client, HttpRequest request, TransferRateEnforcer meter)
            throws IOException {
        InterruptChecks.check();
        var body = new Body(meter);
        Future<HttpResponse<InputStream>> pending = client.sendAsync(request, head -> body);
        MinimumRateHttpResponse answered = null;
        try {
            TransferRateEnforcer.TimedWait<HttpResponse<InputStream>, ExecutionException> headers = pending::get;
            answered = new MinimumRateHttpResponse(meter.await(headers), body);
            return answered;
        } catch (SlowTransferException e) {
            throw new HttpTimeoutException(
                    "it did not answer within " + meter.window().toSeconds() + " s");
        } catch (ExecutionException e) {
            throw asIoException(e.getCause());
        } finally {
            if (answered == null) {
                pending.cancel(true);
                body.close();
            }
        }
    }

    public int status() {
        return response.statusCode();
    }

    public HttpHeaders headers() {
        return response.headers();
    }

    /** A read throws {@link SlowTransferException}, or is cancelled by an interrupt, instead of blocking for long. */
    public InputStream body() {
        return body;
    }

    @Override
    public void close() {
        body.close();
    }

    private static IOException asIoException(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof IOException cause ? cause : new IOException(failure);
    }

    private static final class Body extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
        private static final int READ_AHEAD = 4;

        private final TransferRateEnforcer meter;
        private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
        /** Ends with an empty element. */
        private final BlockingQueue<Optional<List<ByteBuffer>>> arrived = new LinkedBlockingQueue<>();

        private final Queue<ByteBuffer> unread = new ArrayDeque<>();
        private volatile @Nullable Throwable failure;
        private volatile boolean complete;
        private boolean drained;

        Body(TransferRateEnforcer meter) {
            this.meter = meter;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (unread.isEmpty() && length > 0) {
                if (drained) {
                    return end();
                }
                Optional<List<ByteBuffer>> next = meter.await(this::poll);
                drained = next.isEmpty();
                next.ifPresent(buffers -> {
                    buffers.stream().filter(ByteBuffer::hasRemaining).forEach(unread::add);
                    subscription.join().request(1);
                });
            }
            int count = 0;
            while (count < length && !unread.isEmpty()) {
                ByteBuffer buffer = unread.element();
                int part = Math.min(length - count, buffer.remaining());
                buffer.get(into, offset + count, part);
                count += part;
                if (!buffer.hasRemaining()) {
                    unread.remove();
                }
            }
            return count;
        }

        private int end() throws IOException {
            if (failure != null) {
                throw asIoException(failure);
            }
            return -1;
        }

        private Optional<List<ByteBuffer>> poll(long timeout, TimeUnit unit)
                throws InterruptedException, TimeoutException {
            return Optional.ofNullable(arrived.poll(timeout, unit)).orElseThrow(TimeoutException::new);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void close() {
            // The connection of a complete response is back in the pool.
            if (!complete) {
                subscription.thenAccept(Flow.Subscription::cancel);
            }
        }

        @Override
        public CompletionStage<InputStream> getBody() {
            return CompletableFuture.completedStage(this);
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription.complete(given);
            given.request(READ_AHEAD);
        }

        @Override
        public void onNext(List<ByteBuffer> buffers) {
            buffers.forEach(buffer -> meter.add(buffer.remaining()));
            arrived.add(Optional.of(buffers));
        }

        @Override
        public void onError(Throwable cause) {
            failure = cause;
            arrived.add(Optional.empty());
        }

        @Override
        public void onComplete() {
            complete = true;
            arrived.add(Optional.empty());
        }
    }
}
