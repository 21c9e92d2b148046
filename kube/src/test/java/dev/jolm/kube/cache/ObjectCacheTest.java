package dev.jolm.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ObjectCacheTest {
    private final ObjectCache<KubeObject> cache = new ObjectCache<>(
            BuiltInTypes.CONFIG_MAP, CacheScope.withLabel("team").metadataOnly(), "ours"::equals, KubeObject::new);

    @Test
    void anOlderReplyDoesNotReplaceANewerOne() {
        write(configMap("ns", 10, "new"));
        write(configMap("ns", 9, "old"));

        assertThat(cache.get("ns", "a").orElseThrow().label("team")).contains("new");
    }

    @Test
    void aNamespaceIsNotMatchedByPrefix() {
        write(configMap("ns", 1, "x"));
        write(configMap("ns-2", 2, "x"));

        assertThat(cache.keysIn("ns")).containsExactly(new ObjectKey("ns", "a"));
    }

    @Test
    void anIndexFollowsChanges() {
        write(configMap("ns", 1, "red"));
        Function<String, List<KubeObject>> byTeam =
                cache.index(object -> object.label("team").stream().toList());
        assertThat(byTeam.apply("red")).hasSize(1);

        write(configMap("ns", 2, "blue"));

        assertThat(byTeam.apply("red")).isEmpty();
        assertThat(byTeam.apply("blue")).hasSize(1);
    }

    @Test
    void keepsOnlyWhatItsScopeAsksFor() {
        KubeObject reply = configMap("ns", 1, "x");
        reply.json().putObject("data").put("a", "b");
        reply.json()
                .withObject("/metadata")
                .setAll(
                        Yaml.object(
                                "managedFields: [{manager: ours, operation: Apply}, {manager: ours, operation: Update}, {manager: theirs, operation: Apply}]"));
        KubeObject unlabelled = configMap("other", 2, "x");
        unlabelled.json().withObject("/metadata").remove("labels");

        write(reply);
        write(unlabelled);

        assertThat(cache.keys()).containsExactly(reply.key());
        ObjectNode kept = cache.all().get(0).json();
        assertThat(kept.has("data")).isFalse();
        assertThat(kept.at("/metadata/managedFields"))
                .containsExactly(Yaml.object("{manager: ours, operation: Apply}"));
        assertThat(reply.json().has("data"))
                .as("the reply itself is left whole")
                .isTrue();
    }

    private void write(KubeObject reply) {
        cache.recordWrite(reply, System.nanoTime());
    }

    private static KubeObject configMap(String namespace, int version, String team) {
        ObjectNode object = BuiltInTypes.CONFIG_MAP.newObject(namespace, "a");
        object.withObject("/metadata")
                .put("resourceVersion", String.valueOf(version))
                .putObject("labels")
                .put("team", team);
        return new KubeObject(object);
    }
}
