package dev.jolm.api.v0;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;

/** A reference to an object of any kind. */
public record ObjectReference(
        String apiVersion,
        String kind,
        String namespace,
        String name,
        String uid,
        String resourceVersion,
        String fieldPath) {
    public static ObjectReference to(Resource object) {
        return new ObjectReference(
                object.gvk().apiVersion(), object.kind(), object.namespace(), object.name(), object.uid(), "", "");
    }

    public ObjectKey key() {
        return new ObjectKey(namespace, name);
    }
}
