package dev.jolm.client.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.KubeObject;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListWatchMergeCacheTest {
    private final ListWatchMergeCache objects = new ListWatchMergeCache();

    @Test
    void anEventThatIsOlderThanAListChangesNothing() {
        objects.replaceAll(List.of(csv("first", 10)));
        objects.put(csv("first", 9));
        assertThat(objects.stream()).containsExactly(csv("first", 10));

        objects.put(csv("first", 11));
        assertThat(objects.stream()).containsExactly(csv("first", 11));
    }

    @Test
    void aLateEventDoesNotBringBackAnObjectThatAListOmitted() {
        objects.put(csv("first", 1));
        objects.replaceAll(List.of());
        objects.put(csv("first", 2));

        assertThat(objects.stream()).isEmpty();
    }

    @Test
    void aListAfterAnEtcdRestoreOverrulesEarlierEvents() {
        objects.put(csv("first", 10));
        objects.replaceAll(List.of(csv("first", 5)));
        assertThat(objects.stream()).containsExactly(csv("first", 5));

        objects.remove(csv("first", 6));
        objects.replaceAll(List.of(csv("first", 4)));
        objects.put(csv("first", 5));
        assertThat(objects.stream()).containsExactly(csv("first", 5));
    }

    @Test
    void aLateDeletionSparesTheObjectThatWasRecreated() {
        objects.replaceAll(List.of(csv("second", 5)));
        objects.remove(csv("first", 3));

        assertThat(objects.stream()).containsExactly(csv("second", 5));
    }

    private static KubeObject csv(String uid, int version) {
        return new KubeObject(
                Yaml.object("{kind: ClusterServiceVersion, metadata: {name: a, uid: %s, resourceVersion: '%d'}}"
                        .formatted(uid, version)));
    }
}
