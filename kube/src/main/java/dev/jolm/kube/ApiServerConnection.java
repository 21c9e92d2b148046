package dev.jolm.kube;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.jolm.api.InputException;
import dev.jolm.kube.auth.Credential;
import dev.jolm.kube.auth.CredentialCache;
import dev.jolm.kube.auth.UserCredentials;
import dev.jolm.kube.config.KubeconfigContext;
import dev.jolm.kube.http.ConnectionFailures;
import dev.jolm.kube.http.HttpCall;
import dev.jolm.kube.http.HttpTransport;
import dev.jolm.kube.http.RequestTimeout;
import dev.jolm.kube.http.ResponseBodyStream;
import dev.jolm.kube.http.ServerEndpoint;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import javax.net.ssl.SSLException;

/** Sends requests to one API server as one user, and decides when to send them again. */
final class ApiServerConnection implements AutoCloseable {
    static final String METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
    static final String METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    private static final Duration RETRY_DELAY = Duration.ofMillis(100);

    /** As in kubectl. */
    private static final int MAX_REQUESTED_RETRIES = 10;

    @SuppressWarnings("ArrayRecordComponent")
    record Response(int code, List<String> warnings, Optional<Duration> retryAfter, byte[] body) {}

    private final String namespace;
    private final ServerEndpoint endpoint;
    private final List<Map.Entry<String, String>> impersonation;
    private final CredentialCache credentials;
    private final HttpTransport transport;
    private final Set<ListWatcher> watchers = ConcurrentHashMap.newKeySet();
    private volatile boolean open = true;

    ApiServerConnection(KubeconfigContext context, Map<String, String> environment) {
        namespace = context.namespace();
        endpoint = ServerEndpoint.of(context.cluster(), environment);
        impersonation = ImpersonationHeaders.of(context.user());
        credentials = UserCredentials.of(context, endpoint.isSecure(), environment);
        transport = new HttpTransport(endpoint);
    }

    String server() {
        return endpoint.url();
    }

    String namespace() {
        return namespace;
    }

    boolean isOpen() {
        return open;
    }

    /** The watches that use this connection. Each adds and removes itself. */
    Set<ListWatcher> watchers() {
        return watchers;
    }

    /**
     * Tries again as often as kubectl if the server says when, as long as that is within the timeout. Otherwise tries
     * once more after a transient failure, unless that took long, as with a webhook that hangs. Callers retry whole
     * operations from current state, so more attempts would only hide the error.
     *
     * @param beforeAttempt may throw to prevent an attempt, as when leadership was lost during the delay
     */
    Response send(HttpCall call, RequestTimeout timeout, Runnable beforeAttempt) {
        long startedNanos = System.nanoTime();
        Duration quick = timeout.duration().dividedBy(10);
        for (int retries = 0; ; retries++) {
            Duration delay = RETRY_DELAY;
            try {
                Response response = sendOnce(call, timeout.remainingSince(startedNanos), beforeAttempt);
                delay = response.retryAfter.orElse(delay);
                boolean again = response.retryAfter.isPresent()
                        ? retries < MAX_REQUESTED_RETRIES
                                && isWithin(timeout.duration().minus(quick).minus(delay), startedNanos)
                        : retries == 0 && isWithin(quick, startedNanos);
                if ((response.code != 429 && response.code < 500) || !again) {
                    return response;
                }
            } catch (ApiException e) {
                boolean mayPass = e.getCause() instanceof IOException
                        && open
                        && !Thread.currentThread().isInterrupted();
                if (!mayPass || retries > 0 || !isWithin(quick, startedNanos)) {
                    throw e;
                }
            }
            try {
                TimeUnit.MILLISECONDS.sleep(delay.toMillis());
            } catch (InterruptedException e) {
                throw interrupted(e);
            }
        }
    }

    private static boolean isWithin(Duration limit, long startedNanos) {
        return System.nanoTime() - startedNanos <= limit.toNanos();
    }

    private Response sendOnce(HttpCall call, RequestTimeout timeout, Runnable beforeAttempt) {
        try (ResponseBodyStream response = start(call, timeout, beforeAttempt, ResponseBodyStream::ofRequest)) {
            Optional<Duration> retryAfter = response.headers("Retry-After").stream()
                    .filter(seconds -> seconds.matches("\\d{1,6}"))
                    .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
                    .findFirst();
            return new Response(response.code(), response.headers("Warning"), retryAfter, response.readAllBytes());
        } catch (IOException e) {
            throw failed(e);
        }
    }

    /**
     * Returns once the response headers have arrived.
     *
     * @param lifetime by when the server must have ended the response
     */
    WatchEventStream watch(HttpCall call, RequestTimeout timeout, Duration lifetime) {
        return new WatchEventStream(
                start(call, timeout, () -> {}, left -> ResponseBodyStream.ofWatch(left, lifetime)), this::failed);
    }

    /** After a 401, renews the credential, and tries once more if that gave another one. */
    private ResponseBodyStream start(
            HttpCall call,
            RequestTimeout timeout,
            Runnable beforeAttempt,
            Function<RequestTimeout, ResponseBodyStream> newResponse) {
        long startedNanos = System.nanoTime();
        Credential credential = credential(timeout);
        for (boolean isFirst = true; ; isFirst = false) {
            // Only now, since a plugin may have taken any time.
            beforeAttempt.run();
            ResponseBodyStream response = newResponse.apply(timeout.remainingSince(startedNanos));
            transmit(call, credential, response);
            if (response.code() != 401 || !isFirst) {
                return response;
            }
            Credential rejected = credential;
            credentials.reject(rejected);
            try {
                credential = credential(timeout.remainingSince(startedNanos));
            } catch (ApiException e) {
                response.close();
                throw e;
            }
            if (credential.provesTheSameAs(rejected)) {
                return response;
            }
            response.close();
        }
    }

    private Credential credential(RequestTimeout timeout) {
        try {
            if (open) {
                return credentials.get(timeout);
            }
        } catch (InputException e) {
            throw cannotLogIn(e);
        } catch (TimeoutException e) {
            throw new ApiException("timed out waiting for the credentials for " + server(), e);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (CancellationException closedMeanwhile) {
            // Reported below.
        }
        throw new ApiException(0, "the connection is closed");
    }

    private void transmit(HttpCall call, Credential credential, ResponseBodyStream response) {
        boolean impersonates =
                call.headers().stream().anyMatch(header -> header.getKey().equals(ImpersonationHeaders.USER));
        HttpCall sent = impersonates ? call : call.with(impersonation);
        if (!credential.authorization().isEmpty()) {
            sent = sent.with("Authorization", credential.authorization());
        }
        try {
            transport.send(sent, credential.certificate(), response);
        } catch (IOException e) {
            if (e.getCause() instanceof SSLException && credential.certificate().isPresent()) {
                // A gateway may reject an old certificate in the handshake, instead of with a 401.
                credentials.reject(credential);
                if (!credential.certificate().get().hasMatchingKey()) {
                    throw cannotLogIn(new InputException(
                            "the private key does not match the client certificate", "log in again"));
                }
            }
            throw failed(e);
        }
    }

    private ApiException cannotLogIn(InputException cause) {
        return new ApiException("cannot log in to " + server() + ": " + cause.getMessage(), cause);
    }

    private static ApiException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new ApiException("interrupted while waiting for the API server", e);
    }

    private ApiException failed(IOException failure) {
        if (Thread.currentThread().isInterrupted()) {
            return new ApiException("interrupted while waiting for the API server", failure);
        }
        if (failure instanceof JsonProcessingException) {
            return new ApiException("the watch stream was interrupted", failure);
        }
        String route =
                endpoint.proxy().map(proxy -> " through the proxy " + proxy).orElse("");
        return new ApiException(
                "cannot reach the API server at " + server() + route + ": " + ConnectionFailures.describe(failure),
                failure);
    }

    @Override
    public void close() {
        open = false;
        credentials.close();
        transport.close();
    }
}
