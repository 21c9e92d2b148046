package dev.jolm.engine.preview;

import dev.jolm.api.Resource;

/**
 * The change to one object.
 *
 * @param namespace {@link #EVERY_NAMESPACE} for the copies of a CSV that watches all namespaces
 * @param diff for an update, a unified diff against the live object's YAML; otherwise empty
 * @param withheld why an update has no diff; otherwise empty
 */
public record ObjectChangePreview(
        Action action, String kind, String namespace, String name, String diff, String withheld) {
    public static final String EVERY_NAMESPACE = "*";

    public enum Action {
        Create,
        Update,
        Delete
    }

    public static ObjectChangePreview of(Action action, Resource object) {
        return new ObjectChangePreview(action, object.kind(), object.namespace(), object.name(), "", "");
    }

    public static ObjectChangePreview updated(Resource object, String diff) {
        return new ObjectChangePreview(Action.Update, object.kind(), object.namespace(), object.name(), diff, "");
    }

    public static ObjectChangePreview withheld(Resource object, String why) {
        return new ObjectChangePreview(Action.Update, object.kind(), object.namespace(), object.name(), "", why);
    }
}
