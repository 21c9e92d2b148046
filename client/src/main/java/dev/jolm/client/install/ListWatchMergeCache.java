package dev.jolm.client.install;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Merges lists and watch events. An event can arrive after a list that is newer, and must not undo it. */
final class ListWatchMergeCache {
    private final Map<String, KubeObject> objects = new TreeMap<>();
    private final Set<String> deletedUids = new HashSet<>();

    void replaceAll(List<KubeObject> listed) {
        Set<String> uids = new HashSet<>(listed.stream().map(Resource::uid).toList());
        stream().filter(object -> !uids.contains(object.uid())).toList().forEach(this::remove);
        // A list is never older than an event before it, unless an etcd restore has undone that event.
        deletedUids.removeAll(uids);
        listed.forEach(object -> objects.put(object.describe(), object));
    }

    void put(KubeObject object) {
        if (!deletedUids.contains(object.uid())) {
            objects.merge(object.describe(), object, (held, next) -> version(next) < version(held) ? held : next);
        }
    }

    void remove(KubeObject object) {
        deletedUids.add(object.uid());
        objects.values().removeIf(held -> held.uid().equals(object.uid()));
    }

    Stream<KubeObject> stream() {
        return objects.values().stream();
    }

    private static long version(Resource object) {
        return Long.parseLong(object.resourceVersion());
    }
}
