package dev.jolm.manager;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.InputException;
import dev.jolm.model.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} over plain HTTP. */
final class HealthServer implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final HttpServer server;

    /** {@code obstacle} says why the manager is not ready, if it is not. */
    HealthServer(InetSocketAddress address, Supplier<Optional<String>> obstacle, Metrics metrics) {
        try {
            server = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new InputException(
                    "cannot listen on port " + address.getPort() + ": " + e.getMessage()
                            + "; choose another with --health-port",
                    e);
        }
        server.createContext("/healthz", exchange -> reply(exchange, 200, TEXT, "ok\n"));
        server.createContext("/readyz", exchange -> {
            Optional<String> found = obstacle.get();
            reply(exchange, found.isEmpty() ? 200 : 503, TEXT, found.orElse("ok") + "\n");
        });
        server.createContext("/metrics", exchange -> reply(exchange, 200, Metrics.CONTENT_TYPE, metrics.scrape()));
        server.setExecutor(Executors.newCachedThreadPool(Threads.named("health")));
        server.start();
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    private static void reply(HttpExchange exchange, int status, String contentType, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", contentType);
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
