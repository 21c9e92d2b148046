package dev.jolm.registry.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.InetAddresses;
import dev.jolm.api.DisplayText;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimit;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.net.http.EmbeddedServer;
import dev.jolm.net.http.HttpStatusException;
import dev.jolm.registry.ConnectionErrors;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;

/** Transfers a bundle's manifests from the pod that read them to the manager, over HTTP with a bearer token. */
public final class BundleTransfer implements AutoCloseable {
    /** The environment variable that gives the pod its token. */
    public static final String TOKEN = "JOLM_TOKEN";

    private static final int INVALID = 422;
    private static final int MAX_THREADS = 8;
    private static final int MAX_BYTES = 40 << 20;
    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;
    private static final int READ_TIMEOUT_MILLIS = 30_000;
    private static final Duration TRANSFER_TIMEOUT = Duration.ofMinutes(2);

    private final EmbeddedServer server;

    @SuppressWarnings("ArrayRecordComponent")
    private record Answer(int status, byte[] body) {}

    private BundleTransfer(EmbeddedServer server) {
        this.server = server;
    }

    /** Reads the bundle, then serves its manifests or the error. */
    public static BundleTransfer serve(Supplier<BundleManifests> bundle, String token, InetSocketAddress address)
            throws IOException {
        Answer answer = answer(bundle);
        byte[] expected = ("Bearer " + token).getBytes(UTF_8);
        return new BundleTransfer(EmbeddedServer.named("bundle")
                .maxThreads(MAX_THREADS)
                .bind(address)
                .start(exchange -> {
                    if (!MessageDigest.isEqual(
                            expected, exchange.header("Authorization").getBytes(UTF_8))) {
                        throw new HttpStatusException(401, "wrong token");
                    }
                    exchange.extendDeadline(TRANSFER_TIMEOUT);
                    exchange.reply(answer.status, answer.body);
                }));
    }

    /** @throws RegistryException if the pod is unreachable, or its image is not a valid bundle */
    public static BundleManifests fetch(InetSocketAddress pod, EgressPolicy egressPolicy, String token) {
        egressPolicy.require(pod.getHostString(), pod.getAddress());
        try {
            Answer answer = request(pod, token);
            if (answer.status != 200) {
                throw new RegistryException(
                        DisplayText.shorten(DisplayText.oneLine(new String(answer.body, UTF_8)), 1000));
            }
            return manifests(answer.body);
        } catch (InputException e) {
            throw new RegistryException(Objects.toString(e.getMessage()), e);
        } catch (IOException e) {
            throw new RegistryException(
                    "the pod that read it gave no usable response: " + ConnectionErrors.describe(e)
                            + "; check that the manager can reach pods in that namespace on port " + pod.getPort(),
                    e);
        }
    }

    public InetSocketAddress address() {
        return server.address();
    }

    /** A tenant could forge the pod, so the size limits apply here too. */
    private static BundleManifests manifests(byte[] body) {
        JsonNode list = Yaml.json(
                new String(body, UTF_8), "the response of the pod that read it", new ParseMemoryLimit("a bundle"));
        return BundleManifests.of(
                Json.items(list)
                        .filter(JsonNode::isObject)
                        .map(ObjectNode.class::cast)
                        .toList(),
                "the bundle");
    }

    private static Answer answer(Supplier<BundleManifests> bundle) throws IOException {
        try {
            return new Answer(200, Json.MAPPER.writeValueAsBytes(bundle.get().objects()));
        } catch (InputException | RegistryException e) {
            return new Answer(INVALID, Objects.toString(e.getMessage()).getBytes(UTF_8));
        }
    }

    private static Answer request(InetSocketAddress pod, String token) throws IOException {
        String authority = InetAddresses.toUriString(pod.getAddress()) + ":" + pod.getPort();
        var connection = (HttpURLConnection)
                URI.create("http://" + authority + "/").toURL().openConnection(Proxy.NO_PROXY);
        try {
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
            connection.setReadTimeout(READ_TIMEOUT_MILLIS);
            connection.setRequestProperty("Authorization", "Bearer " + token);
            int status = connection.getResponseCode();
            if (status != 200 && status != INVALID) {
                throw new IOException("status " + status);
            }
            InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream();
            return new Answer(status, body == null ? new byte[0] : bounded(body));
        } finally {
            connection.disconnect();
        }
    }

    private static byte[] bounded(InputStream body) throws IOException {
        var content = new ByteArrayOutputStream();
        byte[] buffer = new byte[1 << 16];
        long start = System.nanoTime();
        for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
            content.write(buffer, 0, count);
            if (content.size() > MAX_BYTES || System.nanoTime() - start > TRANSFER_TIMEOUT.toNanos()) {
                throw new IOException("it sends more than 40 MiB, or for more than 2 minutes");
            }
        }
        return content.toByteArray();
    }

    @Override
    public void close() {
        server.close();
    }
}
