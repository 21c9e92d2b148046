package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.jspecify.annotations.Nullable;

/** A real image registry on a free loopback port, with storage of its own. */
public final class LocalRegistry implements AutoCloseable {
    public static final String USER = "alice";
    public static final String PASSWORD = "open:sesame";

    /** The certificate also covers this name. It never resolves, so only a test's own proxy can reach it. */
    public static final String PROXIED_NAME = "registry.invalid";

    private static final Pattern LISTENING = Pattern.compile("listening on 127\\.0\\.0\\.1:([0-9]+)");
    private static final long START_SECONDS = 60;

    /** What a registry can require of clients. */
    public enum Guard {
        /** A certificate signed by {@link #caFile()}. */
        TLS,
        /** {@link #USER} and {@link #PASSWORD}. */
        LOGIN
    }

    private final Set<Guard> guards;
    private final Path home;
    private final HttpClient client;
    private final Thread stopAtExit = new Thread(this::stop);
    private @Nullable Process process;
    private int port;

    private LocalRegistry(Set<Guard> guards) throws IOException {
        this.guards = guards;
        this.home = Files.createTempDirectory("jolm-registry-");
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY);
        if (guards.contains(Guard.TLS)) {
            CertificateKeyPair identity = CertificateKeyPair.forLoopback("test registry", PROXIED_NAME);
            Files.writeString(caFile(), identity.certificatePem());
            Files.writeString(home.resolve("key.pem"), identity.keyPem());
            builder.sslContext(TlsContextFactory.trusting(identity.chain()));
        }
        this.client = builder.build();
    }

    /** Skips the calling test only if the registry binary is missing and cannot be fetched. */
    public static LocalRegistry start(Guard... guards) {
        try {
            RegistryBinaryLocator.find();
            var registry = new LocalRegistry(Set.of(guards));
            Runtime.getRuntime().addShutdownHook(registry.stopAtExit);
            registry.resume();
            return registry;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code 127.0.0.1:PORT}, as image names begin. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public Path caFile() {
        return home.resolve("ca.crt");
    }

    /** The content of a {@code .dockerconfigjson} that logs in here. */
    public String dockerConfig() {
        return dockerConfig(address(), USER, PASSWORD);
    }

    public static String dockerConfig(String registry, String user, String password) {
        ObjectNode config = Json.object();
        config.putObject("auths").putObject(registry).put("username", user).put("password", password);
        return config.toString();
    }

    /**
     * Pushes an image with a client that shares no code with jolm's.
     *
     * @param name {@code REPOSITORY:TAG}
     * @return the image's full name, by digest
     */
    public String push(String name, TestImage image) {
        String repository = name.substring(0, name.indexOf(':'));
        upload(repository, name.substring(name.indexOf(':') + 1), image);
        return address() + "/" + repository + "@" + image.digest();
    }

    /** Takes the registry down, and keeps its content. */
    public synchronized void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    /** Brings it back on the same port. */
    public synchronized void resume() {
        try {
            Path config = Files.writeString(home.resolve("config.yaml"), config().toString());
            var builder = new ProcessBuilder(RegistryBinaryLocator.find().toString(), "serve", config.toString());
            builder.environment().keySet().removeIf(variable -> variable.startsWith("REGISTRY_"));
            builder.environment().put("OTEL_TRACES_EXPORTER", "none");
            Process started = builder.redirectErrorStream(true).start();
            process = started;
            var listening = new CompletableFuture<Integer>();
            var reader = new Thread(() -> readLog(started, listening), "registry-log");
            reader.setDaemon(true);
            reader.start();
            port = listening.orTimeout(START_SECONDS, TimeUnit.SECONDS).join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        stop();
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
        TempDirectoryCleaner.delete(home);
    }

    private ObjectNode config() throws IOException {
        ObjectNode config = Json.object().put("version", "0.1");
        config.putObject("log").put("level", "info").putObject("accesslog").put("disabled", true);
        config.putObject("storage")
                .putObject("filesystem")
                .put("rootdirectory", home.resolve("storage").toString());
        ObjectNode http = config.putObject("http")
                .put("addr", address())
                .put("secret", "test")
                .put("relativeurls", true);
        if (guards.contains(Guard.TLS)) {
            http.putObject("tls")
                    .put("certificate", caFile().toString())
                    .put("key", home.resolve("key.pem").toString());
        }
        if (guards.contains(Guard.LOGIN)) {
            String hash = OpenBSDBCrypt.generate(PASSWORD.toCharArray(), new byte[16], 4);
            Path accounts = Files.writeString(home.resolve("htpasswd"), USER + ":" + hash + "\n");
            config.putObject("auth").putObject("htpasswd").put("realm", "test").put("path", accounts.toString());
        }
        return config;
    }

    private static void readLog(Process registry, CompletableFuture<Integer> listening) {
        var log = new StringBuilder();
        try (BufferedReader lines = registry.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!listening.isDone()) {
                    log.append(line).append('\n');
                    LISTENING
                            .matcher(line)
                            .results()
                            .forEach(found -> listening.complete(Integer.valueOf(found.group(1))));
                }
            }
        } catch (IOException e) {
            log.append(e);
        }
        listening.completeExceptionally(new IllegalStateException("the registry did not start:\n" + log));
    }

    private void upload(String repository, String version, TestImage image) {
        String base = "/v2/" + repository;
        image.children().forEach(child -> upload(repository, child.digest(), child));
        image.blobs().forEach((digest, content) -> {
            String place = send("POST", base + "/blobs/uploads/", "text/plain", new byte[0])
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            send("PUT", place + "&digest=" + digest, "application/octet-stream", content);
        });
        send(
                "PUT",
                base + "/manifests/" + version,
                image.mediaType(),
                image.manifest().getBytes(UTF_8));
    }

    private HttpResponse<String> send(String method, String path, String contentType, byte[] body) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create((guards.contains(Guard.TLS) ? "https://" : "http://") + address() + path))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                .header("Content-Type", contentType)
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8)))
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(method + " " + path + ": " + response.statusCode() + " " + response.body());
        }
        return response;
    }
}
