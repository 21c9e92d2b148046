package dev.jolm.kube.cache;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Types;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SandboxExtension.class)
class CacheIT {
    private final Kube kube = SandboxExtension.sandbox().kube();
    private final String namespace = Fixtures.namespace(kube);
    private final Scope labelled = Scope.withLabel("test", namespace);
    private final Caches caches =
            new Caches(kube, Clock.systemUTC(), Kube.FIELD_MANAGER::equals, labelled.metadataOnly());

    @AfterEach
    void stop() {
        caches.close();
    }

    @Test
    void anObjectThatCannotBeBoundIsLeftOutAndTheRestIsKept() {
        put("odd");
        put("plain");
        Cache<KubeObject> cache = caches.add(Types.CONFIG_MAP, labelled, json -> {
            var object = new KubeObject(json);
            if (object.name().equals("odd")) {
                throw new InputException("cannot be bound");
            }
            return object;
        });

        eventually().until(caches.start()::isDone);

        assertThat(cache.keys()).containsExactly(new Key(namespace, "plain"));
    }

    @Test
    void aLateReplyDoesNotBringBackADeletedObject() {
        Cache<KubeObject> cache = caches.add(Types.CONFIG_MAP, labelled);
        eventually().until(caches.start()::isDone);
        KubeObject reply = put("brief");
        eventually().until(() -> !cache.all().isEmpty());
        kube.delete(Types.CONFIG_MAP, reply);
        eventually().until(() -> cache.all().isEmpty());

        caches.wrote(reply);

        assertThat(cache.all()).isEmpty();
    }

    @Test
    void theFirstListDropsWhatWasWrittenAndDeletedBeforeIt() {
        Cache<KubeObject> cache = caches.add(Types.CONFIG_MAP, labelled);
        KubeObject reply = put("brief");
        caches.wrote(reply);
        kube.delete(Types.CONFIG_MAP, reply);
        assertThat(cache.keys()).containsExactly(reply.key());
        assertThat(cache.isCurrent(kube)).isFalse();

        eventually().until(caches.start()::isDone);

        assertThat(cache.all()).isEmpty();
        assertThat(cache.isCurrent(kube)).isTrue();
    }

    @Test
    void anotherKindIsWatchedFromItsFirstUse() {
        Key key = put("found").key();
        assertThat(caches.find(Types.CONFIG_MAP.gvk(), key)).isEmpty();

        assertThat(caches.watching(Types.CONFIG_MAP).keys()).containsExactly(key);
        assertThat(caches.find(Types.CONFIG_MAP.gvk(), key).orElseThrow().json().has("data"))
                .isFalse();
    }

    private KubeObject put(String name) {
        ObjectNode configMap = Fixtures.object(Types.CONFIG_MAP, namespace, name, "data: {value: a}");
        configMap.withObject("/metadata/labels").put("test", namespace);
        return kube.apply(Types.CONFIG_MAP, configMap);
    }
}
