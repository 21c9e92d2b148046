package dev.jolm.registry.oci;

import com.google.common.base.Throwables;
import dev.jolm.api.Backoff;
import dev.jolm.api.InterruptChecks;
import dev.jolm.registry.ConnectionErrorFormatter;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.SlowTransferException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Sends registry requests: chooses HTTP or HTTPS, follows redirects, and retries transient failures. */
sealed class RetryingTransport permits OciLayoutTransport {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final RegistryHttpClient httpClient;
    private final RegistryTimeouts timeouts;
    private final Map<String, URI> origins = new ConcurrentHashMap<>();

    RetryingTransport(RegistrySettings settings, RegistryTimeouts timeouts, EgressPolicy egressPolicy) {
        this.httpClient = new RegistryHttpClient(settings, timeouts, egressPolicy);
        this.timeouts = timeouts;
    }

    /** The scheme, host and port of a registry. */
    URI origin(String registry) {
        String authority = registry.equals(ImageReference.DOCKER_HUB) ? "registry-1.docker.io" : registry;
        URI secure = uri("https", authority);
        if (!EgressAddressFilter.isLoopback(secure.getHost()) && !httpClient.isInsecure(secure)) {
            return secure;
        }
        URI known = origins.get(registry);
        if (known == null) {
            known = probe(secure, uri("http", authority));
            origins.put(registry, known);
        }
        return known;
    }

    /** Call after a failure, because the registry may have switched between HTTP and HTTPS. */
    void forget(String registry) {
        origins.remove(registry);
    }

    /** Sends a request whose {@code Authorization} header is only for the host that it names. */
    RegistryResponse send(RegistryRequest request, URI origin) {
        String authorization = request.headers().getOrDefault(RegistryRequest.AUTHORIZATION, "");
        return send(request, origin, uri -> sameOrigin(uri, request.uri()) ? authorization : "");
    }

    /**
     * Sends a request for the registry at {@code origin}.
     *
     * @param authorizations the {@code Authorization} header for each location on the way; may be empty
     * @return the final response, whatever its status
     */
    RegistryResponse send(RegistryRequest request, URI origin, Function<URI, String> authorizations) {
        URI uri = request.uri();
        for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
            requireSafe(uri, origin);
            RegistryResponse response =
                    sendWithRetries(request.at(uri).with(RegistryRequest.AUTHORIZATION, authorizations.apply(uri)));
            if (!REDIRECTS.contains(response.status())) {
                return response;
            }
            uri = response.location();
            if (!sameOrigin(uri, request.uri()) && request.method().equals("POST")) {
                // The body of a token request holds a secret.
                return response;
            }
        }
        throw new RegistryException(
                "the registry redirects more than " + MAX_REDIRECTS + " times; contact its administrator");
    }

    static boolean sameOrigin(URI one, URI other) {
        return other.getScheme().equalsIgnoreCase(one.getScheme())
                && other.getHost().equalsIgnoreCase(one.getHost())
                && RegistryHttpClient.port(one) == RegistryHttpClient.port(other);
    }

    private static URI uri(String scheme, String authority) {
        try {
            return new URI(scheme + "://" + authority).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new RegistryException(authority + " is not a valid host; check the image's name", e);
        }
    }

    /** Probes without credentials. A loopback registry usually uses plain HTTP, so that is tried first. */
    private URI probe(URI secure, URI plain) {
        boolean loopback = EgressAddressFilter.isLoopback(secure.getHost());
        URI first = loopback ? plain : secure;
        URI second = loopback ? secure : plain;
        try {
            // 400 is how servers say that they expect TLS.
            return httpClient
                                    .exchange(RegistryRequest.of("GET", first.resolve("/v2/")))
                                    .status()
                            == 400
                    ? second
                    : first;
        } catch (HttpTimeoutException e) {
            if (RegistryHttpClient.port(first) == RegistryHttpClient.port(second)) {
                throw unreachable(first, e);
            }
            return second;
        } catch (IOException e) {
            return second;
        }
    }

    /** The registry chooses redirects and token services, so they must not weaken the request's security. */
    private void requireSafe(URI uri, URI origin) {
        String host = uri.getHost();
        if (host == null
                || uri.getPort() > 0xFFFF
                || !(RegistryHttpClient.isPlain(uri) || "https".equalsIgnoreCase(uri.getScheme()))) {
            throw new RegistryException(
                    "the registry points to a location that is not an HTTP URL; contact its administrator");
        }
        if (sameOrigin(uri, origin) || httpClient.isInsecure(uri)) {
            return;
        }
        boolean loopback = httpClient.isLocalHost(uri);
        if (loopback ? !httpClient.isLocalHost(origin) : RegistryHttpClient.isPlain(uri)) {
            throw new RegistryException(
                    "the registry points to " + host + (loopback ? ", which is this machine" : " over plain HTTP")
                            + "; if that is intended, allow it with --insecure-registry " + host);
        }
    }

    private RegistryResponse sendWithRetries(RegistryRequest request) {
        int attempt = 0;
        while (true) {
            attempt++;
            long downloaded = request.downloaded();
            Duration pause = new Backoff(timeouts.firstRetry(), timeouts.longestRetry()).delay(attempt);
            try {
                RegistryResponse response = httpClient.exchange(request);
                pause = retryAfter(response).orElse(pause);
                if (!isTransient(response.status())
                        || attempt == RegistryTimeouts.ATTEMPTS
                        || pause.compareTo(timeouts.longestRetry()) > 0) {
                    return response;
                }
            } catch (IOException e) {
                if (request.downloaded() - downloaded >= timeouts.rate().bytes()
                        && !(e instanceof HttpTimeoutException)) {
                    // A download may break any number of times, as long as it advances.
                    attempt = 0;
                } else if (!isConnectionLost(e) || attempt == RegistryTimeouts.ATTEMPTS) {
                    throw unreachable(request.uri(), e);
                }
            }
            try {
                Thread.sleep(pause.toMillis());
            } catch (InterruptedException e) {
                throw InterruptChecks.cancellation(e);
            }
        }
    }

    private static boolean isTransient(int status) {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }

    /** A host that is down or unresponsive is reported immediately, and the caller decides when to retry. */
    private static boolean isConnectionLost(IOException failure) {
        return !(failure instanceof ConnectException
                || failure instanceof NoRouteToHostException
                || failure instanceof UnknownHostException
                || failure instanceof HttpTimeoutException
                || failure instanceof SSLException);
    }

    private static Optional<Duration> retryAfter(RegistryResponse response) {
        String value = response.header("Retry-After").strip();
        if (value.isEmpty() || value.matches("[0-9]{1,12}")) {
            return value.isEmpty() ? Optional.empty() : Optional.of(Duration.ofSeconds(Long.parseLong(value)));
        }
        try {
            Instant then = ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            return Optional.of(Duration.between(Instant.now(), then)).filter(wait -> !wait.isNegative());
        } catch (DateTimeParseException malformed) {
            return Optional.empty();
        }
    }

    private RegistryException unreachable(URI uri, IOException failure) {
        String host = uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
        String cause = failure instanceof SSLPeerUnverifiedException
                ? "it is for another name"
                : ConnectionErrorFormatter.describe(failure);
        String message;
        if (failure instanceof SSLPeerUnverifiedException
                || Throwables.getCausalChain(failure).stream().anyMatch(CertificateException.class::isInstance)) {
            message = "the certificate of " + host + " is not trusted: " + cause
                    + "; renew it if it has expired or is for another name, or add its CA with --registry-ca";
        } else if (failure instanceof SlowTransferException) {
            message = host + " is too slow"
                    + httpClient
                            .proxy(uri)
                            .map(proxy -> " through the proxy " + proxy)
                            .orElse("") + ": " + cause + "; check the registry and the network, or use a mirror";
        } else if (failure instanceof SSLException) {
            message = "no TLS connection to " + host + ": " + cause
                    + "; if it uses plain HTTP, allow that with --insecure-registry " + host;
        } else {
            message = httpClient
                    .proxy(uri)
                    .map(proxy -> "no response from " + host + " through the proxy " + proxy + ": " + cause
                            + "; check the proxy, or exempt the host in NO_PROXY")
                    .orElse("no response from " + host + ": " + cause
                            + "; check the name, and that the registry is up and reachable");
        }
        return new RegistryUnreachableException(message, failure);
    }
}
