package dev.jolm.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.KubeObject;
import java.util.ArrayDeque;
import java.util.Deque;

/** Tells versions of an object apart. Its resource version cannot, because those are reused after an etcd restore. */
record ObjectFingerprint(String uid, long hash) {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private record Field(long path, JsonNode value) {}

    /** Ignores the order of fields, which differs between lists and watches. Does not recurse, whatever the depth. */
    static ObjectFingerprint of(KubeObject object) {
        long hash = 0;
        Deque<Field> pending = new ArrayDeque<>();
        pending.push(new Field(1, object.json()));
        while (!pending.isEmpty()) {
            Field field = pending.pop();
            JsonNode value = field.value;
            hash += mix(field.path, value.isValueNode() ? value.hashCode() : value.size());
            if (value.isObject()) {
                for (var child : value.properties()) {
                    pending.push(new Field(mix(field.path, child.getKey().hashCode()), child.getValue()));
                }
            } else {
                for (int i = 0; i < value.size(); i++) {
                    pending.push(new Field(mix(field.path, i), value.path(i)));
                }
            }
        }
        return new ObjectFingerprint(object.uid(), hash);
    }

    private static long mix(long hash, int value) {
        return Long.rotateLeft((hash + value) * MULTIPLIER, 31) * MULTIPLIER;
    }
}
