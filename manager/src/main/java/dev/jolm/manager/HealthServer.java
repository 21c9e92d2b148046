package dev.jolm.manager;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.api.InputException;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.http.HttpServerExchange;
import dev.jolm.net.http.HttpStatusException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Supplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} over plain HTTP. */
final class HealthServer implements AutoCloseable {
    private final Supplier<Optional<String>> stuckReason;
    private final Supplier<Optional<String>> notReadyReason;
    private final Optional<ManagerMetrics> metrics;
    private final EmbeddedHttpServer server;

    HealthServer(
            InetSocketAddress address,
            Supplier<Optional<String>> stuckReason,
            Supplier<Optional<String>> notReadyReason,
            Optional<ManagerMetrics> metrics) {
        this.notReadyReason = notReadyReason;
        this.stuckReason = stuckReason;
        this.metrics = metrics;
        try {
            server = EmbeddedHttpServer.named("health").bind(address).start(this::handle);
        } catch (IOException e) {
            throw new InputException(
                    "cannot listen on port " + address.getPort() + ": " + e.getMessage()
                            + "; choose another port with --health-port",
                    e);
        }
    }

    InetSocketAddress address() {
        return server.address();
    }

    private void handle(HttpServerExchange exchange) throws IOException {
        switch (exchange.path().replaceFirst("/$", "")) {
            case "/healthz" -> probe(exchange, stuckReason.get());
            case "/readyz" -> probe(exchange, notReadyReason.get());
            case "/metrics" ->
                exchange.reply(
                        200,
                        ManagerMetrics.CONTENT_TYPE,
                        metrics.orElseThrow(() -> HttpStatusException.notFound(
                                        "with --secure-metrics, /metrics is served only on the package API's port"))
                                .scrape()
                                .getBytes(UTF_8));
            default -> throw HttpStatusException.notFound("only /healthz, /readyz and /metrics are served here");
        }
    }

    private static void probe(HttpServerExchange exchange, Optional<String> failure) throws IOException {
        exchange.replyText(failure.isEmpty() ? 200 : 503, failure.orElse("ok") + "\n");
    }

    @Override
    public void close() {
        server.close();
    }
}
