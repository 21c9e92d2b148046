package dev.jolm.net.http;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.UntrustedTextFormatter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.zip.Deflater;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.compression.gzip.GzipCompression;
import org.eclipse.jetty.compression.gzip.GzipEncoderConfig;
import org.eclipse.jetty.compression.server.CompressionConfig;
import org.eclipse.jetty.compression.server.CompressionHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.compression.DeflaterPool;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, set up for a small footprint and for untrusted clients. It serves HTTP/1.1 on one address. */
public final class EmbeddedHttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedHttpServer.class);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration IDLE_TIMEOUT_WHEN_FULL = Duration.ofSeconds(2);
    /** Jetty interrupts handlers that are still running after half of this time. */
    private static final Duration STOP_TIMEOUT = Duration.ofMillis(100);

    private static final int MAX_CONNECTIONS = 512;
    private static final int ACCEPT_QUEUE_SIZE = 128;
    private static final int MAX_HEADER_BYTES = 64 << 10;
    private static final int MIN_GZIP_BYTES = 128 << 10;

    /** Handles requests. Each call has its own thread and may block. */
    public interface RequestHandler {
        /** Replies, or throws an {@link HttpStatusException}. */
        void handle(HttpServerExchange exchange) throws IOException, InterruptedException;

        /** Responds to a request that failed in {@link #handle}, or was too malformed to reach it. */
        default void handleError(HttpServerExchange exchange, HttpStatusException error) throws IOException {
            exchange.replyText(error.status(), error.getMessage() + "\n");
        }
    }

    private final Server server;
    private final ServerConnector connector;
    private final SslContextFactory.@Nullable Server tls;
    private final InetSocketAddress address;
    private final boolean gzip;

    public static final class Builder {
        private final String name;
        private int maxThreads = 200;
        private Duration requestTimeout = Duration.ofSeconds(10);
        private @Nullable SSLContext tls;
        private boolean gzip;
        private int maxHeaderBytes = MAX_HEADER_BYTES;

        private Builder(String name) {
            this.name = name;
        }

        public Builder maxHeaderBytes(int size) {
            maxHeaderBytes = size;
            return this;
        }

        public Builder maxThreads(int count) {
            maxThreads = count;
            return this;
        }

        /** The time limit for a request and its response, unless the handler calls {@link HttpServerExchange#extendDeadline}. */
        public Builder requestTimeout(Duration timeout) {
            requestTimeout = timeout;
            return this;
        }

        /** Serves HTTPS, and asks clients for a certificate without requiring one. */
        public Builder tls(SSLContext context) {
            tls = context;
            return this;
        }

        /** Compresses JSON that is streamed or large, for clients that accept gzip. */
        public Builder gzip() {
            gzip = true;
            return this;
        }

        /** Opens the port; 0 selects any free port. Clients wait until {@link EmbeddedHttpServer#start}. */
        public EmbeddedHttpServer bind(InetSocketAddress address) throws IOException {
            return new EmbeddedHttpServer(this, address);
        }
    }

    /** @param name appears in the names of its threads */
    public static Builder named(String name) {
        return new Builder(name);
    }

    private EmbeddedHttpServer(Builder options, InetSocketAddress wanted) throws IOException {
        gzip = options.gzip;
        server = new Server(
                threadPool(options),
                new ScheduledExecutorScheduler("jolm-" + options.name + "-timer", /* daemon= */ true),
                ByteBufferPool.NON_POOLING);
        var http = new LimitedHttpConnection.Factory(httpConfiguration(options), options.requestTimeout, IDLE_TIMEOUT);
        ConnectionFactory[] protocols = {http};
        if (options.tls == null) {
            tls = null;
        } else {
            tls = new SslContextFactory.Server();
            tls.setSslContext(options.tls);
            tls.setWantClientAuth(true);
            var https = new SslConnectionFactory(tls, http.getProtocol());
            // The customizer would reject a Host that is not in the certificate, such as the pod's IP address.
            https.setEnsureSecureRequestCustomizer(false);
            protocols = new ConnectionFactory[] {https, http};
        }
        connector = new ServerConnector(server, /* acceptors= */ 0, /* selectors= */ 1, protocols);
        connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        server.addConnector(connector);
        var limit = new NetworkConnectionLimit(MAX_CONNECTIONS, server);
        limit.setEndPointIdleTimeout(IDLE_TIMEOUT_WHEN_FULL.toMillis());
        server.addBean(limit);

        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            channel.bind(wanted, ACCEPT_QUEUE_SIZE);
            connector.open(channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        address = (InetSocketAddress) channel.getLocalAddress();
    }

    private static QueuedThreadPool threadPool(Builder options) {
        // Jetty's own queue starts the JMX server, only to size its padding.
        var threads = new QueuedThreadPool(
                options.maxThreads, /* minThreads= */ 1, (int) IDLE_TIMEOUT.toMillis(), new LinkedBlockingQueue<>());
        threads.setName("jolm-" + options.name);
        threads.setDaemon(true);
        threads.setReservedThreads(0);
        threads.setMaxEvictCount(options.maxThreads);
        threads.setStopTimeout(STOP_TIMEOUT.toMillis());
        return threads;
    }

    private static HttpConfiguration httpConfiguration(Builder options) {
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(options.maxHeaderBytes);
        http.setMaxResponseHeaderSize(MAX_HEADER_BYTES);
        http.setHeaderCacheSize(0);
        http.setUseInputDirectByteBuffers(false);
        http.setUseOutputDirectByteBuffers(false);
        // A name in a path may contain any character. This is safe because no path is mapped to a file.
        http.setUriCompliance(UriCompliance.DEFAULT.with(
                "ENCODED_NAMES",
                UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
                UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
                UriCompliance.Violation.AMBIGUOUS_EMPTY_SEGMENT,
                UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
        return http;
    }

    public EmbeddedHttpServer start(RequestHandler handler) {
        Handler dispatcher = new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                serve(handler, request, response, callback);
                return true;
            }
        };
        server.setHandler(gzip ? compressing(dispatcher) : dispatcher);
        server.setErrorHandler((request, response, callback) -> {
            var error = new HttpStatusException(
                    response.getStatus(), String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE)));
            // Jetty may call this on a thread that must not block.
            server.getThreadPool()
                    .execute(
                            () -> serve(exchange -> handler.handleError(exchange, error), request, response, callback));
            return true;
        });
        try {
            server.start();
        } catch (Exception e) {
            close();
            throw new IllegalStateException("cannot start the HTTP server on " + address, e);
        }
        return this;
    }

    private static Handler compressing(Handler next) {
        var encoder = new GzipEncoderConfig();
        encoder.setCompressionLevel(Deflater.BEST_SPEED);
        var compression = new GzipCompression();
        compression.setDefaultEncoderConfig(encoder);
        compression.setMinCompressSize(MIN_GZIP_BYTES);
        // A pooled deflater would keep its native memory while the server is idle.
        compression.setDeflaterPool(new DeflaterPool(/* capacity= */ 0, Deflater.BEST_SPEED, /* nowrap= */ true));
        var handler = new CompressionHandler(next);
        handler.putCompression(compression);
        handler.putConfiguration(
                "/",
                CompressionConfig.builder()
                        .compressIncludeMimeType(HttpServerExchange.JSON)
                        .decompressExcludeEncoding("gzip")
                        .build());
        return handler;
    }

    private static void serve(RequestHandler handler, Request request, Response response, Callback callback) {
        var connection = (LimitedHttpConnection) request.getConnectionMetaData().getConnection();
        // The deadline limits a handler that works without reading or writing.
        request.addIdleTimeoutListener(timeout -> false);
        var exchange = new HttpServerExchange(request, response, connection);
        Exception failure = null;
        connection.beginHandling();
        try {
            handleOrReport(handler, exchange, response);
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.debug(
                    "The response to {} was interrupted: {}",
                    UntrustedTextFormatter.oneLine(exchange.rawPath()),
                    e.toString());
            failure = e;
        } finally {
            connection.endHandling();
        }
        if (failure == null) {
            callback.succeeded();
        } else {
            // Abort the connection, so that the client cannot mistake a partial response for a complete one.
            callback.failed(new Request.Handler.AbortException(failure));
        }
    }

    private static void handleOrReport(RequestHandler handler, HttpServerExchange exchange, Response response)
            throws IOException, InterruptedException {
        HttpStatusException error;
        try {
            handler.handle(exchange);
            return;
        } catch (HttpStatusException e) {
            error = e;
        } catch (RuntimeException e) {
            LOG.error("Failed to handle {}", UntrustedTextFormatter.oneLine(exchange.rawPath()), e);
            error = new HttpStatusException(500, "the request failed; see jolm's log for the cause");
        }
        if (response.isCommitted()) {
            throw error;
        }
        handler.handleError(exchange, error);
    }

    /** New connections get this context's certificate; existing connections are not affected. */
    public void reloadTls(SSLContext context) {
        try {
            requireNonNull(tls).reload(factory -> factory.setSslContext(context));
        } catch (Exception e) {
            throw new IllegalStateException("cannot reload the certificate of " + address, e);
        }
    }

    public InetSocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        // Jetty cannot stop its threads from an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            server.stop();
        } catch (Exception e) {
            LOG.debug("The HTTP server on {} did not stop cleanly", address, e);
        } finally {
            connector.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
