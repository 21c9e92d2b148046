package dev.jolm.manager;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.ApiServerTestProxy;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class ManagerIT {
    @Test
    void anObjectWithAVeryLongKeyDoesNotStopIt(Tenant tenant) {
        ObjectNode odd = Subscription.TYPE.newObject(tenant.namespace(), "odd");
        odd.withObject("/spec").put("name", "a").put("source", "none").put("sourceNamespace", tenant.namespace());
        odd.withObject("/spec/config/nodeSelector").put("k".repeat(60_000), "v");

        ManagerExtension.kube().create(Subscription.TYPE, odd);

        tenant.eventually(
                Subscription.TYPE,
                "odd",
                live -> assertThat(live.rawCondition("Ready").isObject()).isTrue());
    }

    @Test
    void isAliveAtOnceAndReadyWhenItsNamespaceExists() throws Exception {
        ManagerExtension.stop();
        ManagerSettings usual = ManagerExtension.settings();
        var settings =
                new ManagerSettings("later", usual.healthAddress(), false, Set.of(), usual.registries(), usual.clock());
        try (Manager manager = Manager.start(ManagerExtension.kube(), settings)) {
            assertThat(get(manager, "/healthz")).isEqualTo("200 ok");
            await().untilAsserted(
                            () -> assertThat(get(manager, "/readyz")).startsWith("503 namespace later does not exist"));

            ManagerExtension.kube().create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", "later"));

            await().untilAsserted(() -> assertThat(get(manager, "/readyz")).isEqualTo("200 ok"));
        } finally {
            ManagerExtension.kube().delete(BuiltInTypes.NAMESPACE, ObjectKey.cluster("later"));
        }
    }

    @Test
    void isNeitherAliveNorReadyWhileOneWatchKeepsFailing(@TempDir Path temp) throws Exception {
        ManagerExtension.stop();
        var failing = new AtomicBoolean();
        try (var proxy = new ApiServerTestProxy(
                        ManagerExtension.sandbox().managerKubeconfig(),
                        (call, way) -> failing.get() && call.target().contains("/deployments?")
                                ? ApiServerTestProxy.Reply.failure(403, "Forbidden")
                                : way.forward(call),
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(temp));
                Manager manager =
                        Manager.start(proxied.withTimeout(Duration.ofSeconds(2)), ManagerExtension.settings())) {
            await().untilAsserted(() -> assertThat(get(manager, "/readyz")).isEqualTo("200 ok"));

            failing.set(true);
            await().untilAsserted(() -> {
                proxy.expireWatches();
                assertThat(get(manager, "/readyz"))
                        .startsWith("503 writes are paused")
                        .endsWith("injected Forbidden");
            });
            await().untilAsserted(() -> assertThat(get(manager, "/healthz"))
                    .isEqualTo("503 the watch on deployments keeps failing: injected Forbidden"));
            assertThat(manager.isLeading()).isTrue();

            failing.set(false);
            await().untilAsserted(() -> assertThat(get(manager, "/healthz") + ", " + get(manager, "/readyz"))
                    .isEqualTo("200 ok, 200 ok"));
        }
    }

    @Test
    void saysWhyItIsNotReadyWhileTheApiServerHangs(@TempDir Path temp) throws Exception {
        ManagerExtension.stop();
        var hanging = new AtomicBoolean();
        var recovered = new CountDownLatch(1);
        try (var proxy = new ApiServerTestProxy(
                        ManagerExtension.sandbox().managerKubeconfig(),
                        (call, way) -> {
                            if (hanging.get()) {
                                recovered.await();
                            }
                            return way.forward(call);
                        },
                        () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(temp));
                Manager manager = Manager.start(proxied, ManagerExtension.settings())) {
            await().untilAsserted(() -> assertThat(get(manager, "/readyz")).isEqualTo("200 ok"));

            hanging.set(true);
            try {
                assertThat(get(manager, "/readyz"))
                        .startsWith("503 cannot reach the API server")
                        .contains("timed out");
            } finally {
                recovered.countDown();
            }
        }
    }

    @Test
    void aLastingConflictIsReportedOnARunningOperator(Tenant widened, Tenant target, Tenant edited, @TempDir Path temp)
            throws Exception {
        Set<String> conflicting = ConcurrentHashMap.newKeySet();
        try (var proxy = new ApiServerTestProxy(
                ManagerExtension.sandbox().managerKubeconfig(),
                (call, way) -> call.isWrite() && conflicting.stream().anyMatch(call.target()::contains)
                        ? ApiServerTestProxy.Reply.failure(409, "Conflict")
                        : way.forward(call),
                () -> {})) {
            ManagerExtension.restart(ManagerExtension.settings(), proxy.writeKubeconfig(temp));
            TestBundle first = widened.bundle("a", "1.0.0");
            TestBundle second = edited.bundle("b", "1.0.0").setInDeployment("/minReadySeconds", "1");
            TestCatalog.of(widened.ownNamespaceGroup(), first).subscribe(first);
            TestCatalog.of(edited.ownNamespaceGroup(), second).subscribe(second);
            awaitReady(widened, first);
            awaitReady(edited, second);

            conflicting.addAll(Set.of(target.namespace() + "/roles/", edited.namespace() + "/deployments/"));
            widened.group(target.namespace());
            edited.patch(BuiltInTypes.DEPLOYMENT, second.packageName(), "spec: {minReadySeconds: 2}");

            awaitCondition(widened, first, "ReconcileDelayed", "True/Retrying", "injected Conflict");
            awaitCondition(edited, second, "ReconcileDelayed", "True/Retrying", "injected Conflict");
            ManagerExtension.stop();
        }
    }

    private static String get(Manager manager, String path) throws IOException, InterruptedException {
        URI address = URI.create(
                "http://127.0.0.1:" + manager.healthAddress().orElseThrow().getPort() + path);
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }
}
