package dev.jolm.model.api;

import dev.jolm.model.Key;
import dev.jolm.model.Resource;

/** Points at an object of any kind. */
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

    public Key key() {
        return new Key(namespace, name);
    }
}
