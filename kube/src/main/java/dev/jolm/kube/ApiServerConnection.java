package dev.jolm.kube;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpHeaders;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The connections to one API server. Each request in flight has its own, over HTTP/1.1. With HTTP/2, the JDK's client
 * keeps using a connection that has gone silent, and fails requests beyond the server's limit of concurrent streams.
 */
final class ApiServerConnection implements AutoCloseable {
    static final String METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    static final String METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    private static final Duration RETRY_DELAY = Duration.ofMillis(100);

    @SuppressWarnings("ArrayRecordComponent")
    record Response(int code, HttpHeaders headers, byte[] body) {}

    /** An HTTP client with its idle connections. */
    private static final class Pool {
        final HttpClient client;
        volatile boolean hasConnected;

        Pool(HttpClient client) {
            this.client = client;
        }
    }

    private final Config config;
    private final Set<ListWatcher> watchers = ConcurrentHashMap.newKeySet();
    private volatile Pool pool;
    private volatile boolean open = true;

    ApiServerConnection(Config config) {
        this.config = config;
        this.pool = newPool();
    }

    String server() {
        return config.getMasterUrl().replaceFirst("/$", "");
    }

    String namespace() {
        return Objects.toString(config.getNamespace(), "default");
    }

    boolean isOpen() {
        return open;
    }

    /** The watches that use this connection. Each adds and removes itself. */
    Set<ListWatcher> watchers() {
        return watchers;
    }

    HttpRequest.Builder request(String pathAndQuery) {
        return pool.client.newHttpRequestBuilder().uri(server() + pathAndQuery);
    }

    /**
     * Tries once more after a transient failure, unless that took long, as with a webhook that hangs. Callers retry
     * whole operations from current state, so more attempts would only hide the error.
     *
     * @param beforeAttempt may throw to prevent an attempt, as when leadership was lost during the delay
     */
    Response send(HttpRequest.Builder request, RequestTimeout timeout, Runnable beforeAttempt) {
        beforeAttempt.run();
        long startedNanos = System.nanoTime();
        long quickNanos = timeout.duration().toNanos() / 10;
        long delayNanos = RETRY_DELAY.toNanos();
        try {
            Response response = sendOnce(request, timeout);
            if ((response.code != 429 && response.code < 500) || System.nanoTime() - startedNanos > quickNanos) {
                return response;
            }
            delayNanos = Math.max(delayNanos, retryAfter(response).toNanos());
        } catch (ApiException e) {
            if (!open || Thread.currentThread().isInterrupted() || System.nanoTime() - startedNanos > quickNanos) {
                throw e;
            }
        }
        delayNanos = Math.min(delayNanos, 2 * quickNanos);
        try {
            TimeUnit.NANOSECONDS.sleep(delayNanos);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
        beforeAttempt.run();
        return sendOnce(request, timeout.minusNanos(quickNanos + delayNanos));
    }

    private static Duration retryAfter(Response response) {
        String seconds = Objects.toString(response.headers.header("Retry-After"), "");
        return Duration.ofSeconds(seconds.matches("\\d{1,6}") ? Long.parseLong(seconds) : 0);
    }

    private Response sendOnce(HttpRequest.Builder request, RequestTimeout timeout) {
        Pool used = pool;
        try (var body = ResponseBodyStream.ofRequest(timeout)) {
            HttpResponse<AsyncBody> response = start(used, request, timeout.duration(), body);
            return new Response(response.code(), response, body.readAllBytes());
        } catch (IOException e) {
            throw failed(used, e);
        }
    }

    /**
     * Returns once the response headers have arrived.
     *
     * @param lifetime by when the server must have ended the response
     */
    WatchEventStream watch(HttpRequest.Builder request, Duration timeout, Duration lifetime) {
        Pool used = pool;
        var body = ResponseBodyStream.ofWatch(lifetime);
        return new WatchEventStream(start(used, request, timeout, body).code(), body, e -> failed(used, e));
    }

    private HttpResponse<AsyncBody> start(
            Pool used, HttpRequest.Builder request, Duration timeout, ResponseBodyStream body) {
        if (!open) {
            throw new ApiException(0, "the connection is closed");
        }
        var answer = used.client.consumeBytes(
                request.timeout(timeout.toMillis(), TimeUnit.MILLISECONDS).build(), body);
        try {
            HttpResponse<AsyncBody> response = answer.get(body.nanosUntilDeadline(), TimeUnit.NANOSECONDS);
            used.hasConnected = true;
            body.open(response.body());
            return response;
        } catch (ExecutionException e) {
            throw failed(used, e);
        } catch (TimeoutException e) {
            cancel(answer);
            throw failed(used, e);
        } catch (InterruptedException e) {
            cancel(answer);
            throw interrupted(e);
        }
    }

    private static void cancel(CompletableFuture<HttpResponse<AsyncBody>> answer) {
        if (!answer.cancel(true) && !answer.isCompletedExceptionally()) {
            answer.join().body().cancel();
        }
    }

    private static ApiException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new ApiException("interrupted while waiting for the API server", e);
    }

    private ApiException failed(Pool used, Exception failure) {
        if (Thread.currentThread().isInterrupted()) {
            return new ApiException("interrupted while waiting for the API server", failure);
        }
        if (failure instanceof JsonProcessingException) {
            return new ApiException("the watch stream was interrupted", failure);
        }
        String cause = "no response";
        for (Throwable next = failure; next != null; next = next.getCause()) {
            if (next instanceof OutOfMemoryError error) {
                throw error;
            } else if (next instanceof HttpTimeoutException
                    || next instanceof SocketTimeoutException
                    || next instanceof TimeoutException) {
                abandon(used);
                cause = "timed out";
                break;
            } else if (next instanceof UnresolvedAddressException) {
                cause = "unknown host";
            } else if (next.getMessage() != null) {
                cause = next.getMessage();
            } else if (next instanceof ConnectException) {
                cause = "connection refused";
            }
        }
        return new ApiException("cannot reach the API server at " + server() + ": " + cause, failure);
    }

    /**
     * When one connection is dead, the idle ones may be too. The old client is not closed, so that its requests can
     * finish; the JDK frees it after that.
     */
    private synchronized void abandon(Pool suspect) {
        if (open && suspect.equals(pool) && suspect.hasConnected) {
            pool = newPool();
        }
    }

    private Pool newPool() {
        HttpClient.Builder builder =
                new HttpClientFactory(config).newBuilder(config).preferHttp11();
        ImpersonationInterceptor.of(config).ifPresent(as -> builder.addOrReplaceInterceptor("as", as));
        return new Pool(builder.build());
    }

    @Override
    public synchronized void close() {
        open = false;
        pool.client.close();
    }
}
