package dev.jolm.bench;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Subscriptions in a namespace whose admission webhook accepts connections and never answers. */
final class HangingWebhookNeighbour implements NoisyNeighbourWorkload {
    private static final String NAME = "hanging-webhook";

    private final BenchmarkNamespace namespace;
    private final PublishedBenchmarkOperators operators;
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named(NAME));
    private final AtomicInteger openCalls = new AtomicInteger();
    private boolean started;

    HangingWebhookNeighbour(KubeClient kube, PublishedBenchmarkOperators operators) throws IOException {
        this.namespace = BenchmarkNamespace.create(kube, NAME);
        this.operators = operators;
        inBackground(() -> {
            while (true) {
                Socket call = listener.accept();
                inBackground(() -> ignore(call));
            }
        });
        kube.create(BuiltInTypes.VALIDATING_WEBHOOKS, Yaml.object("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: $NAME}
                webhooks:
                - name: hang.example.com
                  clientConfig: {url: "https://127.0.0.1:$PORT"}
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NAME}}
                  sideEffects: None
                  admissionReviewVersions: [v1]
                  rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: ["*"]
                    apiVersions: ["*"]
                    resources: [clusterserviceversions, deployments, roles, rolebindings]
                """.replace("$NAME", NAME)
                .replace("$PORT", Integer.toString(listener.getLocalPort()))));
    }

    @Override
    public void disturb() {
        if (!started) {
            started = true;
            operators.installIn(namespace);
        }
    }

    @Override
    public boolean isDisturbing() {
        return openCalls.get() > 0;
    }

    private long ignore(Socket call) throws IOException {
        openCalls.incrementAndGet();
        try (call) {
            return call.getInputStream().transferTo(OutputStream.nullOutputStream());
        } finally {
            openCalls.decrementAndGet();
        }
    }

    /** These tasks end with an exception when their socket closes. */
    private void inBackground(Callable<?> task) {
        var unused = threads.submit(task);
    }

    @Override
    public void close() throws IOException {
        namespace.deleteAll(Subscription.TYPE);
        listener.close();
        // The calls that are under way end when the API server gives up on them.
        BenchmarkTiming.await("the last webhook call", () -> !isDisturbing());
        namespace.kube().delete(BuiltInTypes.VALIDATING_WEBHOOKS, ObjectKey.cluster(NAME));
        threads.shutdown();
    }
}
