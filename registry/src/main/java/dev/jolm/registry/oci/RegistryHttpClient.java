package dev.jolm.registry.oci;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.net.proxy.ProxyConfig;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumRateHttpResponse;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TransferRateEnforcer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionSpec;
import okhttp3.Dns;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sends single HTTP requests, applying the address restrictions, proxy settings and timeouts. */
final class RegistryHttpClient {
    private static final int ERROR_BYTES = 64 << 10;

    /** Socket buffers hide an upload's progress, and a registry may take minutes to store a large blob. */
    private static final int UPLOAD_WINDOWS = 10;

    private static final ExecutorService LOOKUPS = Executors.newCachedThreadPool(DaemonThreads.named("dns"));

    private record Route(Optional<ProxyConfig> proxy, boolean plain, boolean insecure) {}

    /** Connects only to the addresses that were checked. Equal ones share connections. */
    private record CheckedAddresses(Set<InetAddress> addresses) implements Dns {
        @Override
        public List<InetAddress> lookup(String host) {
            return List.copyOf(addresses);
        }
    }

    /** A proxy answered a request for a tunnel with 407. */
    private static final class TunnelRefusedException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private final RegistrySettings settings;
    private final RegistryTimeouts timeouts;
    private final EgressPolicy egressPolicy;
    private final Dns resolver;
    private final Supplier<X509TrustManager> trust;
    private final Map<Route, OkHttpClient> clients = new ConcurrentHashMap<>();

    RegistryHttpClient(RegistrySettings settings, RegistryTimeouts timeouts, EgressPolicy egressPolicy) {
        this(settings, timeouts, egressPolicy, host -> List.of(InetAddress.getAllByName(host)));
    }

    RegistryHttpClient(RegistrySettings settings, RegistryTimeouts timeouts, EgressPolicy egressPolicy, Dns resolver) {
        this.egressPolicy = egressPolicy;
        this.settings = settings;
        this.timeouts = timeouts;
        this.resolver = resolver;
        List<X509Certificate> authorities = RegistryTrustStore.read(settings.caFiles());
        this.trust = Suppliers.memoize(() -> RegistryTrustStore.systemAnd(authorities, settings.environment()));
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
        List<InetAddress> addresses = addresses(uri);
        addresses.forEach(address -> allowed.require(uri.getHost(), address));
        OkHttpClient client = clients.computeIfAbsent(new Route(proxy, isPlain(uri), isInsecure(uri)), this::client);
        if (proxy.isEmpty()) {
            client = client.newBuilder()
                    .dns(new CheckedAddresses(ImmutableSet.copyOf(addresses)))
                    .build();
        }
        boolean uploading = request.body().size() > ImageSizeLimits.DOCUMENT_BYTES;
        var meter = new TransferRateEnforcer(timeouts.rate().times(uploading ? UPLOAD_WINDOWS : 1));
        try (var response = MinimumRateHttpResponse.send(client, build(request, proxy, meter), meter)) {
            return new RegistryResponse(
                    uri, response.status(), response.headers(), receive(response, request.target()));
        } catch (TunnelRefusedException e) {
            return new RegistryResponse(uri, 407, Headers.of(), new byte[0]);
        }
    }

    private static byte[] receive(MinimumRateHttpResponse response, @Nullable BlobReceiver target) throws IOException {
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
        Optional<ProxyConfig> proxy =
                ProxyConfig.forHost(uri.getHost(), port(uri), variable, settings.environment(), RegistryException::new);
        if (proxy.filter(ProxyConfig::isSecure).isPresent()) {
            throw new RegistryException(variable + " names an HTTPS proxy; images need an HTTP proxy");
        }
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

    /** A proxy does its own lookup. */
    private List<InetAddress> addresses(URI uri) throws UnknownHostException {
        Optional<InetAddress> literal = EgressAddressFilter.literal(uri.getHost());
        return literal.isPresent() || proxy(uri).isPresent() ? literal.stream().toList() : lookUp(uri.getHost());
    }

    /** A lookup ignores interrupts, so another thread waits for it. */
    private List<InetAddress> lookUp(String host) throws UnknownHostException {
        try {
            return LOOKUPS.submit(() -> resolver.lookup(host)).get();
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

    private OkHttpClient client(Route route) {
        OkHttpClient.Builder client =
                MinimumRateHttpResponse.newClient(timeouts.connect()).proxy(Proxy.NO_PROXY);
        route.proxy.ifPresent(proxy -> client.proxy(
                        new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port())))
                .proxyAuthenticator((unused, challenge) -> tunnelRequest(proxy, challenge)));
        if (route.plain) {
            return client.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)).build();
        }
        if (route.insecure) {
            client.hostnameVerifier((host, session) -> true);
        }
        X509TrustManager trusted = route.insecure ? TlsContextFactory.TRUST_ALL : trust.get();
        return client.sslSocketFactory(TlsContextFactory.create(null, trusted).getSocketFactory(), trusted)
                .build();
    }

    /** OkHttp asks before it opens a tunnel, with a challenge of its own making, and again if the proxy refuses. */
    private static Request tunnelRequest(ProxyConfig proxy, Response challenge) throws TunnelRefusedException {
        if (!"OkHttp-Preemptive".equals(challenge.header("Proxy-Authenticate"))) {
            throw new TunnelRefusedException();
        }
        return withProxyLogin(challenge.request().newBuilder(), proxy).build();
    }

    private static Request.Builder withProxyLogin(Request.Builder request, ProxyConfig proxy) {
        return proxy.user().isEmpty()
                ? request
                : request.header(
                        "Proxy-Authorization", RegistryLogin.basicAuthorization(proxy.user(), proxy.password()));
    }

    private static Request.Builder build(
            RegistryRequest request, Optional<ProxyConfig> proxy, TransferRateEnforcer meter) {
        HttpUrl url = HttpUrl.parse(request.uri().toString());
        if (url == null) {
            throw new RegistryException(
                    request.uri().getHost() + " has an invalid address or port; check the image's name");
        }
        boolean hasBody = !Set.of("GET", "HEAD").contains(request.method());
        Request.Builder builder = new Request.Builder()
                .url(url)
                .method(request.method(), hasBody ? new ProgressReportingRequestBody(request.body(), meter) : null)
                .header("User-Agent", "jolm");
        BlobReceiver target = request.target();
        try {
            request.with("Range", target == null ? "" : target.nextRange())
                    .headers()
                    .forEach(builder::header);
        } catch (IllegalArgumentException e) {
            // Its message would quote the header, which may be a token.
            throw new RegistryException(
                    "a token contains characters that are not valid in an HTTP header; log in again");
        }
        // Inside a tunnel, the proxy's password would reach the registry.
        return proxy.isPresent() && !url.isHttps() ? withProxyLogin(builder, proxy.get()) : builder;
    }
}
