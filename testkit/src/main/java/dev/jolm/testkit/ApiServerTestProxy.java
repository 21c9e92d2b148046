package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * A plain HTTP proxy on loopback that is one manager's only route to the API server. Closing it cuts that manager off.
 * Like {@code kubectl proxy}, it adds the credentials itself.
 */
public final class ApiServerTestProxy implements AutoCloseable {
    /** Intercepts every request except watches. An exception closes the connection. */
    public interface Interceptor {
        Reply answer(Call call, ApiServerTestProxy proxy) throws IOException, InterruptedException;
    }

    public record Call(String method, String target, Map<String, String> headers, String body) {
        public boolean isWrite() {
            return !method.equals("GET") && !target.contains("dryRun=") && !target.contains("reviews");
        }
    }

    public record Reply(int code, String body, String moreHeaders) {
        public Reply(int code, String body) {
            this(code, body, "");
        }

        public Reply with(String header, String value) {
            return new Reply(code, body, moreHeaders + header + ": " + value + "\r\n");
        }

        public static Reply failure(int code, String reason) {
            return new Reply(
                    code,
                    Json.object()
                            .put("apiVersion", "v1")
                            .put("kind", "Status")
                            .put("status", "Failure")
                            .put("code", code)
                            .put("reason", reason)
                            .put("message", "injected " + reason)
                            .toString());
        }
    }

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("proxy"));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Map<Socket, String> watches = new ConcurrentHashMap<>();
    private final Set<String> expired = ConcurrentHashMap.newKeySet();
    private final Path kubeconfig;
    private final URI server;
    private final String authorization;
    private final SSLContext tls;
    private final HttpClient client;
    private final Interceptor interceptor;
    private final Runnable onExpiry;

    /** @param onExpiry runs before a watch is answered with 410 */
    public ApiServerTestProxy(Path kubeconfig, Interceptor interceptor, Runnable onExpiry)
            throws IOException, GeneralSecurityException {
        JsonNode config = Yaml.read(kubeconfig).get(0).json();
        this.authorization = "Bearer " + config.at("/users/0/user/token").asText();
        JsonNode cluster = config.at("/clusters/0/cluster");
        this.kubeconfig = kubeconfig;
        this.server = URI.create(cluster.path("server").asText());
        this.tls = TlsContextFactory.trusting(Pem.certificates(new String(
                Base64.getDecoder()
                        .decode(cluster.path("certificate-authority-data").asText()),
                UTF_8)));
        this.client = HttpClient.newBuilder()
                .sslContext(tls)
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        this.interceptor = interceptor;
        this.onExpiry = onExpiry;
        inBackground(() -> {
            while (true) {
                admit(listener.accept());
            }
        });
    }

    /** Writes a kubeconfig that points to this proxy. */
    public Path writeKubeconfig(Path directory) throws IOException {
        String address = "http://127.0.0.1:" + listener.getLocalPort();
        return Files.writeString(
                directory.resolve("kubeconfig"), Files.readString(kubeconfig).replace(server.toString(), address));
    }

    public Reply forward(Call call) throws IOException, InterruptedException {
        if (listener.isClosed()) {
            throw new EOFException();
        }
        var request = HttpRequest.newBuilder(URI.create(server + call.target))
                .method(call.method, HttpRequest.BodyPublishers.ofString(call.body));
        Stream.of("Authorization", "Accept", "Content-Type", "Impersonate-User")
                .filter(call.headers::containsKey)
                .forEach(name -> request.header(name, call.headers.get(name)));
        HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Reply(response.statusCode(), response.body());
    }

    /** Ends every watch, and answers its next request with 410, as if its resourceVersion had expired. */
    public void expireWatches() throws IOException {
        for (Map.Entry<Socket, String> watch : watches.entrySet()) {
            expired.add(watch.getValue());
            watch.getKey().close();
        }
    }

    private synchronized void admit(Socket near) throws IOException {
        if (listener.isClosed()) {
            near.close();
        } else {
            sockets.add(near);
            inBackground(() -> serve(near));
        }
    }

    private Void serve(Socket near) throws IOException, InterruptedException {
        try (near) {
            near.setTcpNoDelay(true);
            var in = new BufferedInputStream(near.getInputStream());
            while (true) {
                Call call = read(in);
                if (call.headers.put("Authorization", authorization) != null) {
                    throw new IOException("a client sent its credentials in the clear");
                }
                if (call.target.contains("watch=true")) {
                    return tunnel(call, near, in);
                }
                write(near, interceptor.answer(call, this));
            }
        } finally {
            sockets.remove(near);
            watches.remove(near);
        }
    }

    private Void tunnel(Call call, Socket near, InputStream fromNear) throws IOException {
        String watch = call.target.replaceAll("(resourceVersion|timeoutSeconds)=\\d+", "");
        if (expired.remove(watch)) {
            onExpiry.run();
            write(near, new Reply(200, "{\"type\":\"ERROR\",\"object\":" + Reply.failure(410, "Expired").body + "}"));
            return null;
        }
        // Otherwise the client would send its next request into this tunnel.
        call.headers.put("Connection", "close");
        var head = new StringBuilder("GET " + call.target + " HTTP/1.1\r\n");
        call.headers.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        watches.put(near, watch);
        try (Socket far = tls.getSocketFactory().createSocket(server.getHost(), server.getPort())) {
            far.getOutputStream().write((head + "\r\n").getBytes(ISO_8859_1));
            inBackground(() -> {
                try (far) {
                    return fromNear.transferTo(far.getOutputStream());
                }
            });
            far.getInputStream().transferTo(near.getOutputStream());
        }
        return null;
    }

    private static void write(Socket near, Reply reply) throws IOException {
        String head = "HTTP/1.1 " + reply.code + " -\r\nContent-Type: application/json\r\nContent-Length: "
                + reply.body.getBytes(UTF_8).length + "\r\n" + reply.moreHeaders + "\r\n";
        near.getOutputStream().write((head + reply.body).getBytes(UTF_8));
    }

    private static Call read(InputStream in) throws IOException {
        String[] start = line(in).split(" ", -1);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String header = line(in); !header.isEmpty(); header = line(in)) {
            String[] parts = header.split(": ?", 2);
            headers.put(parts[0], parts[1]);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Call(start[0], start[1], headers, new String(body, UTF_8));
    }

    private static String line(InputStream in) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    /** These tasks normally end with an exception. */
    private void inBackground(Callable<?> traffic) {
        var unused = threads.submit(traffic);
    }

    @Override
    public synchronized void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdown();
    }
}
