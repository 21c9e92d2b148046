package dev.jolm.registry;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InterruptChecks;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP response whose headers and body must arrive at a minimum rate. A socket ignores interrupts, so another thread
 * does the transfer. Closing a response before its end closes the connection.
 */
public final class MinimumRateHttpResponse implements AutoCloseable {
    private static final String STATUS = "Jolm-Status";
    private static final ExecutorService TRANSFERS = Executors.newCachedThreadPool(DaemonThreads.named("http"));

    private final Headers headers;
    private final Transfer transfer;

    private MinimumRateHttpResponse(Headers headers, Transfer transfer) {
        this.headers = headers;
        this.transfer = transfer;
    }

    /** A client for {@link #send}. It races the addresses of a host, and returns every status to its caller. */
    public static OkHttpClient.Builder newClient(Duration connectTimeout) {
        return new OkHttpClient.Builder()
                .protocols(List.of(Protocol.HTTP_1_1))
                .connectTimeout(connectTimeout)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .addNetworkInterceptor(MinimumRateHttpResponse::hideStatus);
    }

    /** OkHttp repeats a request after some statuses, such as 503, and has no setting that turns all of that off. */
    private static Response hideStatus(Interceptor.Chain chain) throws IOException {
        Response response = chain.proceed(chain.request());
        return response.newBuilder()
                .code(200)
                .header(STATUS, String.valueOf(response.code()))
                .build();
    }

    /** Returns when the headers have arrived. */
    public static MinimumRateHttpResponse send(OkHttpClient client, Request.Builder request, TransferRateEnforcer meter)
            throws IOException {
        InterruptChecks.check();
        // Digests, ranges and size limits apply to the bytes as they are sent.
        var transfer = new Transfer(
                client.newCall(request.header("Accept-Encoding", "identity").build()), meter);
        TRANSFERS.execute(transfer::run);
        MinimumRateHttpResponse answered = null;
        try {
            TransferRateEnforcer.TimedWait<Headers, ExecutionException> headers = transfer.headers::get;
            answered = new MinimumRateHttpResponse(meter.await(headers), transfer);
            return answered;
        } catch (SlowTransferException e) {
            throw new HttpTimeoutException(
                    "it did not answer within " + meter.window().toSeconds() + " s");
        } catch (ExecutionException e) {
            throw asIoException(e.getCause());
        } finally {
            if (answered == null) {
                transfer.close();
            }
        }
    }

    public int status() {
        return Integer.parseInt(requireNonNull(headers.get(STATUS)));
    }

    public Headers headers() {
        return headers;
    }

    /** A read throws {@link SlowTransferException}, or is cancelled by an interrupt, instead of blocking for long. */
    public InputStream body() {
        return transfer;
    }

    @Override
    public void close() {
        transfer.close();
    }

    private static IOException asIoException(@Nullable Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RegistryException fromRequestBody) {
            throw fromRequestBody;
        }
        // An address that answered says more than the first, which may merely be down.
        for (Throwable other : failure == null ? new Throwable[0] : failure.getSuppressed()) {
            if (other instanceof SSLException handshake) {
                return handshake;
            }
        }
        if (failure instanceof SocketTimeoutException) {
            // Only connecting has a timeout.
            return new HttpConnectTimeoutException("connect timed out");
        }
        return failure instanceof IOException cause ? cause : new IOException(failure);
    }

    /** Passes a response from the thread that runs the call to the thread that reads this stream. */
    private static final class Transfer extends InputStream {
        private static final int CHUNK_BYTES = 8 << 10;
        private static final int READ_AHEAD = 16;

        private final Call call;
        private final TransferRateEnforcer meter;
        private final CompletableFuture<Headers> headers = new CompletableFuture<>();
        private final Semaphore room = new Semaphore(READ_AHEAD);

        /** Ends with an empty element. */
        private final BlockingQueue<Optional<ByteBuffer>> arrived = new LinkedBlockingQueue<>();

        private volatile @Nullable Throwable failure;
        private ByteBuffer unread = ByteBuffer.allocate(0);
        private boolean drained;

        Transfer(Call call, TransferRateEnforcer meter) {
            this.call = call;
            this.meter = meter;
        }

        private void run() {
            try (Response response = call.execute()) {
                headers.complete(response.headers());
                receive(response.body().byteStream());
            } catch (IOException | RuntimeException | Error e) {
                failure = e;
                headers.completeExceptionally(e);
            } finally {
                arrived.add(Optional.empty());
            }
        }

        private void receive(InputStream body) throws IOException {
            while (!call.isCanceled()) {
                byte[] chunk = new byte[CHUNK_BYTES];
                int count = body.read(chunk);
                if (count < 0) {
                    return;
                }
                meter.add(count);
                arrived.add(Optional.of(ByteBuffer.wrap(chunk, 0, count)));
                room.acquireUninterruptibly();
            }
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (!unread.hasRemaining() && length > 0) {
                if (drained) {
                    return end();
                }
                Optional<ByteBuffer> next = meter.await(this::poll);
                drained = next.isEmpty();
                unread = next.orElse(unread);
                room.release();
            }
            int count = Math.min(length, unread.remaining());
            unread.get(into, offset, count);
            return count;
        }

        private int end() throws IOException {
            if (failure != null) {
                throw asIoException(failure);
            }
            return -1;
        }

        private Optional<ByteBuffer> poll(long timeout, TimeUnit unit) throws InterruptedException, TimeoutException {
            return Optional.ofNullable(arrived.poll(timeout, unit)).orElseThrow(TimeoutException::new);
        }

        /** The connection of a complete response is back in the pool, and is not affected. */
        @Override
        public void close() {
            call.cancel();
            room.release();
        }
    }
}
