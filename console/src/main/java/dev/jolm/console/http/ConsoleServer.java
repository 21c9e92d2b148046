package dev.jolm.console.http;

import dev.jolm.api.InputException;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.http.HttpServerExchange;
import dev.jolm.net.http.HttpStatusException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;

/** Serves routes on 127.0.0.1, each behind the {@link ConsoleAuthenticator}. */
public final class ConsoleServer implements AutoCloseable {
    private static final int MAX_URL_LENGTH = 8192;
    private static final Map<String, String> SECURITY_HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "X-Frame-Options",
            "DENY",
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final EmbeddedHttpServer server;
    private final ConsoleAuthenticator guard;
    private final Router router;
    private final ErrorRenderer errorRenderer;

    /** Renders error responses. */
    public interface ErrorRenderer {
        /** For an unauthenticated request. The response must reveal nothing about the cluster. */
        ConsoleResponse denied(ConsoleRequest request, HttpStatusException refusal);

        ConsoleResponse failed(ConsoleRequest request, RuntimeException failure);
    }

    private ConsoleServer(EmbeddedHttpServer server, Router router, ErrorRenderer errorRenderer) {
        this.server = server;
        this.guard = new ConsoleAuthenticator(server.address().getPort());
        this.router = router;
        this.errorRenderer = errorRenderer;
    }

    /**
     * Port 0 picks a free port.
     *
     * @throws InputException if the port cannot be bound
     */
    public static ConsoleServer start(int port, Router router, ErrorRenderer errorRenderer) {
        try {
            var address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
            var web = new ConsoleServer(EmbeddedHttpServer.named("console").bind(address), router, errorRenderer);
            web.server.start(web.new Dispatcher());
            return web;
        } catch (IOException | IllegalArgumentException e) {
            throw new InputException(
                    "cannot listen on 127.0.0.1:" + port + " (" + e.getMessage() + "); choose another --port", e);
        }
    }

    public URI link() {
        return guard.link();
    }

    public URI singleUseLink() {
        return guard.singleUseLink();
    }

    @Override
    public void close() {
        server.close();
    }

    private final class Dispatcher implements EmbeddedHttpServer.RequestHandler {
        /** The guard throws for a request that it denies. */
        @Override
        public void handle(HttpServerExchange exchange) throws IOException, InterruptedException {
            var request = new ConsoleRequest(exchange);
            ConsoleResponse response = guard.check(request).orElseGet(() -> route(exchange, request));
            if (response.body() instanceof ConsoleResponse.Events events) {
                setHeaders(exchange, response);
                exchange.stream(events);
            } else {
                send(exchange, response);
            }
        }

        @Override
        public void handleError(HttpServerExchange exchange, HttpStatusException error) throws IOException {
            send(exchange, errorRenderer.denied(new ConsoleRequest(exchange), error));
        }
    }

    private ConsoleResponse route(HttpServerExchange exchange, ConsoleRequest request) {
        exchange.clearDeadline();
        try {
            if (exchange.rawPath().length() + exchange.rawQuery().length() > MAX_URL_LENGTH) {
                throw new HttpStatusException(414, "The URL is longer than " + MAX_URL_LENGTH + " characters.");
            }
            return router.handle(request);
        } catch (RuntimeException failure) {
            return errorRenderer.failed(request, failure);
        }
    }

    private static void send(HttpServerExchange exchange, ConsoleResponse response) throws IOException {
        setHeaders(exchange, response);
        exchange.reply(response.status(), ((ConsoleResponse.Whole) response.body()).content());
    }

    private static void setHeaders(HttpServerExchange exchange, ConsoleResponse response) {
        SECURITY_HEADERS.forEach(exchange.responseHeaders()::put);
        response.headers().forEach(exchange.responseHeaders()::put);
    }
}
