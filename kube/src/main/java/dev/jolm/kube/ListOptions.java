package dev.jolm.kube;

import dev.jolm.api.ApiType;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import java.util.Map;

/** Which objects of a kind to list or watch, and how much of each. Empty parts select everything. */
public record ListOptions(String namespace, String labels, Map<String, String> fields, boolean metadataOnly) {
    public static final ListOptions ALL = new ListOptions("", "", Map.of(), false);

    public static ListOptions in(String namespace) {
        return new ListOptions(namespace, "", Map.of(), false);
    }

    public static ListOptions of(ObjectKey key) {
        return new ListOptions(key.namespace(), "", Map.of("metadata.name", key.name()), false);
    }

    /** The Events that are about an object. */
    public static ListOptions about(Resource object) {
        return new ListOptions(object.namespace(), "", Map.of("involvedObject.uid", object.uid()), false);
    }

    /** Narrows it by a label selector, such as {@code a=b,!c}. */
    public ListOptions labelled(String selector) {
        return new ListOptions(namespace, selector, fields, metadataOnly);
    }

    public ListOptions onlyMetadata() {
        return new ListOptions(namespace, labels, fields, true);
    }

    /** Lists are paginated, so that the objects of a kind with large objects are never all in memory at once. */
    long pageSize(ApiType type) {
        return type.hasLargeObjects() && !metadataOnly ? 25 : 500;
    }
}
