package dev.jolm.manager.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.manager.testing.Jolm;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.model.api.Subscription;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Jolm.class)
class WatchIT {
    private final Tenant tenant = Jolm.newTenant();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final AtomicBoolean memoryIsShort = new AtomicBoolean(true);
    private final Watch.Listener listener = new Watch.Listener() {
        @Override
        public void changed(KubeObject object) {
            heard.add("changed " + object.name());
            if (object.name().equals("upsetting")) {
                throw new IllegalStateException("a listener's own fault");
            }
            if (object.name().equals("costly") && memoryIsShort.getAndSet(false)) {
                throw new OutOfMemoryError("a passing shortage");
            }
        }

        @Override
        public void deleted(KubeObject object) {
            heard.add("deleted " + object.name());
        }
    };

    @ParameterizedTest(name = "metadata only: {0}")
    @ValueSource(booleans = {false, true})
    void reportsWhatHappenedWhileItHadExpired(boolean metadataOnly, @TempDir Path folder) throws Exception {
        List.of("edited", "gone", "same").forEach(name -> put(name, "1"));
        Runnable meanwhile = () -> {
            put("edited", "2");
            put("new", "1");
            tenant.delete(Types.CONFIG_MAP, "gone");
        };
        try (var proxy = new ApiProxy(Jolm.sandbox().managerKubeconfig(), (call, way) -> way.forward(call), meanwhile);
                Kube kube = proxy.connect(folder);
                Watch watch = kube.watch(Types.CONFIG_MAP, selection(metadataOnly), listener)) {
            watch.listed().join();
            put("before", "1");
            await().until(() -> heard.contains("changed before"));
            heard.clear();

            proxy.expireWatches();

            await().until(() -> heard.contains("deleted gone"));
            put("z-after", "1");
            await().until(() -> heard.contains("changed z-after"));
            assertThat(heard).containsExactly("changed edited", "changed new", "deleted gone", "changed z-after");
        }
    }

    @Test
    void outlivesAFailingListenerAndDeliversLargeObjects() {
        try (Watch watch = Jolm.kube().watch(Types.CONFIG_MAP, selection(false), listener)) {
            watch.listed().join();
            put("upsetting", "1");
            put("large", "ü".repeat(400_000));

            await().untilAsserted(() -> assertThat(heard).containsExactly("changed upsetting", "changed large"));
        }
    }

    @Test
    void tellsAgainWhatAListenerHadNoMemoryFor() {
        try (Watch watch = Jolm.kube().watch(Types.CONFIG_MAP, selection(false), listener)) {
            watch.listed().join();
            put("costly", "1");

            await().untilAsserted(() -> assertThat(heard).containsExactly("changed costly", "changed costly"));
        }
    }

    @Test
    void anObjectWithAVeryLongKeyStopsNeitherAWatchNorTheManager() {
        ObjectNode odd = Subscription.TYPE.newObject(tenant.namespace(), "odd");
        odd.withObject("/spec").put("name", "a").put("source", "none").put("sourceNamespace", tenant.namespace());
        odd.withObject("/spec/config/nodeSelector").put("k".repeat(60_000), "v");
        try (Watch watch = Jolm.kube().watch(Subscription.TYPE, Selection.in(tenant.namespace()), listener)) {
            watch.listed().join();
            Jolm.kube().create(Subscription.TYPE, odd);

            await().until(() -> heard.contains("changed odd"));
            await().until(() ->
                    tenant.get(Subscription.TYPE, "odd").rawCondition("Ready").isObject());
        }
    }

    private Selection selection(boolean metadataOnly) {
        return new Selection(tenant.namespace(), "watched", Map.of(), metadataOnly);
    }

    private void put(String name, String value) {
        tenant.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name
                + ", labels: {watched: it}}, data: {value: '" + value + "'}}");
    }
}
