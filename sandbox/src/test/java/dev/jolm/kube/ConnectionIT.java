package dev.jolm.kube;

import static dev.jolm.sandbox.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiServerTestProxy;
import dev.jolm.testkit.FaultInjectingTcpRelay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class ConnectionIT {
    private final Sandbox sandbox = SandboxExtension.sandbox();
    private final KubeClient kube = sandbox.kube();
    private final String namespace = Fixtures.namespace(kube);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger held = new AtomicInteger();
    private final CompletableFuture<Void> released = new CompletableFuture<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        released.complete(null);
        kube.delete(BuiltInTypes.VALIDATING_WEBHOOKS, ObjectKey.cluster(namespace));
        threads.shutdown();
    }

    /** The server allows 100 concurrent streams on an HTTP/2 connection. */
    @Test
    void requestsInASlowWebhookHoldUpNoOthersAndOneTimeoutReplacesEveryIdleConnection() throws Exception {
        HttpsServer webhook = startWebhook();
        try (var relay = new FaultInjectingTcpRelay(sandbox.kubeconfig());
                KubeClient relayed = KubeClient.connect(relay.writeKubeconfig(folder))) {
            relayed.version();
            List<CompletableFuture<KubeObject>> slow = IntStream.range(0, 110)
                    .mapToObj(i -> CompletableFuture.supplyAsync(() -> createSecret(relayed, "slow-" + i), threads))
                    .toList();
            eventually().until(() -> held.get() == slow.size() || slow.stream().anyMatch(CompletableFuture::isDone));

            assertThat(put(relayed, "other").name()).isEqualTo("other");
            assertThatThrownBy(() -> createSecret(relayed.withTimeout(Duration.ofMillis(100)), "impatient"))
                    .hasMessageEndingWith("timed out");
            assertThat(slow).noneMatch(CompletableFuture::isDone);
            released.complete(null);
            assertThat(slow).map(CompletableFuture::join).hasSize(110);

            IntStream.range(0, 20)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> put(relayed, "parallel-" + i), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
            relay.silence();
            assertThatThrownBy(relayed.withTimeout(Duration.ofMillis(100))::version)
                    .hasMessage("cannot reach the API server at " + relayed.server() + ": timed out");
            assertThat(relayed.version()).isEqualTo(kube.version());
        } finally {
            released.complete(null);
            webhook.stop(0);
        }
    }

    @Test
    void aWatchListsAgainAfterSilenceButNotAfterAReset() throws Exception {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (var relay = new FaultInjectingTcpRelay(sandbox.kubeconfig());
                KubeClient relayed = KubeClient.connect(relay.writeKubeconfig(folder));
                ListWatcher watch = relayed.withTimeout(Duration.ofSeconds(4))
                        .watch(BuiltInTypes.CONFIG_MAP, ListOptions.in(namespace), new ListWatcher.Listener() {
                            @Override
                            public void changed(KubeObject object) {
                                heard.add(object.name());
                            }

                            @Override
                            public void interrupted() {
                                heard.add("interrupted");
                            }
                        })) {
            eventually().until(watch.listed()::isDone);
            put(kube, "first");
            eventually().until(() -> heard.contains("first"));

            relay.reset();
            put(kube, "after-reset");
            eventually().until(() -> heard.contains("after-reset"));
            relay.silence();
            put(kube, "after-silence");

            eventually().until(() -> heard.contains("after-silence"));
            assertThat(heard).containsExactly("first", "after-reset", "interrupted", "after-silence");
        }
    }

    @Test
    void aTransientFailureIsRetriedOnce() throws Exception {
        var calls = new AtomicInteger();
        try (var proxy = new ApiServerTestProxy(
                        sandbox.kubeconfig(),
                        (call, way) -> calls.incrementAndGet() == 2
                                ? way.forward(call)
                                : ApiServerTestProxy.Reply.failure(503, "ServiceUnavailable"),
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder))) {
            assertThat(proxied.version()).isEqualTo(kube.version());
            assertThatThrownBy(proxied::version).hasMessage("injected ServiceUnavailable");
            assertThat(calls).hasValue(4);
        }
    }

    @Test
    void aRetryWaitsAsLongAsTheServerAsksButNotBeyondTheDeadline() throws Exception {
        List<Long> arrivals = new CopyOnWriteArrayList<>();
        try (var proxy = new ApiServerTestProxy(
                        sandbox.kubeconfig(),
                        (call, way) -> {
                            arrivals.add(System.nanoTime());
                            return ApiServerTestProxy.Reply.failure(429, "TooManyRequests")
                                    .with("Retry-After", arrivals.size() == 1 ? "1" : "30");
                        },
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder))) {
            assertThatThrownBy(proxied.withTotalTimeout(Duration.ofSeconds(30))::version)
                    .hasMessage("injected TooManyRequests");

            assertThat(arrivals).hasSize(2);
            assertThat(Duration.ofNanos(arrivals.get(1) - arrivals.get(0)))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        }
    }

    @Test
    void aWriteIsNotRetriedOnceLeadershipIsLost() throws Exception {
        var leading = new AtomicBoolean();
        var calls = new AtomicInteger();
        try (var proxy = new ApiServerTestProxy(
                        sandbox.kubeconfig(),
                        (call, way) -> {
                            calls.incrementAndGet();
                            leading.set(false);
                            return ApiServerTestProxy.Reply.failure(429, "TooManyRequests");
                        },
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder))) {
            KubeClient fenced = proxied.writingWhile(leading::get);

            leading.set(true);
            assertThatThrownBy(() -> put(fenced, "late")).hasMessageContaining("not the leader");
            leading.set(true);
            assertThatThrownBy(() -> fenced.delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, "late")))
                    .hasMessageContaining("not the leader");

            assertThat(calls).hasValue(2);
        }
    }

    private KubeObject put(KubeClient client, String name) {
        return client.apply(BuiltInTypes.CONFIG_MAP, BuiltInTypes.CONFIG_MAP.newObject(namespace, name));
    }

    private KubeObject createSecret(KubeClient client, String name) {
        return client.dryRun().create(BuiltInTypes.SECRET, BuiltInTypes.SECRET.newObject(namespace, name));
    }

    /** Rejects the Secret "probe", and holds all others until {@link #released}. */
    private HttpsServer startWebhook() throws IOException {
        CertificateKeyPair identity = CertificateKeyPair.forLoopback("test");
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
        server.setHttpsConfigurator(
                new HttpsConfigurator(TlsContextFactory.create(identity, TlsContextFactory.TRUST_ALL)));
        server.setExecutor(threads);
        server.createContext("/", this::admit);
        server.start();
        kube.create(
                BuiltInTypes.VALIDATING_WEBHOOKS,
                Fixtures.object(BuiltInTypes.VALIDATING_WEBHOOKS, "", namespace, """
                        webhooks:
                        - name: slow.example.com
                          admissionReviewVersions: [v1]
                          sideEffects: None
                          timeoutSeconds: 30
                          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                          rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
                          clientConfig: {caBundle: "%s", url: "https://127.0.0.1:%d/"}
                        """.formatted(
                        namespace,
                        Base64.getEncoder()
                                .encodeToString(identity.certificatePem().getBytes(UTF_8)),
                        server.getAddress().getPort())));
        eventually()
                .untilAsserted(() -> assertThatThrownBy(() -> createSecret(kube, "probe"))
                        .hasMessageContaining("denied the request"));
        return server;
    }

    private void admit(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody()).path("request");
            boolean allowed = !request.path("name").asText().equals("probe");
            if (allowed) {
                held.incrementAndGet();
                released.join();
            }
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write("""
                    {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %s, "allowed": %s}}
                    """.formatted(request.path("uid"), allowed).getBytes(UTF_8));
        }
    }
}
