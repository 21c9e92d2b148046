package dev.jolm.manager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.model.Key;
import dev.jolm.model.Types;
import dev.jolm.model.api.Subscription;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Jolm.class)
class ManagerIT {
    @Test
    void anObjectWithAVeryLongKeyDoesNotStopIt(Tenant tenant) {
        ObjectNode odd = Subscription.TYPE.newObject(tenant.namespace(), "odd");
        odd.withObject("/spec").put("name", "a").put("source", "none").put("sourceNamespace", tenant.namespace());
        odd.withObject("/spec/config/nodeSelector").put("k".repeat(60_000), "v");

        Jolm.kube().create(Subscription.TYPE, odd);

        tenant.eventually(
                Subscription.TYPE,
                "odd",
                live -> assertThat(live.rawCondition("Ready").isObject()).isTrue());
    }

    @Test
    void isAliveAtOnceAndReadyWhenItsNamespaceExists() throws Exception {
        Jolm.stop();
        ManagerSettings usual = Jolm.settings();
        var settings =
                new ManagerSettings("later", usual.healthAddress(), false, Set.of(), usual.registries(), usual.clock());
        try (Manager manager = Manager.start(Jolm.kube(), settings)) {
            assertThat(get(manager, "/healthz")).isEqualTo("200 ok");
            await().untilAsserted(
                            () -> assertThat(get(manager, "/readyz")).startsWith("503 namespace later does not exist"));

            Jolm.kube().create(Types.NAMESPACE, Types.NAMESPACE.newObject("", "later"));

            await().untilAsserted(() -> assertThat(get(manager, "/readyz")).isEqualTo("200 ok"));
        } finally {
            Jolm.kube().delete(Types.NAMESPACE, Key.cluster("later"));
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
