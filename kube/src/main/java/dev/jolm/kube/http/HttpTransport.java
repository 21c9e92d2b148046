package dev.jolm.kube.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.DaemonThreads;
import dev.jolm.net.proxy.ProxyConfig;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Socks5;
import org.eclipse.jetty.client.Socks5Proxy;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/**
 * The connections to one server. Each request in flight has its own, over HTTP/1.1, so that neither a connection that
 * has gone silent nor the server's limit of concurrent streams holds up other requests.
 */
public final class HttpTransport implements AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(90);
    private static final int MAX_CONNECTIONS = 4096;

    /** Tokens that list a user's groups, and the server's warnings, can be far larger than Jetty's default. */
    private static final int MAX_HEADER_BYTES = 1 << 20;

    /** Stands in where Jetty wants a {@link URI}, which cannot hold a host with an underscore. */
    private static final URI PLACEHOLDER = URI.create("http://placeholder.invalid");

    private final ServerEndpoint endpoint;
    private final ClientTlsFactory tls;
    private final HttpClient client;

    /** Jetty keeps a pool for each tag. An abandoned pool finishes its requests, and goes once it is idle. */
    private final AtomicLong pool = new AtomicLong();

    private Optional<ClientCertificate> presented = Optional.empty();

    public HttpTransport(ServerEndpoint endpoint) {
        this.endpoint = endpoint;
        this.tls = new ClientTlsFactory(endpoint);
        this.client = newClient(tls);
        endpoint.proxy().ifPresent(this::useProxy);
        LifeCycle.start(client);
        // Jetty would answer 401s and redirects itself, without the credentials, and ask for compression.
        client.getProtocolHandlers().remove("www-authenticate");
        client.getProtocolHandlers().remove("proxy-authenticate");
        client.getProtocolHandlers().remove("redirect");
        client.getContentDecoderFactories().clear();
    }

    private static HttpClient newClient(ClientTlsFactory tls) {
        var threads = new QueuedThreadPool(16, 2, 60_000, 0, null, null, DaemonThreads.named("api-client"));
        threads.setStopTimeout(0);
        var connector = new ClientConnector();
        connector.setSelectors(1);
        connector.setSslContextFactory(tls);
        connector.setExecutor(threads);
        connector.setScheduler(new ScheduledExecutorScheduler("jolm-api-timer", true));
        var http = new HttpClientTransportOverHTTP(connector);
        // The cache of parsed headers takes about 100 KiB for each connection, and every watch has one.
        http.setHeaderCacheSize(0);
        var client = new HttpClient(http);
        client.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
        client.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        client.setDestinationIdleTimeout(IDLE_TIMEOUT.toMillis());
        client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
        client.setMaxRequestsQueuedPerDestination(MAX_CONNECTIONS);
        client.setMaxRequestHeadersSize(MAX_HEADER_BYTES);
        client.setMaxResponseHeadersSize(MAX_HEADER_BYTES);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setUserAgentField(new HttpField(HttpHeader.USER_AGENT, "jolm"));
        return client;
    }

    private void useProxy(ProxyConfig proxy) {
        var address = new Origin.Address(proxy.host(), proxy.port());
        if (proxy.isSocks()) {
            var socks = new Socks5Proxy(address, false);
            if (!proxy.user().isEmpty()) {
                socks.putAuthenticationFactory(
                        new Socks5.UsernamePasswordAuthenticationFactory(proxy.user(), proxy.password(), UTF_8));
            }
            client.getProxyConfiguration().addProxy(socks);
            return;
        }
        client.getProxyConfiguration().addProxy(new HttpProxy(address, proxy.isSecure()) {
            @Override
            public URI getURI() {
                return PLACEHOLDER;
            }
        });
        client.getRequestListeners().addBeginListener(request -> {
            if (!proxy.user().isEmpty() && (request.getMethod().equals("CONNECT") || !endpoint.isSecure())) {
                request.headers(headers ->
                        headers.put(HttpHeader.PROXY_AUTHORIZATION, HttpCall.basic(proxy.user(), proxy.password())));
            }
        });
    }

    /** Returns once the response's headers have arrived in {@code response}. */
    public void send(HttpCall call, Optional<ClientCertificate> certificate, ResponseBodyStream response)
            throws IOException {
        long used = poolFor(certificate);
        Request request = client.newRequest(PLACEHOLDER)
                .host(endpoint.host())
                .port(endpoint.port())
                .scheme(endpoint.isSecure() ? "https" : "http")
                .method(call.method())
                .path(endpoint.path() + call.pathAndQuery())
                .headers(headers ->
                        call.headers().forEach(header -> headers.add(header.getKey(), asUtf8(header.getValue()))))
                .idleTimeout(0, TimeUnit.SECONDS)
                .tag(used);
        if (!call.body().isEmpty()) {
            request.body(new BytesRequestContent(call.body().getBytes(UTF_8)));
        }
        // When one connection is dead, the idle ones may be too.
        response.receive(request, () -> pool.compareAndSet(used, used + 1));
    }

    /** Jetty sends one byte for each character, and the API server reads UTF-8. */
    private static String asUtf8(String headerValue) {
        return new String(headerValue.getBytes(UTF_8), ISO_8859_1);
    }

    private synchronized long poolFor(Optional<ClientCertificate> certificate) {
        if (!certificate.equals(presented)) {
            presented = certificate;
            tls.present(certificate);
            return pool.incrementAndGet();
        }
        return pool.get();
    }

    /** Fails the requests in flight. */
    @Override
    public void close() {
        // Jetty does not stop cleanly on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            LifeCycle.stop(client);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
