package dev.jolm.registry.oci;

import com.google.common.base.Suppliers;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumRateHttpResponse;
import dev.jolm.registry.ProxyConfig;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TransferRateEnforcer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Sends single HTTP requests, applying the address restrictions, proxy settings and timeouts. */
final class RegistryHttpClient {
    private static final int ERROR_BYTES = 64 << 10;

    /** Socket buffers hide an upload's progress, and a registry may take minutes to store a large blob. */
    private static final int UPLOAD_WINDOWS = 10;

    private static final ExecutorService LOOKUPS = Executors.newCachedThreadPool(DaemonThreads.named("dns"));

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
        List<X509Certificate> authorities = RegistryTrustStore.read(settings.caFiles());
        this.trust = Suppliers.memoize(() -> RegistryTrustStore.systemAnd(authorities));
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
        boolean uploading = request.body().contentLength() > ImageSizeLimits.DOCUMENT_BYTES;
        var meter = new TransferRateEnforcer(timeouts.rate().times(uploading ? UPLOAD_WINDOWS : 1));
        try (var response = MinimumRateHttpResponse.send(client, build(request, proxy, meter), meter)) {
            return new RegistryResponse(
                    uri, response.status(), response.headers(), receive(response, request.target()));
        }
    }

    private static byte[] receive(MinimumRateHttpResponse response, @Nullable BlobDownloadFile target)
            throws IOException {
        if (response.status() / 100 != 2) {
            return response.body().readNBytes(ERROR_BYTES);
        }
        if (target != null) {
            target.receive(response.status(), response.body());
            return new byte[0];
        }
        byte[] document = MemoryAccount.readUpTo(response.body(), ImageSizeLimits.DOCUMENT_BYTES + 1);
        if (document.length > ImageSizeLimits.DOCUMENT_BYTES) {
            throw ImageSizeLimits.oversizedResponse(ImageSizeLimits.DOCUMENT_BYTES);
        }
        return document;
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
            return addresses(uri).stream().anyMatch(EgressAddressFilter::isLocalHost);
        } catch (UnknownHostException leftToTheExchange) {
            return false;
        }
    }

    /**
     * The client resolves the name again immediately, and gets the same result from the JVM's DNS cache. A proxy does
     * its own lookup.
     */
    private List<InetAddress> addresses(URI uri) throws UnknownHostException {
        Optional<InetAddress> literal = EgressAddressFilter.literal(uri.getHost());
        return literal.isPresent() || proxy(uri).isPresent() ? literal.stream().toList() : lookUp(uri.getHost());
    }

    /** A lookup ignores interrupts, so another thread waits for it. */
    private static List<InetAddress> lookUp(String host) throws UnknownHostException {
        try {
            return LOOKUPS.submit(() -> List.of(InetAddress.getAllByName(host))).get();
        } catch (InterruptedException e) {
            throw InterruptChecks.cancellation(e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownHostException unknown) {
                throw unknown;
            }
            throw DaemonThreads.failureOf(e);
        }
    }

    /** Mirrors are the administrator's choice, and may be a sidecar. */
    private boolean isMirror(URI uri) {
        return settings.mirrors().stream().anyMatch(mirror -> mirror.registry().equalsIgnoreCase(uri.getAuthority()));
    }

    private HttpClient client(Route route) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeouts.connect())
                .sslContext(route.insecure ? TlsContextFactory.create(null, TlsContextFactory.TRUST_ALL) : trust.get())
                .proxy(route.proxy
                        .map(proxy -> ProxySelector.of(InetSocketAddress.createUnresolved(proxy.host(), proxy.port())))
                        .orElse(HttpClient.Builder.NO_PROXY))
                .build();
    }

    private static HttpRequest build(RegistryRequest request, Optional<ProxyConfig> proxy, TransferRateEnforcer meter) {
        BlobDownloadFile target = request.target();
        try {
            HttpRequest.Builder builder = HttpRequest.newBuilder(request.uri())
                    .method(request.method(), new ProgressReportingBodyPublisher(request.body(), meter))
                    .header("User-Agent", "jolm");
            request.with("Range", target == null ? "" : target.nextRange())
                    .headers()
                    .forEach(builder::header);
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
}
