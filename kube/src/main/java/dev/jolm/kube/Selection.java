package dev.jolm.kube;

import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import java.util.Map;

/** Which objects of a kind to list or watch, and how much of each. Empty parts select everything. */
public record Selection(String namespace, String labels, Map<String, String> fields, boolean metadataOnly) {
    public static final Selection ALL = new Selection("", "", Map.of(), false);

    public static Selection in(String namespace) {
        return new Selection(namespace, "", Map.of(), false);
    }

    public static Selection of(Key key) {
        return new Selection(key.namespace(), "", Map.of("metadata.name", key.name()), false);
    }

    /** The Events that are about an object. */
    public static Selection about(Resource object) {
        return new Selection(object.namespace(), "", Map.of("involvedObject.uid", object.uid()), false);
    }

    /** Narrows it by a label selector, such as {@code a=b,!c}. */
    public Selection labelled(String selector) {
        return new Selection(namespace, selector, fields, metadataOnly);
    }

    public Selection onlyMetadata() {
        return new Selection(namespace, labels, fields, true);
    }

    /** Lists come in pages, so that a kind with large objects is never in memory at once. */
    long pageSize(ApiType type) {
        return type.hasLargeObjects() && !metadataOnly ? 25 : 500;
    }
}
