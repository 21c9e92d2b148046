package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Receives one response body, up to a size limit, and tracks how long the connection has been idle. */
final class BoundedBodySubscriber implements HttpResponse.BodySubscriber<byte[]>, AutoCloseable {
    private static final int ERROR_BYTES = 64 << 10;

    private final RegistryRequest request;
    private final CompletableFuture<byte[]> result = new CompletableFuture<>();
    private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
    private WritableByteChannel sink = Channels.newChannel(memory);
    private Flow.@Nullable Subscription subscription;
    private boolean success;
    private long received;
    private volatile long lastHeard = System.nanoTime();

    BoundedBodySubscriber(RegistryRequest request) {
        this.request = request;
    }

    synchronized BoundedBodySubscriber start(HttpResponse.ResponseInfo head) {
        lastHeard = System.nanoTime();
        success = head.statusCode() / 100 == 2;
        Path target = request.target();
        if (success && target != null && !result.isDone()) {
            try {
                sink = Files.newByteChannel(target, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
            } catch (IOException e) {
                result.completeExceptionally(new UncheckedIOException(e));
            }
        }
        return this;
    }

    Duration idleTime() {
        return Duration.ofNanos(System.nanoTime() - lastHeard);
    }

    @Override
    public synchronized void onSubscribe(Flow.Subscription given) {
        subscription = given;
        if (result.isDone()) {
            given.cancel();
        } else {
            given.request(Long.MAX_VALUE);
        }
    }

    @Override
    public synchronized void onNext(List<ByteBuffer> buffers) {
        lastHeard = System.nanoTime();
        try {
            for (ByteBuffer buffer : buffers) {
                received += buffer.remaining();
                if (received > (success ? request.maxBytes() : ERROR_BYTES)) {
                    overflow();
                    return;
                }
                while (buffer.hasRemaining()) {
                    sink.write(buffer);
                }
            }
        } catch (IOException e) {
            result.completeExceptionally(new UncheckedIOException(e));
            cancel();
        }
    }

    private void overflow() {
        if (success) {
            result.completeExceptionally(new RegistryException("the registry sent more than the " + request.maxBytes()
                    + " bytes allowed for this part of an image; push the image again"));
        } else {
            onComplete();
        }
        cancel();
    }

    @Override
    public void onError(Throwable failure) {
        result.completeExceptionally(failure);
    }

    @Override
    public synchronized void onComplete() {
        result.complete(memory.toByteArray());
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return result;
    }

    private void cancel() {
        if (subscription != null) {
            subscription.cancel();
        }
    }

    @Override
    public synchronized void close() {
        result.cancel(false);
        try {
            sink.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
