package dev.jolm.registry.oci;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import dev.jolm.net.tls.TlsContexts;
import dev.jolm.registry.AddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.ProxyConfig;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** Sends single HTTP requests, applying the address restrictions, proxy settings and timeouts. */
final class RegistryHttpClient {
    private record Route(Optional<ProxyConfig> proxy, boolean insecure) {}

    private final RegistrySettings settings;
    private final RegistryTimeouts timeouts;
    private final EgressPolicy egressPolicy;
    private final Supplier<SSLContext> trust;
    private final Map<Route, HttpClient> clients = new ConcurrentHashMap<>();

    RegistryHttpClient(RegistrySettings settings, RegistryTimeouts timeouts, EgressPolicy egressPolicy) {
        this.egressPolicy = egressPolicy;
        this.settings = settings;
        this.timeouts = timeouts;
        List<X509Certificate> authorities = RegistryTrust.read(settings.caFiles());
        this.trust = Suppliers.memoize(() -> RegistryTrust.systemAnd(authorities));
    }

    /** Whether the administrator marked this host as insecure. A host without a port matches every port. */
    boolean isInsecure(URI uri) {
        return settings.insecureRegistries().stream()
                .anyMatch(named -> named.equalsIgnoreCase(uri.getHost())
                        || named.equalsIgnoreCase(uri.getHost() + ":" + port(uri)));
    }

    static int port(URI uri) {
        int usual = isPlain(uri) ? 80 : 443;
        return uri.getPort() < 0 ? usual : uri.getPort();
    }

    static boolean isPlain(URI uri) {
        return "http".equalsIgnoreCase(uri.getScheme());
    }

    RegistryResponse exchange(RegistryRequest request) throws IOException {
        URI uri = request.uri();
        Optional<ProxyConfig> proxy = proxy(uri);
        EgressPolicy allowed = isMirror(uri) ? EgressPolicy.ANYWHERE : egressPolicy;
        addresses(uri).forEach(address -> allowed.require(uri.getHost(), address));
        HttpClient client = clients.computeIfAbsent(new Route(proxy, isInsecure(uri)), this::client);
        try (var bodySubscriber = new BoundedBodySubscriber(request)) {
            Future<HttpResponse<byte[]>> pending = client.sendAsync(build(request, proxy), bodySubscriber::start);
            try {
                HttpResponse<byte[]> answer = finish(pending, bodySubscriber, request);
                return new RegistryResponse(uri, answer.statusCode(), answer.headers(), answer.body());
            } finally {
                pending.cancel(true);
            }
        }
    }

    Optional<ProxyConfig> proxy(URI uri) {
        String variable = isPlain(uri) ? "HTTP_PROXY" : "HTTPS_PROXY";
        Optional<ProxyConfig> proxy = ProxyConfig.forHost(uri.getHost(), port(uri), variable, settings.environment());
        if (proxy.filter(ProxyConfig::isSocks).isPresent()) {
            throw new RegistryException(variable + " names a SOCKS proxy; images need an HTTP proxy");
        }
        return proxy;
    }

    /** Decided by the resolved addresses, not by the host name. */
    boolean isLocalHost(URI uri) {
        try {
            return addresses(uri).stream().anyMatch(AddressFilter::isLocalHost);
        } catch (UnknownHostException leftToTheExchange) {
            return false;
        }
    }

    /**
     * The client resolves the name again immediately, and gets the same result from the JVM's DNS cache. A proxy does
     * its own lookup.
     */
    private List<InetAddress> addresses(URI uri) throws UnknownHostException {
        return proxy(uri).isPresent()
                ? AddressFilter.literal(uri.getHost()).stream().toList()
                : List.of(InetAddress.getAllByName(uri.getHost()));
    }

    /** Mirrors are the administrator's choice, and may be a sidecar. */
    private boolean isMirror(URI uri) {
        return settings.mirrors().stream().anyMatch(mirror -> mirror.registry().equalsIgnoreCase(uri.getAuthority()));
    }

    private HttpClient client(Route route) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeouts.connect())
                .sslContext(route.insecure ? TlsContexts.create(null, TlsContexts.TRUST_ALL) : trust.get())
                .proxy(route.proxy
                        .map(proxy -> ProxySelector.of(InetSocketAddress.createUnresolved(proxy.host(), proxy.port())))
                        .orElse(HttpClient.Builder.NO_PROXY))
                .build();
    }

    private static HttpRequest build(RegistryRequest request, Optional<ProxyConfig> proxy) {
        try {
            HttpRequest.Builder builder = HttpRequest.newBuilder(request.uri())
                    .method(request.method(), request.body())
                    .header("User-Agent", "jolm");
            request.headers().forEach(builder::header);
            proxy.filter(through -> !through.user().isEmpty())
                    .ifPresent(through -> builder.header(
                            "Proxy-Authorization",
                            RegistryLogin.basicAuthorization(through.user(), through.password())));
            return builder.build();
        } catch (IllegalArgumentException e) {
            // Its message would quote the header, which may be a token.
            throw new RegistryException(
                    "a token contains characters that are not valid in an HTTP header; log in again");
        }
    }

    private <T> T finish(Future<T> pending, BoundedBodySubscriber bodySubscriber, RegistryRequest request)
            throws IOException {
        long start = System.nanoTime();
        boolean uploading = request.body().contentLength() > ImageLimits.DOCUMENT_BYTES;
        while (System.nanoTime() - start < timeouts.transfer().toNanos()) {
            Duration left = uploading ? timeouts.silence() : timeouts.silence().minus(bodySubscriber.idleTime());
            if (left.isNegative()) {
                throw new HttpTimeoutException(
                        "it sent nothing for " + timeouts.silence().toSeconds() + " s");
            }
            try {
                return pending.get(left.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException notYet) {
                // Data may have arrived in the meantime; the next iteration checks.
            } catch (ExecutionException e) {
                throw unwrap(e);
            } catch (InterruptedException e) {
                throw RetryingTransport.interrupted(e);
            }
        }
        throw new HttpTimeoutException(
                "one transfer took more than " + timeouts.transfer().toMinutes() + " min");
    }

    private static IOException unwrap(ExecutionException failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            Throwables.throwIfInstanceOf(cause, RegistryException.class);
            Throwables.throwIfInstanceOf(cause, UncheckedIOException.class);
        }
        return failure.getCause() instanceof IOException cause ? cause : new IOException(failure.getCause());
    }
}
