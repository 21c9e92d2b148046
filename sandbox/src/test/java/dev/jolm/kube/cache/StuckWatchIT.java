package dev.jolm.kube.cache;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListWatcher;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.FaultInjectingTcpRelay;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class StuckWatchIT {
    private final KubeClient kube = SandboxExtension.sandbox().kube();
    private final String namespace = Fixtures.namespace(kube);
    private final CacheScope scope = CacheScope.withLabel("test", namespace);
    private FaultInjectingTcpRelay relay;
    private KubeClient client;
    private CacheRegistry registry;
    private ObjectCache<?> configMaps;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        allow("configmaps, services, secrets");
        kube.apply(
                BuiltInTypes.CLUSTER_ROLE_BINDING,
                Fixtures.object(BuiltInTypes.CLUSTER_ROLE_BINDING, "", namespace, """
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %s}
                subjects: [{kind: ServiceAccount, namespace: %s, name: watcher}]
                """.formatted(namespace, namespace)));
        relay = new FaultInjectingTcpRelay(SandboxExtension.sandbox().kubeconfig());
        client = KubeClient.connect(relay.writeKubeconfig(folder))
                .as(new ObjectKey(namespace, "watcher"))
                .withTimeout(Duration.ofSeconds(1));
        registry = new CacheRegistry(client, Clock.systemUTC(), manager -> false, scope);
        configMaps = registry.add(BuiltInTypes.CONFIG_MAP, scope);
        registry.add(BuiltInTypes.SERVICE, scope);
        eventually().until(registry.start()::isDone);
    }

    @AfterEach
    void stop() throws IOException {
        registry.close();
        client.close();
        relay.close();
        kube.delete(BuiltInTypes.CLUSTER_ROLE_BINDING, ObjectKey.cluster(namespace));
        kube.delete(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster(namespace));
    }

    @Test
    void aFailingWatchIsStuckOnlyIfItIsEssentialAndTheServerAnswersOthers() throws IOException {
        registry.watching(BuiltInTypes.SECRET);
        allow("configmaps, services");
        eventually().until(() -> failingWatches() == 1);
        assertThat(registry.stuckWatch()).isEmpty();
        eventually().until(() -> !registry.isRelisting());

        relay.cut();
        eventually().until(() -> failingWatches() == 3);
        assertThat(registry.stuckWatch()).isEmpty();

        allow("services");
        relay.resume();
        eventually()
                .untilAsserted(() -> assertThat(registry.stuckWatch().orElse(""))
                        .startsWith("the watch on configmaps keeps failing: configmaps is forbidden"));
        assertThat(registry.isRelisting()).isTrue();
    }

    @Test
    void aWatchIsStuckWhileItsListenerIsBlocked() {
        var released = new CompletableFuture<Void>();
        configMaps.onChange((before, after) -> released.join());
        var configMap = BuiltInTypes.CONFIG_MAP.newObject(namespace, "blocking");
        configMap.withObject("/metadata/labels").put("test", namespace);
        kube.create(BuiltInTypes.CONFIG_MAP, configMap);

        eventually()
                .until(registry::stuckWatch, Optional.of("the watch on configmaps is blocked in a listener")::equals);
        released.complete(null);
        eventually().until(() -> registry.stuckWatch().isEmpty());
    }

    private long failingWatches() {
        return client.watches().stream()
                .map(ListWatcher::health)
                .filter(health -> health.keepsFailingReason().isPresent())
                .count();
    }

    private void allow(String resources) {
        kube.apply(
                BuiltInTypes.CLUSTER_ROLE,
                Fixtures.object(
                        BuiltInTypes.CLUSTER_ROLE,
                        "",
                        namespace,
                        "rules: [{apiGroups: [''], verbs: [list, watch], resources: [" + resources + "]}]"));
    }
}
