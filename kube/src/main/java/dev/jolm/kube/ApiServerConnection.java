package dev.jolm.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.ConnectException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The HTTP clients for one API server. */
final class ApiServerConnection implements AutoCloseable {
    static final String METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    static final String METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    private final Config config;
    private final HttpClient requests;
    private @Nullable HttpClient streams;
    private volatile boolean open = true;

    ApiServerConnection(Config config) {
        this.config = config;
        this.requests = builder().build();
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

    HttpRequest.Builder request(String pathAndQuery) {
        return requests.newHttpRequestBuilder()
                .uri(server() + pathAndQuery)
                .timeout(config.getRequestTimeout(), TimeUnit.MILLISECONDS);
    }

    HttpResponse<byte[]> send(HttpRequest request) {
        return await(requests.sendAsync(request, byte[].class));
    }

    /** Returns once the response headers have arrived. */
    HttpResponse<AsyncBody> stream(HttpRequest.Builder request, WatchEventStream consumer) {
        // Some Java versions would apply the request timeout to the whole body.
        var answer = streams().consumeBytes(request.timeout(0, TimeUnit.SECONDS).build(), consumer);
        try {
            return await(answer.copy().orTimeout(config.getRequestTimeout(), TimeUnit.MILLISECONDS));
        } catch (ApiException e) {
            answer.cancel(true);
            throw e;
        }
    }

    /**
     * Uses one connection per stream. Over HTTP/2, watches would use up the server's limit of 100 concurrent streams.
     */
    private synchronized HttpClient streams() {
        if (!open) {
            throw new ApiException(0, "the connection is closed");
        }
        if (streams == null) {
            streams = builder().preferHttp11().build();
        }
        return streams;
    }

    private <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new ApiException("cannot reach the API server at " + server() + ": " + rootCause(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException("interrupted while waiting for the API server", e);
        }
    }

    private static String rootCause(Throwable failure) {
        String cause = "no response";
        for (Throwable next = failure.getCause(); next != null; next = next.getCause()) {
            if (next instanceof UnresolvedAddressException) {
                cause = "unknown host";
            } else if (next.getMessage() != null) {
                cause = next.getMessage();
            } else if (next instanceof ConnectException) {
                cause = "connection refused";
            }
        }
        return cause;
    }

    private HttpClient.Builder builder() {
        HttpClient.Builder builder = new HttpClientFactory(config).newBuilder(config);
        Impersonation.of(config).ifPresent(as -> builder.addOrReplaceInterceptor("as", as));
        return builder;
    }

    @Override
    public synchronized void close() {
        open = false;
        requests.close();
        if (streams != null) {
            streams.close();
        }
    }
}
