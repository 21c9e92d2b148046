package dev.jolm.console.http;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jolm.model.InputException;
import dev.jolm.model.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves routes on 127.0.0.1, each behind the {@link Guard}. */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int MOST_THREADS = 200;
    private static final Map<String, String> ALWAYS = Map.of(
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

    private final HttpServer server;
    private final Guard guard;
    private final Router router;
    private final Failures failures;
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, MOST_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.named("console"));

    /** Puts what went wrong into words. */
    public interface Failures {
        /** For someone who was kept out, and must learn nothing of the cluster. */
        Response keptOut(Request request, Refusal refusal);

        Response failed(Request request, RuntimeException failure);
    }

    private WebServer(HttpServer server, Router router, Failures failures) {
        this.server = server;
        this.guard = new Guard(server.getAddress().getPort());
        this.router = router;
        this.failures = failures;
    }

    /**
     * Port 0 stands for any that is free.
     *
     * @throws InputException if the port cannot be had
     */
    public static WebServer start(int port, Router router, Failures failures) {
        // Else each small response waits 40 ms for the acknowledgement of its headers. The JDK reads this once.
        System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
        try {
            var address = new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
            var web = new WebServer(HttpServer.create(address, 0), router, failures);
            web.server.createContext("/", web::serve);
            web.server.setExecutor(web.threads);
            web.server.start();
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
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) {
        try (exchange) {
            var request = new Request(exchange);
            send(exchange, request, answer(request));
        } catch (IOException e) {
            LOG.debug("The browser has left: {}", e.getMessage());
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private Response answer(Request request) {
        Optional<Response> welcome;
        try {
            welcome = guard.check(request);
        } catch (Refusal refusal) {
            return failures.keptOut(request, refusal);
        }
        try {
            return welcome.orElseGet(() -> router.handle(request));
        } catch (RuntimeException failure) {
            return failures.failed(request, failure);
        }
    }

    private static void send(HttpExchange exchange, Request request, Response response)
            throws IOException, InterruptedException {
        ALWAYS.forEach(exchange.getResponseHeaders()::set);
        response.headers().forEach(exchange.getResponseHeaders()::set);
        if (!request.isHead() && response.body() instanceof Response.Events events) {
            exchange.sendResponseHeaders(response.status(), 0);
            events.writeTo(exchange.getResponseBody());
        } else if (!request.isHead() && response.body() instanceof Response.Whole whole && whole.content().length > 0) {
            exchange.sendResponseHeaders(response.status(), whole.content().length);
            exchange.getResponseBody().write(whole.content());
        } else {
            exchange.sendResponseHeaders(response.status(), -1);
        }
    }
}
