package dev.jolm.kube.cache;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class CacheIT {
    private final KubeClient kube = SandboxExtension.sandbox().kube();
    private final String namespace = Fixtures.namespace(kube);
    private final CacheScope labelled = CacheScope.withLabel("test", namespace);
    private final CacheRegistry cacheRegistry =
            new CacheRegistry(kube, Clock.systemUTC(), KubeClient.FIELD_MANAGER::equals, labelled.metadataOnly());

    @AfterEach
    void stop() {
        cacheRegistry.close();
    }

    @Test
    void anObjectThatCannotBeBoundIsLeftOutAndTheRestIsKept() {
        put("odd");
        put("plain");
        ObjectCache<KubeObject> cache = cacheRegistry.add(BuiltInTypes.CONFIG_MAP, labelled, json -> {
            var object = new KubeObject(json);
            if (object.name().equals("odd")) {
                throw new InputException("cannot be bound");
            }
            return object;
        });

        eventually().until(cacheRegistry.start()::isDone);

        assertThat(cache.keys()).containsExactly(new ObjectKey(namespace, "plain"));
    }

    @Test
    void aLateReplyDoesNotBringBackADeletedObject() {
        ObjectCache<KubeObject> cache = cacheRegistry.add(BuiltInTypes.CONFIG_MAP, labelled);
        eventually().until(cacheRegistry.start()::isDone);
        KubeObject reply = put("brief");
        eventually().until(() -> !cache.all().isEmpty());
        kube.delete(BuiltInTypes.CONFIG_MAP, reply);
        eventually().until(() -> cache.all().isEmpty());

        cacheRegistry.recordWrite(reply, System.nanoTime());

        assertThat(cache.all()).isEmpty();
    }

    @Test
    void theFirstListDropsWhatWasWrittenAndDeletedBeforeIt() {
        ObjectCache<KubeObject> cache = cacheRegistry.add(BuiltInTypes.CONFIG_MAP, labelled);
        KubeObject reply = put("brief");
        cacheRegistry.recordWrite(reply, System.nanoTime());
        kube.delete(BuiltInTypes.CONFIG_MAP, reply);
        assertThat(cache.keys()).containsExactly(reply.key());
        assertThat(cache.isCurrent(kube)).isFalse();

        eventually().until(cacheRegistry.start()::isDone);

        assertThat(cache.all()).isEmpty();
        assertThat(cache.isCurrent(kube)).isTrue();
    }

    @Test
    void anotherKindIsWatchedFromItsFirstUse() {
        ObjectKey key = put("found").key();
        assertThat(cacheRegistry.find(BuiltInTypes.CONFIG_MAP.gvk(), key)).isEmpty();

        assertThat(cacheRegistry.watching(BuiltInTypes.CONFIG_MAP).keys()).containsExactly(key);
        assertThat(cacheRegistry
                        .find(BuiltInTypes.CONFIG_MAP.gvk(), key)
                        .orElseThrow()
                        .json()
                        .has("data"))
                .isFalse();
    }

    private KubeObject put(String name) {
        ObjectNode configMap = Fixtures.object(BuiltInTypes.CONFIG_MAP, namespace, name, "data: {value: a}");
        configMap.withObject("/metadata/labels").put("test", namespace);
        return kube.apply(BuiltInTypes.CONFIG_MAP, configMap);
    }
}
