package dev.jolm.kube.cache;

import static dev.jolm.sandbox.Fixtures.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.EtcdSnapshot;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.FaultInjectingTcpRelay;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class CacheAfterEtcdRestoreIT {
    /** More than the control plane writes by itself during a test. */
    private static final int LOST_REVISIONS = 150;

    private final Sandbox sandbox = SandboxExtension.sandbox();
    private final KubeClient kube = sandbox.kube();
    private final String namespace = Fixtures.namespace(kube);
    private final CacheScope scope = CacheScope.withLabel("test", namespace);
    private int paddings;

    @Test
    void cachesEqualTheServerAlthoughItsVersionsHavePassedTheOldOnes(@TempDir Path folder) throws Exception {
        List<String> edited = IntStream.range(0, 5).mapToObj(i -> "edited-" + i).toList();
        edited.forEach(name -> put(name, "snapshot"));
        put("unseen", "snapshot");
        put("late", "snapshot");
        KubeObject deleted = put("deleted", "snapshot");
        try (EtcdSnapshot snapshot = sandbox.snapshotEtcd();
                var relay = new FaultInjectingTcpRelay(sandbox.kubeconfig());
                KubeClient relayed = KubeClient.connect(relay.writeKubeconfig(folder));
                CacheRegistry registry = registry(relayed)) {
            ObjectCache<KubeObject> cache = registry.add(BuiltInTypes.CONFIG_MAP, scope);
            eventually().until(registry.start()::isDone);
            IntStream.range(0, LOST_REVISIONS).forEach(i -> pad());
            Map<Long, String> lostVersions = new HashMap<>();
            edited.forEach(name -> lostVersions.put(version(put(name, "lost")), name));
            put("created", "lost");
            kube.delete(BuiltInTypes.CONFIG_MAP, deleted);
            awaitEqualToServer(cache);

            relay.cut();
            eventually().until(registry::isRelisting);
            registry.recordWrite(put("unseen", "lost"), System.nanoTime());
            registry.recordWrite(put("created-unseen", "lost"), System.nanoTime());
            long sentAt = System.nanoTime();
            KubeObject late = put("late", "lost");
            sandbox.restoreEtcd(snapshot);
            int reused = 0;
            for (long now = pad(); now < version(late) - 3; ) {
                String name = lostVersions.get(now + 1);
                now = name == null ? pad() : version(put(name, "new"));
                reused += name != null && name.equals(lostVersions.get(now)) ? 1 : 0;
            }
            assertThat(reused)
                    .as("objects with a resource version that they had before")
                    .isPositive();
            List<Boolean> pausedAtEachChange = new CopyOnWriteArrayList<>();
            cache.onChange((before, after) -> pausedAtEachChange.add(registry.isRelisting()));
            relay.resume();

            eventually().until(() -> !registry.isRelisting());
            assertThat(pausedAtEachChange).containsOnly(true);
            registry.recordWrite(late, sentAt);
            assertThat(values(cache.all()))
                    .isEqualTo(values(kube.list(BuiltInTypes.CONFIG_MAP, scope.selection())))
                    .doesNotContainValue("lost");
            put("unseen", "new");
            awaitEqualToServer(cache);
        }
    }

    @Test
    void versionsThatGoBackwardsUnderARunningApiServerPauseTheCachesUntilItRestarts() {
        put("edited", "snapshot");
        try (EtcdSnapshot snapshot = sandbox.snapshotEtcd();
                CacheRegistry registry = registry(kube.withTimeout(Duration.ofSeconds(2)))) {
            ObjectCache<KubeObject> cache = registry.add(BuiltInTypes.CONFIG_MAP, scope);
            eventually().until(registry.start()::isDone);
            IntStream.range(0, LOST_REVISIONS).forEach(i -> pad());
            long lost = version(put("edited", "lost"));
            awaitEqualToServer(cache);

            try {
                sandbox.restoreEtcdOnly(snapshot);
                String listed = kube.forEach(BuiltInTypes.CONFIG_MAP, ListOptions.in(namespace), object -> {});
                assumeTrue(Long.parseLong(listed) < lost, "with a newer etcd, lists come from the watch cache too");
                eventually()
                        .during(Duration.ofMillis(500))
                        .until(() ->
                                registry.isRelisting() && values(cache.all()).equals(Map.of("edited", "snapshot")));
                eventually()
                        .untilAsserted(() -> assertThat(registry.lastingRelist().orElse(""))
                                .startsWith("writes are paused")
                                .endsWith("restart the API server"));

                try (KubeClient another = KubeClient.connect(sandbox.kubeconfig());
                        CacheRegistry startedSince = registry(another.withTimeout(Duration.ofHours(1)))) {
                    startedSince.add(BuiltInTypes.CONFIG_MAP, scope);
                    eventually().until(startedSince.start()::isDone);
                    eventually().until(startedSince::isRelisting);
                }
            } finally {
                sandbox.restartKubernetes();
            }

            eventually().until(() -> !registry.isRelisting());
            assertThat(registry.lastingRelist()).isEmpty();
            KubeObject written = put("edited", "new");
            registry.recordWrite(written, System.nanoTime());
            assertThat(values(cache.all())).isEqualTo(Map.of("edited", "new"));
            kube.delete(BuiltInTypes.CONFIG_MAP, new ObjectKey(namespace, "edited"));
            awaitEqualToServer(cache);
        }
    }

    private CacheRegistry registry(KubeClient client) {
        return new CacheRegistry(client, Clock.systemUTC(), manager -> false, scope);
    }

    private void awaitEqualToServer(ObjectCache<KubeObject> cache) {
        eventually()
                .untilAsserted(() -> assertThat(values(cache.all()))
                        .isEqualTo(values(kube.list(BuiltInTypes.CONFIG_MAP, scope.selection()))));
    }

    private static Map<String, String> values(List<KubeObject> objects) {
        return objects.stream().collect(toMap(KubeObject::name, object -> object.text("/data/value")));
    }

    private KubeObject put(String name, String value) {
        var configMap = Fixtures.object(BuiltInTypes.CONFIG_MAP, namespace, name, "data: {value: " + value + "}");
        configMap.withObject("/metadata/labels").put("test", namespace);
        return kube.apply(BuiltInTypes.CONFIG_MAP, configMap);
    }

    /** Uses up one revision with an object that is not cached. */
    private long pad() {
        return version(kube.apply(
                BuiltInTypes.CONFIG_MAP,
                Fixtures.object(BuiltInTypes.CONFIG_MAP, namespace, "padding", "data: {value: v" + paddings++ + "}")));
    }

    private static long version(KubeObject object) {
        return Long.parseLong(object.resourceVersion());
    }
}
