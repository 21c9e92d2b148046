package dev.jolm.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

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

    private static String get(Manager manager, String path) throws IOException, InterruptedException {
        URI address = URI.create(
                "http://127.0.0.1:" + manager.healthAddress().orElseThrow().getPort() + path);
        HttpResponse<String> response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body().strip();
    }
}
