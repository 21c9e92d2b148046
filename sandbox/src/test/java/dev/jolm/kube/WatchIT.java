package dev.jolm.kube;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Subscription;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiServerTestProxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class WatchIT {
    private final Sandbox sandbox = SandboxExtension.sandbox();
    private final KubeClient kube = sandbox.kube();
    private final String namespace = Fixtures.namespace(kube);
    private final List<String> heard = new CopyOnWriteArrayList<>();

    private final ListWatcher.Listener listener = new ListWatcher.Listener() {
        @Override
        public void changed(KubeObject object) {
            heard.add("changed " + object.name());
            if (object.name().equals("upsetting")) {
                throw new IllegalStateException("a bug in the listener");
            }
            if (object.name().equals("costly")) {
                throw new OutOfMemoryError("injected");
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
            kube.delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, "gone"));
        };
        try (var proxy = new ApiServerTestProxy(
                        sandbox.managerKubeconfig(), (call, way) -> way.forward(call), meanwhile);
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder));
                ListWatcher watch = proxied.watch(BuiltInTypes.CONFIG_MAP, selection(metadataOnly), listener)) {
            eventually().until(watch.listed()::isDone);
            put("before", "1");
            eventually().until(() -> heard.contains("changed before"));
            heard.clear();

            proxy.expireWatches();
            eventually().until(() -> heard.contains("deleted gone"));
            put("z-after", "1");
            eventually().until(() -> heard.contains("changed z-after"));

            assertThat(heard).containsExactly("changed edited", "changed new", "deleted gone", "changed z-after");
        }
    }

    @Test
    void outlivesAFailingListenerAndDeliversLargeObjects() {
        try (ListWatcher watch = kube.watch(BuiltInTypes.CONFIG_MAP, selection(false), listener)) {
            eventually().until(watch.listed()::isDone);
            put("upsetting", "1");
            put("large", "ü".repeat(400_000));

            eventually().untilAsserted(() -> assertThat(heard).containsExactly("changed upsetting", "changed large"));
        }
    }

    @Test
    void nonAsciiTextArrivesIntactAndWithoutANewList() {
        List<String> sent = List.of("é", "€" + "a".repeat(40_000), "€".repeat(30_000));
        List<String> received = new CopyOnWriteArrayList<>();
        try (ListWatcher watch = kube.watch(BuiltInTypes.CONFIG_MAP, selection(false), new ListWatcher.Listener() {
            @Override
            public void changed(KubeObject object) {
                received.add(object.text("/data/value"));
            }

            @Override
            public void listed(String resourceVersion) {
                heard.add("listed");
            }
        })) {
            eventually().until(watch.listed()::isDone);
            for (String text : sent) {
                put("text", text);
                eventually().until(() -> received.contains(text));
            }

            assertThat(heard).containsExactly("listed");
        }
    }

    @Test
    void lackOfMemoryEndsItsThreadRatherThanLoseAChange() {
        var uncaught = new CompletableFuture<Throwable>();
        Thread.UncaughtExceptionHandler earlier = Thread.getDefaultUncaughtExceptionHandler();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> uncaught.complete(failure));
        try (ListWatcher watch = kube.watch(BuiltInTypes.CONFIG_MAP, selection(false), listener)) {
            watch.listed().join();
            put("costly", "1");

            eventually().dontCatchUncaughtExceptions().until(uncaught::isDone);
            assertThat(uncaught.join()).isInstanceOf(OutOfMemoryError.class);
            assertThat(watch.health().stoppedReason()).contains("the watch on configmaps has ended with an error");
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(earlier);
        }
    }

    @Test
    void anObjectWithAVeryLongKeyDoesNotStopIt() {
        ObjectNode odd = Subscription.TYPE.newObject(namespace, "odd");
        odd.withObject("/spec").put("name", "a").put("source", "none").put("sourceNamespace", namespace);
        odd.withObject("/spec/config/nodeSelector").put("k".repeat(60_000), "v");
        try (ListWatcher watch = kube.watch(Subscription.TYPE, ListOptions.in(namespace), listener)) {
            eventually().until(watch.listed()::isDone);
            kube.create(Subscription.TYPE, odd);

            eventually().untilAsserted(() -> assertThat(heard).containsExactly("changed odd"));
        }
    }

    private ListOptions selection(boolean metadataOnly) {
        return new ListOptions(namespace, "watched", Map.of(), metadataOnly);
    }

    private void put(String name, String value) {
        ObjectNode configMap = Fixtures.object(BuiltInTypes.CONFIG_MAP, namespace, name, "data: {}");
        configMap.withObject("/metadata/labels").put("watched", "it");
        configMap.withObject("/data").put("value", value);
        kube.apply(BuiltInTypes.CONFIG_MAP, configMap);
    }
}
