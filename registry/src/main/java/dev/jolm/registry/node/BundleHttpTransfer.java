package dev.jolm.registry.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.net.http.EmbeddedHttpServer;
import dev.jolm.net.http.HttpStatusException;
import dev.jolm.registry.ConnectionErrorFormatter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumRateHttpResponse;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.TransferRateEnforcer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/** Transfers a bundle's manifests from the pod that read them to the manager, over HTTP with a bearer token. */
public final class BundleHttpTransfer implements AutoCloseable {
    /** The environment variable that gives the pod its token. */
    public static final String TOKEN = "JOLM_TOKEN";

    private static final int INVALID = 422;
    private static final int MAX_THREADS = 8;
    private static final int MAX_BYTES = 40 << 20;
    private static final Supplier<OkHttpClient> CLIENT =
            Suppliers.memoize(() -> MinimumRateHttpResponse.newClient(Duration.ofSeconds(10))
                    .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                    .proxy(Proxy.NO_PROXY)
                    .build());

    private final EmbeddedHttpServer server;

    @SuppressWarnings("ArrayRecordComponent")
    private record Answer(int status, byte[] body) {}

    private BundleHttpTransfer(EmbeddedHttpServer server) {
        this.server = server;
    }

    /** Reads the bundle, then serves its manifests or the error. */
    public static BundleHttpTransfer serve(Supplier<BundleManifests> bundle, String token, InetSocketAddress address)
            throws IOException {
        Answer answer = answer(bundle);
        byte[] expected = ("Bearer " + token).getBytes(UTF_8);
        return new BundleHttpTransfer(EmbeddedHttpServer.named("bundle")
                .maxThreads(MAX_THREADS)
                .bind(address)
                .start(exchange -> {
                    if (!MessageDigest.isEqual(
                            expected, exchange.header("Authorization").getBytes(UTF_8))) {
                        throw new HttpStatusException(401, "wrong token");
                    }
                    exchange.extendDeadline(MinimumTransferRate.DEFAULT.timeFor(answer.body.length));
                    exchange.reply(answer.status, answer.body);
                }));
    }

    /** @throws RegistryException if the pod is unreachable, or its image is not a valid bundle */
    public static BundleManifests fetch(InetSocketAddress pod, EgressPolicy egressPolicy, String token) {
        return fetch(pod, egressPolicy, token, MinimumTransferRate.DEFAULT);
    }

    static BundleManifests fetch(
            InetSocketAddress pod, EgressPolicy egressPolicy, String token, MinimumTransferRate rate) {
        egressPolicy.require(pod.getHostString(), pod.getAddress());
        try {
            Answer answer = request(pod, token, rate);
            if (answer.status != 200) {
                throw new RegistryException(UntrustedTextFormatter.shorten(
                        UntrustedTextFormatter.oneLine(new String(answer.body, UTF_8)), 1000));
            }
            return manifests(answer.body);
        } catch (InputException e) {
            throw new RegistryException(Objects.toString(e.getMessage()), e);
        } catch (IOException e) {
            throw new RegistryException(
                    "the pod that read it gave no usable response: " + ConnectionErrorFormatter.describe(e)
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
                new String(body, UTF_8), "the response of the pod that read it", new ParseMemoryLimiter("a bundle"));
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

    private static Answer request(InetSocketAddress pod, String token, MinimumTransferRate rate) throws IOException {
        String authority = InetAddresses.toUriString(pod.getAddress()) + ":" + pod.getPort();
        var request = new Request.Builder().url("http://" + authority + "/");
        try {
            request.header("Authorization", "Bearer " + token);
        } catch (IllegalArgumentException e) {
            throw new IOException("its Job has a malformed token");
        }
        try (var response = MinimumRateHttpResponse.send(CLIENT.get(), request, new TransferRateEnforcer(rate))) {
            if (response.status() != 200 && response.status() != INVALID) {
                throw new IOException("status " + response.status());
            }
            byte[] body = MemoryAccount.readUpTo(response.body(), MAX_BYTES + 1);
            if (body.length > MAX_BYTES) {
                throw new IOException("it sends more than 40 MiB");
            }
            return new Answer(response.status(), body);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
