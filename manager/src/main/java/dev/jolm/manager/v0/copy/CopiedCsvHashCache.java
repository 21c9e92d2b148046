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
import dev.jolm.kube.cache.ObjectCache;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Caches hashes of the spec and status of copied CSVs by resource version, because the shared cache holds only their
 * metadata. A copy is read only after someone else has written it.
 */
final class CopiedCsvHashCache {
    private final KubeClient kube;
    private final Map<ObjectKey, Content> known = new ConcurrentHashMap<>();
    private boolean listed;

    record Content(String resourceVersion, String specHash, String statusHash) {
        static Content of(Resource copy) {
            return new Content(
                    copy.resourceVersion(),
                    CopiedCsvTemplate.specHash(copy.json().path("spec")),
                    CopiedCsvTemplate.hash(
                            copy.json().get("status") instanceof ObjectNode status ? status : Json.object()));
        }
    }

    CopiedCsvHashCache(KubeClient kube, ObjectCache<? extends Resource> copies) {
        this.kube = kube;
        copies.onChange((before, after) -> {
            // After an etcd restore, a resource version can come back with other content.
            if (before != null && after != null && before.resourceVersion().equals(after.resourceVersion())) {
                forget(after.key());
            }
        });
    }

    /** Empty if the copy no longer exists. */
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

    /**
     * Marks a version of a copy as up to date, even if an admission webhook changed it, because rewriting would not
     * help.
     */
    void matches(ObjectKey key, String resourceVersion, CopiedCsvTemplate template) {
        known.put(key, new Content(resourceVersion, template.specHash(), template.statusHash()));
    }

    void forget(ObjectKey key) {
        known.remove(key);
    }

    /** The cache is empty at startup, and one list is much cheaper than a get for each copy. */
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
