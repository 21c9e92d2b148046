package dev.jolm.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP CONNECT proxy through which the API server reaches webhooks and aggregated APIs. Bundles choose those
 * addresses, so it connects only to loopback and performs no DNS lookups.
 */
final class LoopbackEgressProxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoopbackEgressProxy.class);
    private static final String OCTET = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern LOOPBACK =
            Pattern.compile("CONNECT (localhost|\\[::1]|127(?:\\." + OCTET + "){3}):(\\d{1,5}) ");
    private static final int MAX_REQUEST_BYTES = 4096;
    private static final int MAX_PORT = 65535;

    private final Path socket;
    private final ServerSocketChannel listener;
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("sandbox-gate"));

    LoopbackEgressProxy(Path socket) {
        this.socket = socket;
        try {
            listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        } catch (IOException e) {
            throw new InputException(
                    "cannot listen at " + socket + " (" + e.getMessage()
                            + "); set java.io.tmpdir to a short, local path",
                    e);
        }
        threads.execute(this::accept);
    }

    /** The content of the API server's {@code --egress-selector-config-file}. */
    String configuration() {
        ObjectNode configuration =
                Json.object().put("apiVersion", "apiserver.k8s.io/v1beta1").put("kind", "EgressSelectorConfiguration");
        for (String traffic : List.of("cluster", "controlplane")) {
            configuration
                    .withArrayProperty("egressSelections")
                    .addObject()
                    .put("name", traffic)
                    .putObject("connection")
                    .put("proxyProtocol", "HTTPConnect")
                    .putObject("transport")
                    .putObject("uds")
                    .put("udsName", socket.toString());
        }
        return configuration.toString();
    }

    /** The target of a request; empty unless it is a literal loopback address. */
    static Optional<InetSocketAddress> target(String request) {
        Matcher target = LOOPBACK.matcher(request);
        if (!target.lookingAt() || Integer.parseInt(target.group(2)) > MAX_PORT) {
            return Optional.empty();
        }
        String host = target.group(1).replace("localhost", "127.0.0.1");
        return Optional.of(new InetSocketAddress(host, Integer.parseInt(target.group(2))));
    }

    private void accept() {
        try {
            while (listener.isOpen()) {
                SocketChannel client = listener.accept();
                threads.execute(() -> serve(client));
            }
        } catch (IOException | RejectedExecutionException e) {
            LOG.debug("The egress proxy has closed", e);
        }
    }

    private void serve(SocketChannel client) {
        try (client) {
            Optional<InetSocketAddress> target = target(readRequest(client));
            if (target.isEmpty()) {
                reply(client, "403 the sandbox connects only to loopback");
                return;
            }
            try (SocketChannel server = SocketChannel.open()) {
                try {
                    server.connect(target.get());
                } catch (IOException e) {
                    reply(client, "502 nothing listens there: the sandbox runs no containers");
                    return;
                }
                server.socket().setTcpNoDelay(true);
                reply(client, "200 OK");
                threads.execute(() -> relay(server, client));
                relay(client, server);
            }
        } catch (IOException | RejectedExecutionException e) {
            LOG.debug("A connection through the egress proxy failed", e);
        }
    }

    private static String readRequest(SocketChannel client) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(MAX_REQUEST_BYTES);
        String request = "";
        while (!request.endsWith("\r\n\r\n") && client.read(buffer) > 0) {
            request = UTF_8.decode(buffer.duplicate().flip()).toString();
        }
        return request;
    }

    private static void reply(SocketChannel client, String status) throws IOException {
        client.write(UTF_8.encode("HTTP/1.1 " + status + "\r\n\r\n"));
    }

    private static void relay(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(16 << 10);
        try (from;
                to) {
            while (from.read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
        } catch (IOException e) {
            LOG.trace("One side of a relay has closed", e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
