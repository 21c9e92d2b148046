package dev.jolm.manager.v0.copy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.group.CopiedCsvTemplate;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows the spec and status of copies, of which the cache holds metadata only. It keeps their hashes as of one resource
 * version, so a copy is read only when someone else has written it.
 */
final class CopiedCsvContentCache {
    private final KubeClient kube;
    private final Map<ObjectKey, Content> known = new ConcurrentHashMap<>();
    private boolean listed;

    record Content(String resourceVersion, String specHash, String statusHash) {
        static Content of(Resource copy) {
            return new Content(
                    copy.resourceVersion(),
                    CopiedCsvTemplate.hash(copy.json().path("spec")),
                    CopiedCsvTemplate.hash(
                            copy.json().get("status") instanceof ObjectNode status ? status : Json.object()));
        }
    }

    CopiedCsvContentCache(KubeClient kube) {
        this.kube = kube;
    }

    /** Empty if the copy is gone. */
    Optional<Content> of(Resource copy) {
        if (!known.containsKey(copy.key())) {
            listOnce();
        }
        return Optional.ofNullable(known.get(copy.key()))
                .filter(content -> content.resourceVersion.equals(copy.resourceVersion()))
                .or(() -> read(copy.key()).map(Content::of));
    }

    Optional<KubeObject> read(ObjectKey key) {
        return kube.get(ClusterServiceVersion.TYPE, key);
    }

    /** Takes a version of a copy to be right, even if an admission webhook altered it: writing again would not help. */
    void matches(ObjectKey key, String resourceVersion, CopiedCsvTemplate template) {
        known.put(key, new Content(resourceVersion, template.specHash(), template.statusHash()));
    }

    void forget(ObjectKey key) {
        known.remove(key);
    }

    /** After a start nothing is known, and one list is far cheaper than a read for each copy. */
    private synchronized void listOnce() {
        if (!listed) {
            kube.forEach(
                    ClusterServiceVersion.TYPE,
                    ListOptions.ALL.labelled(Labels.COPIED_FROM),
                    copy -> known.putIfAbsent(copy.key(), Content.of(copy)));
            listed = true;
        }
    }
}
