package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jolm.api.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A loopback proxy for a plain HTTP {@link LocalRegistry} that records each request and injects faults. */
public final class FaultInjectingRegistryProxy implements AutoCloseable {
    private static final List<String> PASSED_HEADERS =
            List.of("Accept", "Content-Type", "Docker-Content-Digest", "Location", "Range", "Content-Range");

    static {
        // Each response with a body would otherwise wait 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** Answers one request, by {@link Call#forward()} or otherwise. */
    public interface Behaviour {
        Behaviour HONEST = Call::forward;

        void answer(Call call) throws IOException;

        /**
         * Corrupts one byte of responses for paths that contain {@code part}, while still claiming the original digest.
         */
        static Behaviour corrupting(String part) {
            return call -> call.forward(body -> {
                if (call.path().contains(part) && body.length > 0) {
                    body[body.length / 2] ^= 1;
                }
                return body;
            });
        }

        /** Sends every response body one byte per interval. */
        static Behaviour trickling(Duration interval) {
            return call -> call.trickle(1, interval);
        }

        /** Answers everything with an error in the registry API's form. */
        static Behaviour failing(int status, String code, String message) {
            ObjectNode body = Json.object();
            body.putArray("errors").addObject().put("code", code).put("message", message);
            return call -> call.reply(status, Map.of("Retry-After", "0"), body.toString());
        }
    }

    private final LocalRegistry registry;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private final AtomicInteger openCalls = new AtomicInteger();
    private volatile Behaviour behaviour = Behaviour.HONEST;

    private FaultInjectingRegistryProxy(LocalRegistry registry) throws IOException {
        this.registry = registry;
        this.server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    }

    public static FaultInjectingRegistryProxy before(LocalRegistry registry) {
        try {
            var front = new FaultInjectingRegistryProxy(registry);
            front.server.setExecutor(front.threads);
            front.server.createContext("/", front::handle);
            front.server.start();
            return front;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void behave(Behaviour fromNowOn) {
        behaviour = fromNowOn;
    }

    /** {@code 127.0.0.1:PORT}. */
    public String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    /** The reference that pulls an image of the registry through this proxy. */
    public String nameOf(String image) {
        return image.replace(registry.address(), address());
    }

    /** Every request so far. A test may clear it. */
    public List<Call> calls() {
        return calls;
    }

    /** How many responses are being sent now. See {@link Call#isDisconnected()} for when a closed one ends. */
    public int openCalls() {
        return openCalls.get();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        openCalls.incrementAndGet();
        try (exchange) {
            var call = new Call(exchange, exchange.getRequestBody().readAllBytes());
            calls.add(call);
            behaviour.answer(call);
        } finally {
            openCalls.decrementAndGet();
        }
    }

    /** One request, and the ways to answer it. */
    public final class Call {
        private final HttpExchange exchange;
        private final byte[] body;
        private boolean cut;
        private int chunkBytes = Integer.MAX_VALUE;
        private Duration interval = Duration.ZERO;
        private volatile boolean disconnected;

        private Call(HttpExchange exchange, byte[] body) {
            this.exchange = exchange;
            this.body = body;
        }

        public String method() {
            return exchange.getRequestMethod();
        }

        /** With the query, if there is one. */
        public String path() {
            URI uri = exchange.getRequestURI();
            return uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
        }

        /** Empty if it is absent. */
        public String header(String name) {
            return Objects.toString(exchange.getRequestHeaders().getFirst(name), "");
        }

        public String body() {
            return new String(body, UTF_8);
        }

        public void forward() throws IOException {
            forward(UnaryOperator.identity());
        }

        /** Forwards the request and modifies the response body. */
        public void forward(UnaryOperator<byte[]> change) throws IOException {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + registry.address() + path()))
                    .method(method(), HttpRequest.BodyPublishers.ofByteArray(body));
            PASSED_HEADERS.stream()
                    .filter(name -> !header(name).isEmpty())
                    .forEach(name -> request.header(name, header(name)));
            HttpResponse<byte[]> response = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .join();
            Map<String, String> headers = new HashMap<>();
            PASSED_HEADERS.forEach(
                    name -> response.headers().firstValue(name).ifPresent(value -> headers.put(name, value)));
            reply(response.statusCode(), headers, change.apply(response.body()));
        }

        public void reply(int status, Map<String, String> headers, String content) throws IOException {
            reply(status, headers, content.getBytes(UTF_8));
        }

        /** Forwards the request and disconnects halfway through the response. */
        public void truncate() throws IOException {
            cut = true;
            forward();
        }

        /** Replies, and disconnects halfway through. */
        public void truncate(int status, byte[] content) throws IOException {
            cut = true;
            reply(status, Map.of(), content);
        }

        /** Forwards the request, and sends the response body in chunks until it ends or the client disconnects. */
        public void trickle(int bytes, Duration every) throws IOException {
            chunkBytes = bytes;
            interval = every;
            forward();
        }

        /**
         * Whether the client closed the connection before the end of the response. A failed write shows that, so it
         * takes up to two intervals of {@link #trickle}.
         */
        public boolean isDisconnected() {
            return disconnected;
        }

        /** Sends the headers and one byte of the body, then stalls until the proxy is closed. */
        public void stall() throws IOException {
            exchange.sendResponseHeaders(200, 1000);
            exchange.getResponseBody().write(0);
            exchange.getResponseBody().flush();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        }

        public void reply(int status, Map<String, String> headers, byte[] content) throws IOException {
            headers.forEach(exchange.getResponseHeaders()::set);
            boolean empty = content.length == 0 || method().equals("HEAD");
            exchange.sendResponseHeaders(status, empty ? -1 : content.length);
            if (!empty) {
                write(content, cut ? content.length / 2 : content.length);
            }
            if (cut) {
                throw new IOException("the server closes the connection of a handler that fails");
            }
        }

        private void write(byte[] content, int length) throws IOException {
            try {
                for (int sent = 0; sent < length; sent += chunkBytes) {
                    if (sent > 0) {
                        Thread.sleep(interval.toMillis());
                    }
                    exchange.getResponseBody().write(content, sent, Math.min(chunkBytes, length - sent));
                    exchange.getResponseBody().flush();
                }
            } catch (IOException e) {
                disconnected = true;
                throw e;
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public String toString() {
            return method() + " " + path();
        }
    }
}
