package dev.jolm.manager.copy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.group.CopyTemplate;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows the spec and status of copies, of which the cache holds metadata only. It keeps their hashes as of one resource
 * version, so a copy is read only when someone else has written it.
 */
final class CopyContents {
    private final Kube kube;
    private final Map<Key, Content> known = new ConcurrentHashMap<>();
    private boolean listed;

    record Content(String resourceVersion, String specHash, String statusHash) {
        static Content of(Resource copy) {
            return new Content(
                    copy.resourceVersion(),
                    CopyTemplate.hash(copy.json().path("spec")),
                    CopyTemplate.hash(copy.json().get("status") instanceof ObjectNode status ? status : Json.object()));
        }
    }

    CopyContents(Kube kube) {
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

    Optional<KubeObject> read(Key key) {
        return kube.get(ClusterServiceVersion.TYPE, key);
    }

    /** Takes a version of a copy to be right, even if an admission webhook altered it: writing again would not help. */
    void matches(Key key, String resourceVersion, CopyTemplate template) {
        known.put(key, new Content(resourceVersion, template.specHash(), template.statusHash()));
    }

    void forget(Key key) {
        known.remove(key);
    }

    /** After a start nothing is known, and one list is far cheaper than a read for each copy. */
    private synchronized void listOnce() {
        if (!listed) {
            kube.forEach(
                    ClusterServiceVersion.TYPE,
                    Selection.ALL.labelled(Labels.COPIED_FROM),
                    copy -> known.putIfAbsent(copy.key(), Content.of(copy)));
            listed = true;
        }
    }
}
